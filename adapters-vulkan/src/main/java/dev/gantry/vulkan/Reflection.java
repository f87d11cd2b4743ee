package dev.gantry.vulkan;

import static java.util.Objects.requireNonNull;
import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.util.spvc.Spv.SpvDecorationBinding;
import static org.lwjgl.util.spvc.Spv.SpvDecorationDescriptorSet;
import static org.lwjgl.util.spvc.Spv.SpvDecorationOffset;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeLocalSize;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModelGLCompute;
import static org.lwjgl.util.spvc.Spv.SpvStorageClassPhysicalStorageBuffer;
import static org.lwjgl.util.spvc.Spvc.SPVC_BACKEND_NONE;
import static org.lwjgl.util.spvc.Spvc.SPVC_BASETYPE_FP16;
import static org.lwjgl.util.spvc.Spvc.SPVC_BASETYPE_FP32;
import static org.lwjgl.util.spvc.Spvc.SPVC_BASETYPE_FP64;
import static org.lwjgl.util.spvc.Spvc.SPVC_BASETYPE_INT16;
import static org.lwjgl.util.spvc.Spvc.SPVC_BASETYPE_INT32;
import static org.lwjgl.util.spvc.Spvc.SPVC_BASETYPE_INT64;
import static org.lwjgl.util.spvc.Spvc.SPVC_BASETYPE_INT8;
import static org.lwjgl.util.spvc.Spvc.SPVC_BASETYPE_UINT16;
import static org.lwjgl.util.spvc.Spvc.SPVC_BASETYPE_UINT32;
import static org.lwjgl.util.spvc.Spvc.SPVC_BASETYPE_UINT64;
import static org.lwjgl.util.spvc.Spvc.SPVC_BASETYPE_UINT8;
import static org.lwjgl.util.spvc.Spvc.SPVC_CAPTURE_MODE_TAKE_OWNERSHIP;
import static org.lwjgl.util.spvc.Spvc.SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE;
import static org.lwjgl.util.spvc.Spvc.SPVC_RESOURCE_TYPE_PUSH_CONSTANT;
import static org.lwjgl.util.spvc.Spvc.SPVC_RESOURCE_TYPE_SAMPLED_IMAGE;
import static org.lwjgl.util.spvc.Spvc.SPVC_RESOURCE_TYPE_SEPARATE_IMAGE;
import static org.lwjgl.util.spvc.Spvc.SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS;
import static org.lwjgl.util.spvc.Spvc.SPVC_RESOURCE_TYPE_STORAGE_BUFFER;
import static org.lwjgl.util.spvc.Spvc.SPVC_RESOURCE_TYPE_STORAGE_IMAGE;
import static org.lwjgl.util.spvc.Spvc.SPVC_RESOURCE_TYPE_UNIFORM_BUFFER;
import static org.lwjgl.util.spvc.Spvc.SPVC_SUCCESS;
import static org.lwjgl.util.spvc.Spvc.nspvc_context_parse_spirv;
import static org.lwjgl.util.spvc.Spvc.spvc_compiler_create_shader_resources;
import static org.lwjgl.util.spvc.Spvc.spvc_compiler_create_shader_resources_for_active_variables;
import static org.lwjgl.util.spvc.Spvc.spvc_compiler_get_active_interface_variables;
import static org.lwjgl.util.spvc.Spvc.spvc_compiler_get_declared_struct_member_size;
import static org.lwjgl.util.spvc.Spvc.spvc_compiler_get_declared_struct_size;
import static org.lwjgl.util.spvc.Spvc.spvc_compiler_get_decoration;
import static org.lwjgl.util.spvc.Spvc.spvc_compiler_get_execution_mode_argument_by_index;
import static org.lwjgl.util.spvc.Spvc.spvc_compiler_get_member_decoration;
import static org.lwjgl.util.spvc.Spvc.spvc_compiler_get_member_name;
import static org.lwjgl.util.spvc.Spvc.spvc_compiler_get_name;
import static org.lwjgl.util.spvc.Spvc.spvc_compiler_get_type_handle;
import static org.lwjgl.util.spvc.Spvc.spvc_compiler_get_work_group_size_specialization_constants;
import static org.lwjgl.util.spvc.Spvc.spvc_compiler_set_entry_point;
import static org.lwjgl.util.spvc.Spvc.spvc_context_create;
import static org.lwjgl.util.spvc.Spvc.spvc_context_create_compiler;
import static org.lwjgl.util.spvc.Spvc.spvc_context_destroy;
import static org.lwjgl.util.spvc.Spvc.spvc_context_get_last_error_string;
import static org.lwjgl.util.spvc.Spvc.spvc_resources_get_resource_list_for_type;
import static org.lwjgl.util.spvc.Spvc.spvc_type_get_base_type_id;
import static org.lwjgl.util.spvc.Spvc.spvc_type_get_basetype;
import static org.lwjgl.util.spvc.Spvc.spvc_type_get_bit_width;
import static org.lwjgl.util.spvc.Spvc.spvc_type_get_columns;
import static org.lwjgl.util.spvc.Spvc.spvc_type_get_member_type;
import static org.lwjgl.util.spvc.Spvc.spvc_type_get_num_array_dimensions;
import static org.lwjgl.util.spvc.Spvc.spvc_type_get_num_member_types;
import static org.lwjgl.util.spvc.Spvc.spvc_type_get_storage_class;
import static org.lwjgl.util.spvc.Spvc.spvc_type_get_vector_size;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
import static org.lwjgl.vulkan.VK10.VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;

import dev.gantry.domain.DataType;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Size;
import dev.gantry.domain.binary.Alignment;
import dev.gantry.domain.binary.Damage;
import dev.gantry.domain.shader.Spirv;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.util.spvc.SpvcReflectedResource;
import org.lwjgl.util.spvc.SpvcSpecializationConstant;

/** Reads the interface of a valid shader, through SPIRV-Cross. */
final class Reflection {
  private static final List<Integer> OTHER_RESOURCES =
      List.of(
          SPVC_RESOURCE_TYPE_STORAGE_IMAGE,
          SPVC_RESOURCE_TYPE_SAMPLED_IMAGE,
          SPVC_RESOURCE_TYPE_SEPARATE_IMAGE,
          SPVC_RESOURCE_TYPE_SEPARATE_SAMPLERS,
          SPVC_RESOURCE_TYPE_ACCELERATION_STRUCTURE);

  private final String file;
  private final long context;
  private final MemoryStack stack;
  private final long compiler;
  private final long resources;
  private final List<Parameter> parameters = new ArrayList<>();
  private final List<ShaderInterface.Slot> slots = new ArrayList<>();
  private int pushBytes;

  private Reflection(Image image, long context, Arena arena, MemoryStack stack) {
    file = image.name();
    this.context = context;
    this.stack = stack;
    MemorySegment words = arena.allocateFrom(ValueLayout.JAVA_INT, Spirv.read(image).words());
    long parsed =
        pointer(
            out ->
                nspvc_context_parse_spirv(
                    context, words.address(), words.byteSize() / Integer.BYTES, out.address()));
    compiler =
        pointer(
            out ->
                spvc_context_create_compiler(
                    context, SPVC_BACKEND_NONE, parsed, SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, out));
    resources = pointer(out -> spvc_compiler_create_shader_resources(compiler, out));
  }

  /** Returns the names of a module's compute shaders. */
  static List<String> entryPoints(Image image) {
    return Damage.guard(
        image.name(),
        "SPIR-V module",
        () ->
            Spirv.read(image).all(Spirv.ENTRY_POINT).stream()
                .filter(entry -> entry.operand(0) == SpvExecutionModelGLCompute)
                .map(entry -> entry.text(2))
                .toList());
  }

  static ShaderInterface of(Image image, String entry) {
    try (MemoryStack stack = stackPush();
        var arena = Arena.ofConfined()) {
      PointerBuffer context = stack.mallocPointer(1);
      spvc_context_create(context);
      try {
        return new Reflection(image, context.get(0), arena, stack).read(entry);
      } finally {
        spvc_context_destroy(context.get(0));
      }
    }
  }

  private ShaderInterface read(String entry) {
    spvc_compiler_set_entry_point(compiler, entry, SpvExecutionModelGLCompute);
    long active = pointer(out -> spvc_compiler_get_active_interface_variables(compiler, out));
    long used =
        pointer(
            out ->
                spvc_compiler_create_shader_resources_for_active_variables(compiler, out, active));
    OTHER_RESOURCES.stream()
        .flatMap(type -> list(used, type).stream())
        .findFirst()
        .ifPresent(
            other -> {
              throw refuse("the image or sampler '" + other.nameString() + "'");
            });
    addBuffers();
    list(used, SPVC_RESOURCE_TYPE_PUSH_CONSTANT).stream()
        .findFirst()
        .or(() -> list(resources, SPVC_RESOURCE_TYPE_PUSH_CONSTANT).stream().findFirst())
        .ifPresent(this::addPushed);

    SpvcSpecializationConstant.Buffer sizes =
        SpvcSpecializationConstant.calloc(Size.DIMENSIONS, stack);
    spvc_compiler_get_work_group_size_specialization_constants(
        compiler, sizes.get(0), sizes.get(1), sizes.get(2));
    Size ids = Size.of(axis -> sizes.get(axis).id() == 0 ? -1 : sizes.get(axis).constant_id());
    Size local =
        Size.of(
            axis ->
                Integer.toUnsignedLong(
                    spvc_compiler_get_execution_mode_argument_by_index(
                        compiler, SpvExecutionModeLocalSize, axis)));
    return new ShaderInterface(
        new KernelSignature(entry, parameters, ids.max() < 0 ? local : null, true, true),
        slots,
        pushBytes,
        local,
        ids);
  }

  /** Blocks that share a binding are views of one buffer, which then has no one type. */
  private void addBuffers() {
    Map<Long, List<SpvcReflectedResource>> byBinding = new TreeMap<>();
    List<SpvcReflectedResource> uniforms = list(resources, SPVC_RESOURCE_TYPE_UNIFORM_BUFFER);
    for (SpvcReflectedResource block :
        Stream.concat(
                list(resources, SPVC_RESOURCE_TYPE_STORAGE_BUFFER).stream(), uniforms.stream())
            .toList()) {
      if (spvc_type_get_num_array_dimensions(type(block.type_id())) > 0) {
        throw refuse("the array of buffers '" + nameOf(block) + "'");
      }
      byBinding
          .computeIfAbsent(
              (long) decoration(block, SpvDecorationDescriptorSet) << Integer.SIZE
                  | decoration(block, SpvDecorationBinding),
              _ -> new ArrayList<>())
          .add(block);
    }
    for (List<SpvcReflectedResource> views : byBinding.values()) {
      SpvcReflectedResource block = views.getFirst();
      boolean uniform = uniforms.contains(block);
      long struct = type(block.base_type_id());
      add(
          nameOf(block),
          uniform ? Parameter.Kind.CONSTANT_BUFFER : Parameter.Kind.GLOBAL_BUFFER,
          views.size() == 1 ? elementOf(struct) : DataType.Struct.UNKNOWN,
          new ShaderInterface.Binding(
              decoration(block, SpvDecorationDescriptorSet),
              decoration(block, SpvDecorationBinding),
              uniform ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
              pointer(out -> spvc_compiler_get_declared_struct_size(compiler, struct, out))));
    }
  }

  private void addPushed(SpvcReflectedResource block) {
    long struct = type(block.base_type_id());
    for (int i = 0; i < spvc_type_get_num_member_types(struct); i++) {
      int index = i;
      long member = type(spvc_type_get_member_type(struct, index));
      int offset =
          spvc_compiler_get_member_decoration(
              compiler, block.base_type_id(), index, SpvDecorationOffset);
      int size =
          (int)
              pointer(
                  out ->
                      spvc_compiler_get_declared_struct_member_size(compiler, struct, index, out));
      boolean array = spvc_type_get_num_array_dimensions(member) > 0;
      boolean reference =
          !array && spvc_type_get_storage_class(member) == SpvStorageClassPhysicalStorageBuffer;
      add(
          spvc_compiler_get_member_name(compiler, block.base_type_id(), index),
          reference ? Parameter.Kind.GLOBAL_BUFFER : Parameter.Kind.VALUE,
          reference
              ? elementOf(type(spvc_type_get_base_type_id(member)))
              : numberType(member).filter(_ -> !array).orElse(DataType.Struct.ofBytes(size)),
          new ShaderInterface.Pushed(offset, size));
      pushBytes = Math.max(pushBytes, Alignment.roundUp(offset + size, Integer.BYTES));
    }
  }

  private void add(
      @Nullable String name, Parameter.Kind kind, DataType type, ShaderInterface.Slot slot) {
    boolean usable =
        name != null
            && !name.isEmpty()
            && parameters.stream().noneMatch(other -> other.name().equals(name));
    parameters.add(
        new Parameter(
            parameters.size(),
            usable ? requireNonNull(name) : "arg" + parameters.size(),
            kind,
            type));
    slots.add(slot);
  }

  /** A block goes by the name that the shader's own code uses for it. */
  private String nameOf(SpvcReflectedResource block) {
    boolean single = spvc_type_get_num_member_types(type(block.base_type_id())) == 1;
    return Stream.of(
            spvc_compiler_get_name(compiler, block.id()),
            single ? spvc_compiler_get_member_name(compiler, block.base_type_id(), 0) : "",
            spvc_compiler_get_name(compiler, block.base_type_id()))
        .filter(name -> name != null && !name.isEmpty())
        .findFirst()
        .orElse("");
  }

  /** A buffer has a number type if all the members of its block have the same one. */
  private DataType elementOf(long struct) {
    List<Optional<DataType>> types =
        IntStream.range(0, spvc_type_get_num_member_types(struct))
            .mapToObj(index -> numberType(type(spvc_type_get_member_type(struct, index))))
            .distinct()
            .toList();
    return types.size() == 1
        ? types.getFirst().orElse(DataType.Struct.UNKNOWN)
        : DataType.Struct.UNKNOWN;
  }

  private static Optional<DataType> numberType(long type) {
    ScalarType.Family family =
        switch (spvc_type_get_basetype(type)) {
          case SPVC_BASETYPE_INT8, SPVC_BASETYPE_INT16, SPVC_BASETYPE_INT32, SPVC_BASETYPE_INT64 ->
              ScalarType.Family.SIGNED;
          case SPVC_BASETYPE_UINT8,
              SPVC_BASETYPE_UINT16,
              SPVC_BASETYPE_UINT32,
              SPVC_BASETYPE_UINT64 ->
              ScalarType.Family.UNSIGNED;
          case SPVC_BASETYPE_FP16, SPVC_BASETYPE_FP32, SPVC_BASETYPE_FP64 ->
              ScalarType.Family.FLOATING;
          default -> null;
        };
    int lanes = spvc_type_get_vector_size(type);
    return family == null || spvc_type_get_columns(type) > 1
        ? Optional.empty()
        : ScalarType.of(family, spvc_type_get_bit_width(type) / Byte.SIZE)
            .map(scalar -> lanes == 1 ? scalar : new DataType.Vector(scalar, lanes));
  }

  private List<SpvcReflectedResource> list(long among, int type) {
    PointerBuffer count = stack.callocPointer(1);
    long first = pointer(out -> spvc_resources_get_resource_list_for_type(among, type, out, count));
    return count.get(0) == 0
        ? List.of()
        : SpvcReflectedResource.create(first, (int) count.get(0)).stream().toList();
  }

  private int decoration(SpvcReflectedResource block, int decoration) {
    return spvc_compiler_get_decoration(compiler, block.id(), decoration);
  }

  private long type(int id) {
    return spvc_compiler_get_type_handle(compiler, id);
  }

  private long pointer(ToIntFunction<PointerBuffer> call) {
    PointerBuffer result = stack.callocPointer(1);
    if (call.applyAsInt(result) != SPVC_SUCCESS) {
      throw ErrorCode.UNSUPPORTED.error(
          file + ": its interface cannot be read: " + spvc_context_get_last_error_string(context));
    }
    return result.get(0);
  }

  private GantryException refuse(String what) {
    return ErrorCode.UNSUPPORTED.error(
        file + " uses " + what + "; a shader can take only single buffers and push constants");
  }
}

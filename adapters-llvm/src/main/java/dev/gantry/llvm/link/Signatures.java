package dev.gantry.llvm.link;

import dev.gantry.domain.DataType;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Size;
import dev.gantry.llvm.analysis.DataTypes;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.builtins.Primitive;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Reads kernel signatures: from clang's metadata where there is some, and else from the IR's types.
 */
final class Signatures {
  private static final Pattern SOURCE_TYPE =
      Pattern.compile(
          "(\\w+?)(?:(2|3|4|8|16)|"
              + " __attribute__\\(\\(ext_vector_type\\((\\d+)\\)\\)\\))?(\\[\\d+])*");

  private final IrModule module;

  private Signatures(IrModule module) {
    this.module = module;
  }

  /** Returns the parameters of each kernel that one file defines. */
  static Map<String, List<Parameter>> parameters(IrModule file) {
    var reader = new Signatures(file);
    return kernels(file).collect(Collectors.toMap(IrFunction::name, reader::parametersOf));
  }

  /** Completes the signatures with what only the whole program shows. */
  static List<KernelSignature> of(
      IrModule program, Map<String, List<Parameter>> parametersByKernel) {
    Set<IrFunction> observers = Primitive.usersIn(program, Primitive::observesGroups);
    return kernels(program)
        .map(
            kernel -> {
              List<Parameter> parameters =
                  parametersByKernel.getOrDefault(kernel.name(), List.of());
              List<String> required = kernel.metadata("reqd_work_group_size");
              return new KernelSignature(
                  kernel.name(),
                  parameters,
                  required.size() == Size.DIMENSIONS
                      ? Size.of(dimension -> Long.parseLong(required.get(dimension)))
                      : null,
                  !kernel.isPortableKernel()
                      || observers.contains(kernel)
                      || parameters.stream()
                          .anyMatch(parameter -> parameter.kind() == Parameter.Kind.LOCAL_MEMORY),
                  !kernel.setting("uniform-work-group-size").equals("false"));
            })
        .toList();
  }

  private static Stream<IrFunction> kernels(IrModule module) {
    return module.functions().stream()
        .filter(function -> function.isKernel() && !function.isDeclaration());
  }

  private List<Parameter> parametersOf(IrFunction kernel) {
    List<String> names = kernel.metadata("kernel_arg_name");
    List<String> types = kernel.metadata("kernel_arg_base_type");
    List<Parameter> parameters = new ArrayList<>();
    for (Value argument : kernel.parameters()) {
      int position = parameters.size();
      String name = position < names.size() ? names.get(position) : argument.name();
      String spelled =
          position < types.size() ? types.get(position).replaceFirst(" ?\\*$", "") : "";
      Optional<Type> struct = kernel.byValueType(position);
      Type type = argument.type();
      if (type.isPointer() && struct.isEmpty()) {
        Parameter.Kind kind =
            switch (type.addressSpace()) {
              case PortableIr.LOCAL_SPACE -> Parameter.Kind.LOCAL_MEMORY;
              case PortableIr.CONSTANT_SPACE -> Parameter.Kind.CONSTANT_BUFFER;
              default -> Parameter.Kind.GLOBAL_BUFFER;
            };
        parameters.add(
            new Parameter(
                position, name, kind, asStated(pointee(spelled, argument), kernel, position)));
      } else {
        DataType value =
            fromIr(struct.orElse(type), spelled)
                .orElseThrow(
                    () ->
                        ErrorCode.UNSUPPORTED.error(
                            "kernel '"
                                + kernel.name()
                                + "', parameter "
                                + position
                                + " '"
                                + name
                                + "': the type "
                                + (spelled.isEmpty() ? type : spelled)
                                + " is not supported"));
        parameters.add(
            new Parameter(
                position,
                name,
                Parameter.Kind.VALUE,
                fromSource(spelled)
                    .map(declared -> asStated(declared, kernel, position))
                    .filter(declared -> declared.size() == value.size())
                    .orElse(value)));
      }
    }
    return parameters;
  }

  /**
   * CUDA C states each size, since its vectors are packed and its structs have other names in IR.
   */
  private static DataType asStated(DataType type, IrFunction kernel, int position) {
    List<String> sizes = kernel.metadata(PortableIr.ELEMENT_SIZES);
    int size = position < sizes.size() ? Integer.parseInt(sizes.get(position)) : type.size();
    return switch (type) {
      case ScalarType scalar -> scalar;
      case DataType.Vector vector ->
          new DataType.Vector(vector.component(), vector.length(), size < vector.size());
      case DataType.Struct struct -> new DataType.Struct(struct.name(), size);
    };
  }

  private DataType pointee(String spelled, Value pointer) {
    String tag = spelled.replaceFirst("^(struct|union) ", "");
    return fromSource(spelled)
        .or(
            () ->
                Stream.of("struct.", "union.")
                    .flatMap(prefix -> module.context().namedStruct(prefix + tag).stream())
                    .findFirst()
                    .flatMap(struct -> fromIr(struct, spelled)))
        .or(() -> spelled.isEmpty() ? accessedType(pointer, module) : Optional.empty())
        .orElse(spelled.isEmpty() ? DataType.Struct.UNKNOWN : new DataType.Struct(spelled, 1));
  }

  /**
   * With no metadata, a pointer has the type that the code indexes or accesses it by, if only one.
   */
  static Optional<DataType> accessedType(Value pointer, IrModule module) {
    Set<Type> types = new HashSet<>();
    for (Value user : pointer.users()) {
      if (user.opcode() == Opcode.ELEMENT_POINTER) {
        types.add(user.indexedType());
      } else if (user instanceof Instruction access && access.opcode().accessesMemory()) {
        types.add(access.accessType());
      }
    }
    return types.size() == 1
        ? new Signatures(module)
            .fromIr(types.iterator().next(), "")
            .filter(type -> type != ScalarType.CHAR)
        : Optional.empty();
  }

  private static Optional<DataType> fromSource(String spelled) {
    Matcher parts =
        SOURCE_TYPE.matcher(
            spelled.replaceFirst("^enum .*", "int").replaceFirst("^_?[bB]ool$", "uchar"));
    if (!parts.matches()) {
      return Optional.empty();
    }
    String length = parts.group(2) != null ? parts.group(2) : parts.group(3);
    return ScalarType.named(parts.group(1))
        .map(
            scalar ->
                length == null ? scalar : new DataType.Vector(scalar, Integer.parseInt(length)));
  }

  private Optional<DataType> fromIr(Type type, String spelled) {
    return DataTypes.of(type, spelled, module.layout());
  }
}

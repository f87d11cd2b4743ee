package dev.gantry.llvm.lower;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Size;
import dev.gantry.domain.Supplied;
import dev.gantry.llvm.abi.LaunchFacts;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Structured;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.stages.OffloadEntries;
import dev.gantry.ports.entry.KernelLayout;
import dev.gantry.ports.entry.LaunchBlock;
import dev.gantry.ports.entry.Status;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Builds the functions through which native code runs a kernel, on the calling thread.
 *
 * <p>The one for C has the kernel's name, and takes a range and then the arguments: a buffer as an
 * address and a size in bytes, local memory as a size, and a vector or a struct by its address. The
 * one for OpenMP runs a single work-item, as that runtime's host device has a single thread.
 */
final class Launchers {
  /** Returned for a range that the kernel cannot run, for want of memory, or if it prints. */
  private static final int REFUSED = 3;

  private static final long TILE = 1024;

  private final Builder builder;
  private final KernelSignature kernel;
  private final KernelLayout layout;
  private final LaunchBlock block;
  private final Type pointer;
  private final Type word;
  private final Type size;

  Launchers(Builder builder, KernelSignature kernel, KernelLayout layout) {
    this.builder = builder;
    this.kernel = kernel;
    this.layout = layout;
    block = new LaunchBlock(kernel);
    pointer = builder.context().pointer();
    word = builder.context().integer(Long.SIZE);
    size = builder.context().integer((int) builder.module().layout().size(pointer) * Byte.SIZE);
  }

  void add() {
    addForOpenMp(addForC());
  }

  private IrFunction addForC() {
    List<Type> types =
        Stream.concat(
                Stream.of(pointer),
                kernel.declared().parameters().stream()
                    .flatMap(parameter -> typesOf(parameter).stream()))
            .toList();
    IrFunction function =
        builder
            .module()
            .addFunction(kernel.name(), builder.context().integer(Integer.SIZE).function(types));
    function.export();
    builder.atEnd(function.addBlock("entry"));
    Instruction launch = builder.variable(word.array(block.size() / Long.BYTES));
    builder.store(launch.allocatedType().zero(), launch);
    Iterator<Value> arguments =
        Stream.concat(
                function.parameters().stream(),
                kernel.parameters().stream().flatMap(this::suppliedFor))
            .iterator();
    returnIf(builder.context().integer(1).constant(kernel.output().isPresent() ? 1 : 0), REFUSED);
    Value groups = writeRange(arguments.next(), launch);
    Value slots = builder.load(word, builder.advance(launch, LaunchBlock.SLOTS));
    Value free =
        aligned(builder.add(builder.multiply(slots, layout.bytesPerSlot()), layout.fixedBytes()));
    for (Parameter parameter : kernel.parameters()) {
      free = writeArgument(parameter, arguments, launch, free);
    }
    returnIf(builder.compare(Comparison.UNSIGNED_GREATER, free, KernelLayout.MAX_SCRATCH), REFUSED);
    Value memory =
        builder.call(
            ofLibc("malloc", pointer.function(List.of(size))),
            List.of(
                builder.resize(
                    builder.add(free, KernelLayout.MARGIN + KernelLayout.ALIGNMENT),
                    size.bits(),
                    false)));
    returnIf(builder.compare(Comparison.EQUAL, memory, pointer.zero()), REFUSED);
    Value scratch =
        builder.advance(
            memory,
            builder.subtract(aligned(builder.toInteger(memory)), builder.toInteger(memory)));
    Value status =
        builder.call(
            builder.module().function(KernelLayout.entrySymbol(kernel.name())).orElseThrow(),
            List.of(launch, scratch, builder.int64(0), groups));
    builder.call(
        ofLibc("free", builder.context().voidType().function(List.of(pointer))), List.of(memory));
    builder.returnValue(status);
    return function;
  }

  /**
   * Copies a {@code gantry_range}: the dimensions, then the global size, local size and offset by
   * axis.
   */
  private Value writeRange(Value range, Value launch) {
    Value dimensions = builder.load(word, range);
    returnIf(
        builder.compare(Comparison.UNSIGNED_AT_LEAST, builder.add(dimensions, -1), Size.DIMENSIONS),
        REFUSED);
    builder.store(dimensions, builder.advance(launch, LaunchBlock.DIMENSIONS));
    Value groups = builder.int64(1);
    Value items = builder.int64(1);
    for (int axis = 0; axis < Size.DIMENSIONS; axis++) {
      Value used = builder.compare(Comparison.UNSIGNED_GREATER, dimensions, axis);
      int at = 1 + axis;
      IntFunction<Value> field =
          row ->
              builder.select(
                  used,
                  builder.load(
                      word,
                      builder.advance(range, (long) Long.BYTES * (at + row * Size.DIMENSIONS))),
                  builder.int64(row == 0 ? 1 : 0));
      Value global = field.apply(0);
      returnIf(builder.compare(Comparison.EQUAL, global, 0), Status.DONE);
      Value local = localSize(axis, global, field.apply(1));
      Value count = builder.add(builder.binary(Opcode.UDIV, builder.add(global, -1), local), 1);
      Map<LaunchBlock.PerAxis, Value> fields =
          new EnumMap<>(
              Map.of(
                  LaunchBlock.PerAxis.GLOBAL_SIZE,
                  global,
                  LaunchBlock.PerAxis.LOCAL_SIZE,
                  local,
                  LaunchBlock.PerAxis.GLOBAL_OFFSET,
                  field.apply(2),
                  LaunchBlock.PerAxis.GROUP_COUNT,
                  count));
      fields.forEach(
          (name, value) -> builder.store(value, builder.advance(launch, name.offset(at - 1))));
      groups = builder.multiply(groups, count);
      items = builder.multiply(items, local);
    }
    returnIf(
        builder.compare(Comparison.UNSIGNED_GREATER, items, LaunchFacts.MAX_GROUP_SIZE), REFUSED);
    builder.store(
        layout.slots() == 0 ? aligned(items) : builder.int64(layout.slots()),
        builder.advance(launch, LaunchBlock.SLOTS));
    return groups;
  }

  /** Where none is given, a group is the size that the kernel requires, or else one work-item. */
  private Value localSize(int axis, Value global, Value given) {
    if (!kernel.observesGroups()) {
      return builder.int64(axis == 0 ? TILE : 1);
    }
    Size required = kernel.requiredLocalSize();
    Value local =
        builder.select(
            builder.compare(Comparison.EQUAL, given, 0),
            builder.int64(required == null ? 1 : required.get(axis)),
            given);
    returnIf(
        required == null
            ? builder.compare(Comparison.UNSIGNED_GREATER, local, LaunchFacts.MAX_GROUP_SIZE)
            : builder.compare(Comparison.NOT_EQUAL, local, required.get(axis)),
        REFUSED);
    if (kernel.needsUniformGroups()) {
      returnIf(
          builder.compare(Comparison.NOT_EQUAL, builder.binary(Opcode.UREM, global, local), 0),
          REFUSED);
    }
    return local;
  }

  /** A variable is the module's own. Only a device has a buffer to print to. */
  private Stream<Value> suppliedFor(Parameter parameter) {
    return switch (parameter.supplied()) {
      case null -> Stream.of();
      case Supplied.Output _ -> Stream.of(pointer.zero(), size.zero());
      case Supplied.Variable variable ->
          Stream.of(
              builder
                  .module()
                  .declareVariable(variable.symbol(), builder.context().integer(Byte.SIZE), 0, 0),
              size.constant(variable.byteSize()));
    };
  }

  /** Returns where the scratch memory is free after this argument. */
  private Value writeArgument(
      Parameter parameter, Iterator<Value> arguments, Value launch, Value free) {
    Value slot = builder.advance(launch, block.argument(parameter.position()));
    if (parameter.kind() == Parameter.Kind.VALUE) {
      Value value = arguments.next();
      builder.store(
          value.type().isPointer()
              ? builder.load(
                  builder.context().integer(Byte.SIZE).array(parameter.type().size()), value)
              : value,
          slot);
      return free;
    }
    builder.store(parameter.isBuffer() ? arguments.next() : free, slot);
    Value bytes = builder.resize(arguments.next(), Long.SIZE, false);
    builder.store(bytes, builder.advance(launch, block.argumentSize(parameter.position())));
    return parameter.isBuffer()
        ? free
        : builder.add(
            free,
            aligned(
                builder.intrinsic("llvm.umin", bytes, builder.int64(KernelLayout.MAX_SCRATCH))));
  }

  /**
   * That runtime passes no sizes, so buffers are unbounded, and local memory is given by its size.
   */
  private void addForOpenMp(IrFunction forC) {
    List<Value> slots =
        OffloadEntries.begin(
            builder,
            kernel.name(),
            kernel.declared().parameters().stream()
                .map(parameter -> typesOf(parameter).getFirst())
                .toList());
    Value oneItem = word.vector(1 + 3 * Size.DIMENSIONS).constants(field -> field < 2 ? 1 : 0);
    Instruction range = builder.variable(oneItem.type());
    builder.store(oneItem, range);
    List<Value> arguments = new ArrayList<>(List.of(range));
    for (Parameter parameter : kernel.declared().parameters()) {
      arguments.add(slots.get(parameter.position()));
      if (parameter.isBuffer()) {
        arguments.add(size.constant(-1L >>> (Long.SIZE - size.bits() + 1)));
      }
    }
    // It has no way to hear of a failure, and must not go on as if there were none.
    Structured.when(
        builder,
        builder.compare(Comparison.NOT_EQUAL, builder.call(forC, arguments), Status.DONE),
        () -> builder.call(builder.module().intrinsic("llvm.trap", List.of()), List.of()));
    builder.returnVoid();
  }

  private List<Type> typesOf(Parameter parameter) {
    return switch (parameter.kind()) {
      case GLOBAL_BUFFER, CONSTANT_BUFFER -> List.of(pointer, size);
      case LOCAL_MEMORY -> List.of(size);
      case VALUE ->
          List.of(
              switch (parameter.type()) {
                case ScalarType.FLOAT -> builder.context().floatType();
                case ScalarType.DOUBLE -> builder.context().doubleType();
                case ScalarType integer -> builder.context().integer(integer.size() * Byte.SIZE);
                default -> pointer;
              });
    };
  }

  private Value aligned(Value bytes) {
    return builder.binary(
        Opcode.AND, builder.add(bytes, KernelLayout.ALIGNMENT - 1), -KernelLayout.ALIGNMENT);
  }

  private void returnIf(Value condition, int status) {
    Block leave = builder.newBlock("leave");
    Block rest = builder.newBlock("");
    builder.branch(condition, leave, rest);
    builder.atEnd(leave).returnValue(builder.int32(status));
    builder.atEnd(rest);
  }

  /** The mark keeps it from being taken for something that the user's code lacks. */
  private IrFunction ofLibc(String name, Type type) {
    IrFunction function = builder.module().declare(name, type);
    function.set(BuiltinLibrary.MARK, BuiltinLibrary.MARK);
    return function;
  }
}

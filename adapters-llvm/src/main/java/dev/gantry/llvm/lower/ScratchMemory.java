package dev.gantry.llvm.lower;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.Size;
import dev.gantry.domain.binary.Alignment;
import dev.gantry.llvm.abi.LaunchFacts;
import dev.gantry.llvm.analysis.Use;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.vectorize.Gang;
import dev.gantry.ports.entry.KernelLayout;
import dev.gantry.ports.entry.LaunchBlock;
import java.util.Optional;

/**
 * Gives a kernel's parameters, local arrays and private arrays their places in the launch block and
 * the thread's scratch memory. Nothing stays on the stack, so no array can overflow it.
 *
 * <p>A work-item's private memory is its slot. With barriers, every work-item of a group needs one;
 * without, only those that run at once.
 */
final class ScratchMemory {
  private final Builder builder;
  private final LaunchValues launch;
  private final KernelSignature signature;
  private long fixedBytes = KernelLayout.MARGIN;
  private long bytesPerSlot;
  private long sharedBytes;
  private boolean wholeGroup;

  ScratchMemory(Builder builder, LaunchValues launch, KernelSignature signature) {
    this.builder = builder;
    this.launch = launch;
    this.signature = signature;
  }

  void relocate(IrFunction kernel, boolean hasBarriers) {
    wholeGroup = hasBarriers;
    relocateParameters(kernel);
    for (GlobalVariable variable : builder.module().variables()) {
      if (variable.type().addressSpace() == PortableIr.LOCAL_SPACE) {
        long offset = reserveFixed(sizeOf(variable.valueType()));
        Value address =
            Marker.SCRATCH.call(
                builder.atStart(kernel.entry()), variable.type(), builder.int64(offset));
        Use.allOf(variable).forEach(use -> use.set(address));
      }
    }
    kernel.instructions(Opcode.ALLOCA).forEach(variable -> relocatePrivate(variable, kernel));
  }

  /** Reserves bytes once for the thread, before any slot is reserved, and returns their offset. */
  long reserveFixed(long bytes) {
    long offset = fixedBytes;
    fixedBytes += KernelLayout.aligned(bytes);
    return offset;
  }

  /** Reserves bytes in every slot, and returns what names them to {@link #inSlot}. */
  long reserve(long bytes) {
    long reservation = bytesPerSlot;
    bytesPerSlot += Alignment.roundUp(bytes, Long.BYTES);
    return reservation;
  }

  /** Returns this work-item's address in a reservation whose slots are a number of bytes apart. */
  Value inSlot(long reservation, long pitch) {
    Value start = builder.add(builder.multiply(slotCount(), reservation), fixedBytes);
    return builder.advance(
        Marker.SCRATCH.call(builder, builder.context().pointer(), start),
        builder.resize(slot(), Long.SIZE, true),
        pitch);
  }

  /** Reserves bytes that a whole group shares across barriers, and returns their offset. */
  long reserveShared(long bytes) {
    long offset = sharedBytes;
    sharedBytes += bytes;
    return offset;
  }

  long sharedBytes() {
    return sharedBytes;
  }

  long bytesPerSlot() {
    return bytesPerSlot;
  }

  /** States how many work-items run at once, so that private addresses get constant strides. */
  void fixLaneCount(IrFunction function, int count) {
    Marker.LANE_COUNT
        .callsIn(function)
        .forEach(call -> call.replaceWith(call.type().constant(count)));
  }

  KernelLayout layout(Gang gang, boolean rowsShareLines) {
    return new KernelLayout(
        fixedBytes,
        bytesPerSlot,
        wholeGroup ? 0 : gang.size(),
        Size.of(gang::step),
        gang.laneAxis(),
        rowsShareLines);
  }

  private void relocateParameters(IrFunction kernel) {
    var block = new LaunchBlock(signature);
    for (Instruction size : Marker.ARGUMENT_SIZE.callsIn(kernel)) {
      builder.before(size);
      size.replaceWith(launch.field(block.argumentSize((int) Marker.argument(size, 0))));
    }
    builder.atStart(kernel.entry());
    for (Parameter parameter : signature.parameters()) {
      Value argument = kernel.parameters().get(parameter.position());
      long offset = block.argument(parameter.position());
      Type type = argument.type();
      argument.replaceUsesWith(
          parameter.kind() == Parameter.Kind.LOCAL_MEMORY
              ? Marker.SCRATCH.call(builder, type, launch.field(offset))
              : parameter.kind() == Parameter.Kind.VALUE && type.isPointer()
                  ? Marker.LAUNCH_ADDRESS.call(builder, type, builder.int64(offset))
                  : launch.field(type, offset));
    }
  }

  private void relocatePrivate(Instruction variable, IrFunction kernel) {
    long count =
        variable
            .operand(0)
            .asLong()
            .orElseThrow(
                () ->
                    ErrorCode.UNSUPPORTED.error(
                        "kernel '"
                            + signature.name()
                            + "' has a private array whose size is not constant"));
    long alignment = Math.min(variable.alignment(), KernelLayout.ALIGNMENT);
    long size =
        Math.ceilDiv(Math.max(1, sizeOf(variable.allocatedType().array(count))), alignment)
            * alignment;
    bytesPerSlot = Math.ceilDiv(bytesPerSlot, alignment) * alignment;
    long reservation = reserve(size);
    Optional<PrivateArray> regular = PrivateArray.of(variable, builder.module().layout());
    builder.atStart(kernel.entry());
    if (regular.isPresent()) {
      regular
          .get()
          .interleave(builder, inSlot(reservation, regular.get().elementSize()), slotCount());
    } else {
      variable.replaceWith(inSlot(reservation, size));
    }
  }

  private long sizeOf(Type type) {
    long size = builder.module().layout().size(type);
    if (size < 0 || size > KernelLayout.MAX_SCRATCH) {
      throw ErrorCode.OUT_OF_MEMORY.error(
          "kernel '"
              + signature.name()
              + "' has an array of "
              + Long.toUnsignedString(size)
              + " bytes; the limit for local and private memory is "
              + (KernelLayout.MAX_SCRATCH >> 20)
              + " MiB");
    }
    return size;
  }

  private Value slot() {
    if (!wholeGroup) {
      return Marker.LANE.call(builder, builder.context().integer(Integer.SIZE));
    }
    Value linear = launch.localId(2);
    for (int axis = 1; axis >= 0; axis--) {
      linear =
          builder.add(
              builder.multiply(linear, launch.enqueuedLocalSize(axis)), launch.localId(axis));
    }
    return linear;
  }

  private Value slotCount() {
    if (!wholeGroup) {
      return Marker.LANE_COUNT.call(builder, builder.context().integer(Long.SIZE));
    }
    return launch.facts().axes().stream().allMatch(LaunchFacts.Axis::exact)
        ? builder.int64(KernelLayout.slotsFor(launch.facts().groupSize().volume()))
        : launch.field(LaunchBlock.SLOTS);
  }
}

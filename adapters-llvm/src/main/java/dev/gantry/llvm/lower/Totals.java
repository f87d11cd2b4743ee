package dev.gantry.llvm.lower;

import dev.gantry.domain.KernelSignature;
import dev.gantry.llvm.abi.ArgumentFacts;
import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.analysis.Use;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.AtomicOperation;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Structured;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import dev.gantry.ports.entry.LaunchBlock;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Gives each thread its own copy of a small buffer that a kernel only accumulates in, such as a
 * histogram. Updates to the copy need no lock, and it is added to the buffer as the thread leaves.
 */
final class Totals {
  /** A buffer, how the kernel updates it, and where the copy is in the scratch memory. */
  private record Total(int position, AtomicOperation operation, Type type, long offset) {}

  private final Builder builder;
  private final LaunchBlock block;
  private final List<Total> totals = new ArrayList<>();

  Totals(Builder builder, KernelSignature signature) {
    this.builder = builder;
    block = new LaunchBlock(signature);
  }

  /** Redirects the updates. Their checks stay with the buffer. */
  void divert(IrFunction kernel, Set<Integer> tables, ScratchMemory scratch) {
    for (int position : tables) {
      List<Instruction> updates = new ArrayList<>();
      if (!isOnlyUpdated(kernel.parameters().get(position), updates) || !areAlike(updates)) {
        continue;
      }
      Instruction first = updates.getFirst();
      AtomicOperation operation =
          first.atomicOperation() == AtomicOperation.SUB
              ? AtomicOperation.ADD
              : first.atomicOperation();
      var total =
          new Total(
              position, operation, first.type(), scratch.reserveFixed(ArgumentFacts.TABLE_BYTES));
      totals.add(total);
      for (Instruction update : updates) {
        Value copy =
            Marker.SCRATCH.call(
                builder.before(update), update.address().type(), builder.int64(total.offset()));
        update.setOperand(
            update.addressPosition(),
            Address.of(update.address(), builder.module().layout()).build(builder, copy));
      }
    }
  }

  /** Emits the code that empties the copies. */
  void clear(Value launch, Value scratch) {
    forEachElement(
        launch,
        scratch,
        (total, _, own) -> builder.store(total.operation().identity(total.type()), own));
  }

  /** Emits the code that adds the copies to their buffers. */
  void merge(Value launch, Value scratch) {
    forEachElement(
        launch,
        scratch,
        (total, shared, own) -> {
          Type bits = builder.context().integer((int) sizeOf(total) * Byte.SIZE);
          Value untouched =
              builder.cast(Opcode.BITCAST, total.operation().identity(total.type()), bits);
          Structured.when(
              builder,
              builder.compare(Comparison.NOT_EQUAL, builder.load(bits, own), untouched),
              () ->
                  builder.atomicUpdate(total.operation(), shared, builder.load(total.type(), own)));
        });
  }

  private interface ElementCode {
    void emit(Total total, Value shared, Value own);
  }

  private void forEachElement(Value launch, Value scratch, ElementCode code) {
    for (Total total : totals) {
      Value buffer =
          builder.load(scratch.type(), builder.advance(launch, block.argument(total.position())));
      Value bytes =
          builder.load(
              builder.int64(0).type(),
              builder.advance(launch, block.argumentSize(total.position())));
      Value count = builder.binary(Opcode.UDIV, bytes, sizeOf(total));
      Value copy = builder.advance(scratch, total.offset());
      Structured.when(
          builder,
          builder.compare(Comparison.NOT_EQUAL, count, 0),
          () ->
              Structured.count(
                  builder,
                  count,
                  1,
                  index ->
                      code.emit(
                          total,
                          builder.advance(buffer, index, sizeOf(total)),
                          builder.advance(copy, index, sizeOf(total)))));
    }
  }

  private long sizeOf(Total total) {
    return builder.module().layout().size(total.type());
  }

  private static boolean isOnlyUpdated(Value pointer, List<Instruction> updates) {
    return Use.allOf(pointer).stream()
        .allMatch(
            use ->
                switch (use.user().opcode()) {
                  case ELEMENT_POINTER, ADDRESS_SPACE_CAST -> isOnlyUpdated(use.user(), updates);
                  case ATOMIC_UPDATE ->
                      use.position() == use.user().addressPosition()
                          && !use.user().isUsed()
                          && updates.add(use.user());
                  default -> Marker.CHECK.marks(use.user()) || Marker.BARRIER.marks(use.user());
                });
  }

  /** Whether their order cannot matter, and each is of one whole element. */
  private boolean areAlike(List<Instruction> updates) {
    return !updates.isEmpty()
        && updates.stream()
            .allMatch(
                update -> {
                  Address address = Address.of(update.address(), builder.module().layout());
                  long size = builder.module().layout().size(update.type());
                  return update.atomicOperation().commutes()
                      && update.atomicOperation() == updates.getFirst().atomicOperation()
                      && update.type().equals(updates.getFirst().type())
                      && address.constant() % size == 0
                      && address.terms().stream().allMatch(term -> term.scale() % size == 0);
                });
  }
}

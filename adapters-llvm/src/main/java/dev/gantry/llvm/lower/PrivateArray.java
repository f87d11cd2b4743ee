package dev.gantry.llvm.lower;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.analysis.Use;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * A private array that is only ever accessed as whole elements of one size. The work-items' copies
 * of it can be interleaved, so that reading one index for all of them is one contiguous load.
 */
record PrivateArray(Instruction variable, List<Instruction> accesses, long elementSize) {
  static Optional<PrivateArray> of(Instruction variable, DataLayout layout) {
    List<Instruction> accesses = new ArrayList<>();
    if (!collect(variable, accesses) || accesses.isEmpty()) {
      return Optional.empty();
    }
    long size = layout.size(accesses.getFirst().accessType().element());
    return Optional.of(new PrivateArray(variable, accesses, size))
        .filter(
            _ ->
                accesses.stream()
                    .allMatch(
                        access -> {
                          Type element = access.accessType().element();
                          Address address = Address.of(access.address(), layout);
                          return element.isScalar()
                              && !element.isBoolean()
                              && layout.size(element) == size
                              && address.constant() % size == 0
                              && address.terms().stream()
                                  .allMatch(term -> term.scale() % size == 0);
                        }));
  }

  /** Moves the array to where this work-item's first element is, among a number of slots. */
  void interleave(Builder builder, Value first, Value slots) {
    for (Instruction access : accesses) {
      Address address = Address.of(access.address(), builder.module().layout());
      builder.before(access);
      Value start = first;
      for (Address.Term term : address.terms()) {
        start =
            builder.advance(
                start,
                builder.multiply(builder.multiply(term.widened(builder), slots), term.scale()));
      }
      Value indexed = start;
      IntFunction<Value> component =
          i ->
              builder.advance(
                  indexed, builder.multiply(slots, address.constant() + i * elementSize));
      Type type = access.accessType();
      if (access.opcode() == Opcode.LOAD) {
        access.replaceWith(
            type.isVector()
                ? builder.compose(type, i -> builder.load(type.element(), component.apply(i)))
                : builder.load(type, component.apply(0)));
      } else {
        Value data = access.operand(0);
        IntStream.range(0, type.length())
            .forEach(
                i ->
                    builder.store(
                        type.isVector() ? builder.member(data, i) : data, component.apply(i)));
        access.erase();
      }
    }
    eraseWithUsers(variable);
  }

  private static boolean collect(Value pointer, List<Instruction> accesses) {
    return Use.allOf(pointer).stream()
        .allMatch(
            use ->
                switch (use.user().opcode()) {
                  case ELEMENT_POINTER, ADDRESS_SPACE_CAST -> collect(use.user(), accesses);
                  case LOAD, STORE ->
                      use.position() == use.user().addressPosition() && accesses.add(use.user());
                  default -> false;
                });
  }

  private static void eraseWithUsers(Instruction pointer) {
    Use.allOf(pointer).forEach(use -> eraseWithUsers(use.user()));
    pointer.erase();
  }
}

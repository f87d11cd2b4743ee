package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Structured;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.LongPredicate;

/** Works out where the lanes of a pointer point, keeping as much of that scalar as it can. */
final class Locations {
  private final Emission emission;
  private final Builder builder;
  private final Shapes shapes;
  private final Values values;

  Locations(Emission emission) {
    this.emission = emission;
    builder = emission.builder();
    shapes = emission.shapes();
    values = emission.values();
  }

  /**
   * Whether a pointer is into the running thread's own memory, which has room to spare at both
   * ends.
   */
  static boolean isThreadPrivate(Value pointer, DataLayout layout) {
    return pointer.type().addressSpace() == PortableIr.LOCAL_SPACE
        || Marker.SCRATCH.marks(Address.of(pointer, layout).root());
  }

  /** Emits an address computation as a value of its shape. */
  Value pointers(Instruction pointer, int row) {
    Location location = of(pointer, row);
    Value result =
        location instanceof Location.Indexed indexed
            ? indexed.pointers(builder)
            : location.start(builder);
    return builder.toAddressSpaceOf(
        values.typeOf(pointer),
        shapes.of(pointer).isScalar() || result.type().isVector()
            ? result
            : emission.lanes().sequence(result, ((Location.Strided) location).stride()));
  }

  Location of(Value pointer, int row) {
    Address address = Address.of(pointer, emission.layout());
    Shape shape = shapes.of(pointer);
    Value offset = builder.int64(0);
    List<Address.Term> byLane = new ArrayList<>();
    for (Address.Term term : address.terms()) {
      boolean uniform = shapes.of(term.index()).isUniform();
      if (uniform || (shape.isScalar() && shapes.of(term.index()).isScalar())) {
        Value index =
            builder.resize(values.get(term.index(), row), Long.SIZE, !uniform || !term.unsigned());
        offset = builder.add(offset, builder.multiply(index, term.scale()));
      } else {
        byLane.add(term);
      }
    }
    offset = builder.add(offset, address.constant());
    if (shape.isScalar() && byLane.isEmpty() && shapes.of(address.root()).isScalar()) {
      return new Location.Strided(values.get(address.root(), row), offset, shape.stride());
    }
    return indexed(address.root(), offset, byLane, row);
  }

  /**
   * Emits an access for a pointer. Where its lanes are likely to have a stride that the access can
   * use, that is tested as the kernel runs.
   */
  Value access(
      Value pointer,
      int row,
      Value mask,
      LongPredicate isUseful,
      Type result,
      Function<Location, Value> code) {
    Shape shape = shapes.of(pointer);
    if (isUseful.test(shape.stride()) && isGuessed(pointer)) {
      return guessed(pointer, row, result, code);
    }
    Location location = of(pointer, row);
    if (!(location instanceof Location.Indexed indexed)
        || !shape.hasStride()
        || !isUseful.test(shape.stride())
        || shape.stride() % indexed.scale() != 0) {
      return code.apply(location);
    }
    Masks masks = emission.masks();
    Value indices = indexed.indices();
    int bits = indices.type().element().bits();
    long step = shape.stride() / indexed.scale();
    Value lane = masks.first(mask);
    Value first =
        builder.subtract(
            builder.resize(builder.extract(indices, lane), Long.SIZE, true),
            builder.multiply(lane, step));
    Value expected = emission.lanes().sequence(builder.resize(first, bits, true), step);
    Value holds =
        builder.not(
            masks.any(
                List.of(
                    masks.both(
                        mask,
                        masks.of(builder.compare(Comparison.NOT_EQUAL, indices, expected))))));
    if (bits < Long.SIZE) {
      // Lanes that match only by wrapping around are not neighbours in memory.
      Value last = builder.add(first, step * (emission.lanes().count() - 1));
      holds =
          builder.and(
              holds,
              builder.compare(
                  Comparison.EQUAL,
                  last,
                  builder.resize(builder.resize(last, bits, true), Long.SIZE, true)));
    }
    var strided =
        new Location.Strided(
            indexed.root(),
            builder.add(indexed.offset(), builder.multiply(first, indexed.scale())),
            shape.stride());
    return Structured.chooseLikely(
        builder, holds, result, () -> code.apply(strided), () -> code.apply(indexed));
  }

  /** Whether scalar code can tell when a pointer's lanes have their likely stride. */
  boolean isGuessed(Value pointer) {
    return shapes.of(pointer).kind() == Shape.Kind.LIKELY_STRIDED
        && Guesses.canGuess(Address.of(pointer, emission.layout()), shapes);
  }

  /** Emits code twice: for when the guess holds, and for when it does not. */
  Value guessed(Value pointer, int row, Type result, Function<Location, Value> code) {
    Address address = Address.of(pointer, emission.layout());
    Guesses.Guess guess = new Guesses(emission).of(address, row);
    var strided =
        new Location.Strided(
            values.get(address.root(), row), guess.first(), shapes.of(pointer).stride());
    var arithmetic = new Arithmetic(emission);
    return Structured.chooseLikely(
        builder,
        guess.holds(),
        result,
        () -> code.apply(strided),
        () ->
            code.apply(
                values.withRecomputed(
                    address.terms().stream().map(Address.Term::index).toList(),
                    row,
                    index -> arithmetic.emit(index, row),
                    () -> of(pointer, row))));
  }

  /** Returns a location whose idle lanes point where an active one does. */
  Location withoutIdleLanes(Location location, Value mask) {
    Masks masks = emission.masks();
    if (masks.isEveryLane(mask)) {
      return location;
    }
    Location.Indexed indexed = asIndexed(location);

    return new Location.Indexed(
        indexed.root(),
        indexed.offset(),
        emission.lanes().repeating(indexed.indices(), masks.first(mask), masks.toBooleans(mask)),
        indexed.scale());
  }

  Location.Indexed asIndexed(Location location) {
    return switch (location) {
      case Location.Indexed indexed -> indexed;
      case Location.Strided(Value root, Value offset, long stride) ->
          new Location.Indexed(root, offset, emission.lanes().multiples(Integer.SIZE, stride), 1);
    };
  }

  private Location indexed(Value root, Value offset, List<Address.Term> terms, int row) {
    boolean uniformRoot = shapes.of(root).isUniform();
    if (uniformRoot && terms.size() == 1 && terms.getFirst().scale() > 0) {
      Address.Term term = terms.getFirst();
      boolean signedWord =
          term.bits() == Integer.SIZE
              && (!term.unsigned()
                  || shapes.staysSmall(term)
                  || shapes.isNonNegative(term.index()));
      int bits = signedWord || term.bits() < Integer.SIZE ? Integer.SIZE : Long.SIZE;
      return new Location.Indexed(
          values.get(root, row),
          offset,
          builder.resize(values.wide(term.index(), row), bits, !term.unsigned()),
          term.scale());
    }
    Value start =
        uniformRoot
            ? values.get(root, row)
            : emission.surroundings().bind(Marker.ORIGIN, root.type(), List.of(), row);
    Value bytes =
        uniformRoot
            ? emission.lanes().multiples(Long.SIZE, 0)
            : builder.subtract(
                builder.toInteger(values.wide(root, row)),
                emission.lanes().splat(builder.toInteger(start)));
    for (Address.Term term : terms) {
      boolean signed = !term.unsigned() || shapes.staysSmall(term);
      bytes =
          builder.add(
              bytes,
              builder.multiply(
                  builder.resize(values.wide(term.index(), row), Long.SIZE, signed), term.scale()));
    }
    return new Location.Indexed(start, offset, bytes, 1);
  }
}

package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.check.Check;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Emits bounds checks. Lanes with a stride need only scalar comparisons, of the first and the last.
 */
final class Checks {
  private final Emission emission;
  private final Builder builder;
  private final Masks masks;
  private final Values values;
  private final Locations locations;

  Checks(Emission emission, Locations locations) {
    this.emission = emission;
    this.locations = locations;
    builder = emission.builder();
    masks = emission.masks();
    values = emission.values();
  }

  /** Returns the mask, since a check has no value. */
  Value emit(Check check, int row, Value mask) {
    return locations.isGuessed(check.address())
        ? locations.guessed(
            check.address(), row, mask.type(), location -> emit(check, location, row, mask))
        : emit(check, locations.of(check.address(), row), row, mask);
  }

  private Value emit(Check check, Location location, int row, Value mask) {
    if (!Stream.of(
            check.bounds().base(), check.bounds().size(), check.bounds().label(), check.step())
        .allMatch(part -> emission.shapes().of(part).isUniform())) {
      Value offsets =
          builder.subtract(
              builder.toInteger(locations.asIndexed(location).pointers(builder)),
              builder.toInteger(values.wide(check.bounds().base(), row)));
      Value limits = limit(values.wide(check.bounds().size(), row), check.bytes());
      byLane(
          check,
          builder.compare(Comparison.UNSIGNED_AT_LEAST, offsets, limits),
          lane -> builder.extract(offsets, lane),
          row,
          mask);
      return mask;
    }
    Address base = Address.of(check.bounds().base(), emission.layout());
    boolean fromBase =
        base.equals(
            new Address(Address.of(check.address(), emission.layout()).root(), List.of(), 0));
    Value offset =
        fromBase
            ? location.offset()
            : builder.add(
                builder.subtract(
                    builder.toInteger(location.root()),
                    builder.toInteger(values.get(check.bounds().base(), row))),
                location.offset());
    switch (location) {
      case Location.Strided strided -> strided(check, offset, strided.stride(), row, mask);
      case Location.Indexed indexed -> indexed(check, offset, indexed, row, mask);
    }
    return mask;
  }

  /** Ends the launch with a message. */
  Value fail(Value message, int row, Value mask) {
    Value zero = builder.int64(0);
    unless(
        builder.context().integer(1).constant(1),
        () ->
            new Surroundings.Fault(
                message.type().zero(), message, zero, zero, zero, zero, 0, masks.bits(mask), row));
    return mask;
  }

  private void strided(Check check, Value offset, long stride, int row, Value mask) {
    Value size = values.get(check.bounds().size(), row);
    long bytes = check.bytes();
    Value outside;
    if (masks.isEveryLane(mask) || stride == 0) {
      long reach = stride * (emission.lanes().count() - 1);
      outside =
          reaches(builder.add(offset, Math.min(reach, 0)), limit(size, bytes + Math.abs(reach)));
    } else {
      outside =
          masks.union(
              Stream.of(masks.first(mask), masks.last(mask))
                  .map(
                      lane ->
                          builder.compare(
                              Comparison.UNSIGNED_AT_LEAST,
                              builder.add(offset, builder.multiply(lane, stride)),
                              limit(size, bytes)))
                  .toList());
    }
    unless(outside, () -> fault(check, builder.int64(0), offset, stride, mask, row));
  }

  private void indexed(Check check, Value offset, Location.Indexed location, int row, Value mask) {
    Lanes lanes = emission.lanes();
    Value indices = location.indices();
    long scale = location.scale();
    Value limit = limit(values.get(check.bounds().size(), row), check.bytes());
    UnaryOperator<Value> bytesOf =
        index -> builder.multiply(builder.resize(index, Long.SIZE, true), scale);
    UnaryOperator<Value> offsetOfLane =
        lane -> builder.add(offset, bytesOf.apply(builder.extract(indices, lane)));
    if (indices.type().element().bits() == Integer.SIZE && Long.bitCount(scale) == 1) {
      // The bounds are brought to the indices, which then stay narrow: least <= index <= most.
      int shift = Long.numberOfTrailingZeros(scale);
      Value least =
          builder.intrinsic(
              "llvm.smax",
              builder.subtract(builder.int64(0), builder.binary(Opcode.ASHR, offset, shift)),
              builder.int64(Integer.MIN_VALUE));
      Value most =
          builder.intrinsic(
              "llvm.smin",
              builder.binary(Opcode.ASHR, builder.add(limit, builder.not(offset)), shift),
              builder.int64(Integer.MAX_VALUE));
      Value none = builder.compare(Comparison.GREATER, least, most);
      Value above =
          builder.subtract(indices, lanes.splat(builder.resize(least, Integer.SIZE, true)));
      Value room = builder.resize(builder.subtract(most, least), Integer.SIZE, true);
      Value highest =
          masks.folded(
              masks.isEveryLane(mask)
                  ? above
                  : builder.and(builder.freeze(above), builder.resize(mask, Integer.SIZE, true)),
              (one, other) -> builder.intrinsic("llvm.umax", one, other));
      Value beyond =
          builder.compare(
              Comparison.UNSIGNED_GREATER, highest, builder.splat(room, highest.type().length()));
      unless(
          builder.or(none, masks.any(List.of(masks.of(beyond)))),
          () ->
              faultOfFirst(
                  check,
                  builder.or(
                      lanes.splat(none),
                      builder.compare(Comparison.UNSIGNED_GREATER, above, lanes.splat(room))),
                  offsetOfLane,
                  row,
                  mask));
    } else {
      Value outside =
          builder.compare(
              Comparison.UNSIGNED_AT_LEAST,
              builder.add(bytesOf.apply(indices), lanes.splat(offset)),
              lanes.splat(limit));
      byLane(check, outside, offsetOfLane, row, mask);
    }
  }

  private void byLane(
      Check check, Value outside, UnaryOperator<Value> offsetOfLane, int row, Value mask) {
    unless(
        masks.any(List.of(masks.both(mask, masks.of(outside)))),
        () -> faultOfFirst(check, outside, offsetOfLane, row, mask));
  }

  private Surroundings.Fault faultOfFirst(
      Check check, Value outside, UnaryOperator<Value> offsetOfLane, int row, Value mask) {
    Value failing = masks.both(mask, masks.of(outside));
    Value lane = masks.first(failing);
    return fault(check, lane, offsetOfLane.apply(lane), 0, failing, row);
  }

  /** Compares a scaled index before it is scaled, so that only the access has to do that. */
  private Value reaches(Value offset, Value limit) {
    long scale = Address.factorOf(offset).orElse(0);
    return scale > 0 && Long.bitCount(scale) == 1
        ? builder.compare(
            Comparison.UNSIGNED_AT_LEAST,
            offset.operand(0),
            builder.binary(Opcode.UDIV, builder.add(limit, scale - 1), scale))
        : builder.compare(Comparison.UNSIGNED_AT_LEAST, offset, limit);
  }

  /** Returns the least offset at which an access of some bytes no longer fits. */
  private Value limit(Value size, long bytes) {
    return bytes <= 1
        ? size
        : builder.intrinsic("llvm.usub.sat", size, size.type().constant(bytes - 1));
  }

  private Surroundings.Fault fault(
      Check check, Value lane, Value offset, long stride, Value mask, int row) {
    UnaryOperator<Value> inLane = value -> values.inLane(value, row, lane);
    return new Surroundings.Fault(
        inLane.apply(check.bounds().label()),
        check.site(),
        inLane.apply(check.bounds().size()),
        builder.int64(check.bytes()),
        inLane.apply(check.step()),
        offset,
        stride,
        masks.bits(mask),
        row);
  }

  /** Goes on unless something has failed. */
  private void unless(Value failed, Supplier<Surroundings.Fault> fault) {
    Block report = builder.newBlock("fault");
    Block rest = builder.newBlock("checked");
    builder.branch(failed, report, rest).expect(false);
    builder.atEnd(report);
    emission.surroundings().report(fault.get());
    builder.atEnd(rest);
  }
}

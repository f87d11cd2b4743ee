package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Structured;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Emits stores: of one lane, contiguous or scattered. Memory that others can see is never
 * rewritten.
 */
final class Stores {
  /** A scatter is done for all lanes if one in this many is active. */
  private static final int DENSE_SHARE = 4;

  private final Emission emission;
  private final Builder builder;
  private final Lanes lanes;
  private final Masks masks;
  private final Locations locations;
  private final Records records;

  Stores(Emission emission, Locations locations) {
    this.emission = emission;
    this.locations = locations;
    builder = emission.builder();
    lanes = emission.lanes();
    masks = emission.masks();
    records = new Records(emission);
  }

  /** Returns the mask, since a store has no value. */
  Value emit(Instruction store, int row, Value mask) {
    Values values = emission.values();
    if (emission.shapes().of(store.address()).isUniform()) {
      Value data =
          emission.shapes().of(store.operand(0)).isUniform()
              ? values.get(store.operand(0), row)
              : values.inLane(store.operand(0), row, masks.last(mask));
      Instruction copy = builder.copy(store, List.of(data, values.get(store.address(), row)));
      if (store.isPlainAccess()) {
        copy.setAlignment(1);
      }
      return mask;
    }
    Optional<Element> found = Element.of(store, emission.layout());
    if (found.isEmpty()) {
      return emission.replicate(store, row, mask);
    }
    Element element = found.get();
    return locations.access(
        store.address(),
        row,
        mask,
        element::isDenseAt,
        mask.type(),
        location -> {
          if (!(location instanceof Location.Strided strided
              && element.isDenseAt(strided.stride())
              && dense(store, element, strided, row, mask))) {
            scatter(store, element, location, row, mask);
          }
          return mask;
        });
  }

  /** Returns false if the processor has no way to do it, or a better one. */
  private boolean dense(
      Instruction store, Element element, Location.Strided location, int row, Value mask) {
    boolean ownMemory = Locations.isThreadPrivate(store.address(), emission.layout());
    if (!masks.isEveryLane(mask)
        && !ownMemory
        && !emission.machine().masksAccessesOf(element.componentSize())) {
      return false;
    }
    if (masks.isEveryLane(mask)
        && records.transposes(element)
        && !emission.machine().predicated()) {
      return false;
    }
    Value start = element.lowest(location, lanes.count(), builder);
    Value interleaved = flat(element, emission.values().wide(store.operand(0), row));
    Value data = location.stride() < 0 ? Element.reversed(interleaved, builder) : interleaved;
    if (masks.isEveryLane(mask)) {
      builder.store(data, start);
      return true;
    }
    Value wanted = element.flatMask(masks.toBooleans(mask), location.stride(), builder);
    if (ownMemory) {
      builder.store(builder.select(wanted, data, builder.load(data.type(), start)), start);
    } else {
      masked(data, start, wanted, element.componentSize());
    }
    return true;
  }

  /**
   * Without mask registers a masked store is slow, so it is kept for the registers that need one.
   */
  private void masked(Value data, Value start, Value wanted, int componentSize) {
    int length =
        Math.min(data.type().length(), emission.machine().lanes() * Integer.BYTES / componentSize);
    if (emission.machine().predicated() || data.type().length() % length != 0) {
      maskedAtOnce(data, start, wanted);
      return;
    }
    for (int at = 0; at < data.type().length(); at += length) {
      long first = at;
      Value part = builder.shuffle(data, length, lane -> first + lane);
      Value partWanted = builder.shuffle(wanted, length, lane -> first + lane);
      Value bits = builder.cast(Opcode.BITCAST, partWanted, builder.context().integer(length));
      Value address = builder.advance(start, first * componentSize);
      Structured.either(
          builder,
          builder.compare(Comparison.EQUAL, bits, -1),
          () -> builder.store(part, address),
          () ->
              Structured.when(
                  builder,
                  builder.compare(Comparison.NOT_EQUAL, bits, 0),
                  () -> maskedAtOnce(part, address, partWanted)));
    }
  }

  private void maskedAtOnce(Value data, Value start, Value wanted) {
    builder.call(
        builder.module().intrinsic("llvm.masked.store", List.of(data.type(), start.type())),
        List.of(data, start, builder.int32(1), wanted));
  }

  private void scatter(Instruction store, Element element, Location location, int row, Value mask) {
    Value data = store.operand(0);
    boolean uniform = emission.shapes().of(data).isUniform();
    if (masks.isEveryLane(mask) && records.transposes(element) && !uniform) {
      records.store(element, emission.values().wide(data, row), location);
      return;
    }
    Type unit = element.unit(builder.context());
    if (unit.isVector() && !uniform) {
      UnaryOperator<Value> address = location.byLane(builder);
      masks.forEachLane(
          mask,
          lane -> builder.store(emission.values().inLane(data, row, lane), address.apply(lane)));
      return;
    }
    Value units =
        uniform
            ? emission.values().get(data, row)
            : builder.cast(
                Opcode.BITCAST,
                flat(element, emission.values().wide(data, row)),
                lanes.widen(unit));
    if (masks.isEveryLane(mask) || uniform) {
      eachLane(location, mask, lane -> uniform ? units : builder.extract(units, lane));
      return;
    }
    // A loop over the active lanes ends in a wrong guess. If many are, the idle repeat the last
    // one.
    Structured.either(
        builder,
        builder.compare(
            Comparison.AT_LEAST,
            builder.intrinsic("llvm.ctpop", masks.bits(mask)),
            Math.max(lanes.count() / DENSE_SHARE, 2)),
        () -> {
          Value last = masks.last(mask);
          Location.Indexed indexed = locations.asIndexed(location);
          Value all = lanes.repeating(units, last, masks.toBooleans(mask));
          eachLane(
              new Location.Indexed(
                  indexed.root(),
                  indexed.offset(),
                  lanes.repeating(indexed.indices(), last, masks.toBooleans(mask)),
                  indexed.scale()),
              masks.everyLane(),
              lane -> builder.extract(all, lane));
        },
        () -> eachLane(location, mask, lane -> builder.extract(units, lane)));
  }

  private void eachLane(Location location, Value mask, UnaryOperator<Value> valueOfLane) {
    UnaryOperator<Value> address = location.byLane(builder);
    masks.forEachLane(mask, lane -> builder.store(valueOfLane.apply(lane), address.apply(lane)));
  }

  /** Lays out the lanes' values as they would be in memory, side by side. */
  private Value flat(Element element, Value wide) {
    return element.isPacked()
        ? builder.cast(Opcode.BITCAST, records.pack(element, wide), element.flat(lanes.count()))
        : lanes.interleave(wide);
  }
}

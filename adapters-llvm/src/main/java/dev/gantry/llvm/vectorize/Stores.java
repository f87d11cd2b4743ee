package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.List;
import java.util.Optional;

/**
 * Emits stores: of one lane, contiguous or scattered. Memory that others can see is never
 * rewritten.
 */
final class Stores {
  private final Emission emission;
  private final Builder builder;
  private final Lanes lanes;
  private final Masks masks;
  private final Locations locations;

  Stores(Emission emission, Locations locations) {
    this.emission = emission;
    this.locations = locations;
    builder = emission.builder();
    lanes = emission.lanes();
    masks = emission.masks();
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

  /** Returns false if the processor has no way to do it. */
  private boolean dense(
      Instruction store, Element element, Location.Strided location, int row, Value mask) {
    boolean ownMemory = Locations.isThreadPrivate(store.address(), emission.layout());
    if (!masks.isEveryLane(mask)
        && !ownMemory
        && !emission.machine().masksAccessesOf(element.componentSize())) {
      return false;
    }
    Value start = element.lowest(location, lanes.count(), builder);
    Value interleaved = lanes.interleave(emission.values().wide(store.operand(0), row));
    Value data = location.stride() < 0 ? Element.reversed(interleaved, builder) : interleaved;
    if (masks.isEveryLane(mask)) {
      builder.store(data, start);
      return true;
    }
    Value wanted = element.flatMask(masks.toBooleans(mask), location.stride(), builder);
    if (ownMemory) {
      builder.store(builder.select(wanted, data, builder.load(data.type(), start)), start);
    } else {
      builder.call(
          builder.module().intrinsic("llvm.masked.store", List.of(data.type(), start.type())),
          List.of(data, start, builder.int32(1), wanted));
    }
    return true;
  }

  private void scatter(Instruction store, Element element, Location location, int row, Value mask) {
    Value data = store.operand(0);
    Type unit = element.unit(builder.context());
    if (unit.equals(data.type()) || emission.shapes().of(data).isUniform()) {
      masks.forEachLane(
          mask,
          lane ->
              builder.store(
                  emission.values().inLane(data, row, lane), location.inLane(builder, lane)));
      return;
    }
    Value packed =
        builder.cast(
            Opcode.BITCAST, lanes.interleave(emission.values().wide(data, row)), lanes.widen(unit));
    masks.forEachLane(
        mask, lane -> builder.store(builder.extract(packed, lane), location.inLane(builder, lane)));
  }
}

package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Structured;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Emits loads: broadcast, contiguous, interleaved or gathered. An idle lane never faults. */
final class Loads {
  /** The most elements between lanes for which one wide load and a shuffle beat a gather. */
  static final int MAX_PITCH = 4;

  private static final int PAGE_SIZE = 4096;
  private static final int CACHE_LINE = 64;

  private final Emission emission;
  private final Builder builder;
  private final Lanes lanes;
  private final Masks masks;
  private final Locations locations;
  private final Records records;

  Loads(Emission emission, Locations locations) {
    this.emission = emission;
    this.locations = locations;
    builder = emission.builder();
    lanes = emission.lanes();
    masks = emission.masks();
    records = new Records(emission);
  }

  Value emit(Instruction load, int row, Value mask) {
    if (emission.shapes().of(load).isUniform()) {
      return uniform(load, emission.values().get(load.address(), row));
    }
    Optional<Element> found = Element.of(load, emission.layout());
    if (found.isEmpty()) {
      return emission.replicate(load, row, mask);
    }
    Element element = found.get();
    return locations.access(
        load.address(),
        row,
        mask,
        stride -> stride == 0 || element.isDenseAt(stride),
        lanes.widen(load.type()),
        location -> {
          if (location instanceof Location.Strided strided) {
            if (strided.stride() == 0) {
              return lanes.splat(uniform(load, strided.start(builder)));
            }
            if (element.isDenseAt(strided.stride())) {
              return dense(load, element, strided, mask);
            }
            long pitch = strided.stride() / element.componentSize();
            if (masks.isEveryLane(mask)
                && strided.stride() % element.componentSize() == 0
                && pitch > 0
                && pitch <= MAX_PITCH) {
              Type span =
                  element
                      .type()
                      .element()
                      .vector((lanes.count() - 1) * (int) pitch + element.components());
              return lanes.deinterleave(
                  builder.load(span, strided.start(builder)), element.type(), (int) pitch);
            }
          }
          if (location instanceof Location.Indexed indexed
              && masks.isEveryLane(mask)
              && element.components() == 1) {
            return new Patterns(emission.shapes(), lanes.count())
                .of(Address.of(load.address(), emission.layout()), element.size())
                .map(pattern -> shuffled(element, indexed, pattern))
                .orElseGet(() -> gather(element, location, mask));
          }
          return gather(element, location, mask);
        });
  }

  /** Prefetches the cache lines of a contiguous access. Nothing else is worth the instructions. */
  void prefetch(Value pointer, int row) {
    if (emission.shapes().of(pointer).isScalar()
        && locations.of(pointer, row) instanceof Location.Strided location) {
      IrFunction prefetch =
          builder.module().intrinsic("llvm.prefetch", List.of(location.root().type()));
      for (long at = 0; at < location.stride() * lanes.count(); at += CACHE_LINE) {
        builder.call(
            prefetch,
            List.of(
                builder.advance(location.start(builder), at),
                builder.int32(0),
                builder.int32(3),
                builder.int32(1)));
      }
    }
  }

  /** The components of a short vector are loaded apart, since a load can broadcast at no cost. */
  private Value uniform(Instruction load, Value address) {
    Optional<Element> element = Element.of(load, emission.layout());
    if (lanes.count() > 1
        && load.type().isVector()
        && load.isPlainAccess()
        && element.isPresent()) {
      return builder.compose(
          load.type(),
          i ->
              builder.load(
                  load.type().element(),
                  builder.advance(address, (long) i * element.get().componentSize())));
    }
    return load.isPlainAccess()
        ? builder.load(load.type(), address)
        : emission.copy(load, _ -> builder.toAddressSpaceOf(load.address().type(), address));
  }

  private Value dense(Instruction load, Element element, Location.Strided location, Value mask) {
    if (masks.isEveryLane(mask)
        && records.transposes(element)
        && !emission.machine().predicated()) {
      return records.load(element, location);
    }
    if (masks.isEveryLane(mask) && records.spreadsTriples(element)) {
      return records.loadTriples(element, location.start(builder));
    }
    Type flat = element.flat(lanes.count());
    Value start = element.lowest(location, lanes.count(), builder);
    UnaryOperator<Value> toLanes =
        data -> fromUnits(element, location.stride() < 0 ? Element.reversed(data, builder) : data);
    if (masks.isEveryLane(mask) || Locations.isThreadPrivate(load.address(), emission.layout())) {
      return toLanes.apply(builder.load(flat, start));
    }
    if (emission.machine().masksAccessesOf(element.componentSize())) {
      Value wanted = element.flatMask(masks.toBooleans(mask), location.stride(), builder);
      return toLanes.apply(
          builder.call(
              builder.module().intrinsic("llvm.masked.load", List.of(flat, start.type())),
              List.of(start, builder.int32(1), wanted, flat.zero())));
    }
    // Memory is protected by the page, so a load within one page is safe if any lane is.
    Value inOnePage =
        builder.compare(
            Comparison.AT_MOST,
            builder.binary(Opcode.AND, builder.toInteger(start), PAGE_SIZE - 1),
            PAGE_SIZE - (long) element.size() * lanes.count());
    return Structured.choose(
        builder,
        inOnePage,
        lanes.widen(load.type()),
        () -> toLanes.apply(builder.load(flat, start)),
        () ->
            emission.laneByLane(
                load,
                mask,
                lane -> builder.load(load.type(), location.byLane(builder).apply(lane))));
  }

  /** Everything between two valid addresses is in their object, and so can be loaded. */
  private Value shuffled(Element element, Location.Indexed location, long[] pattern) {
    Value indices = location.indices();
    Value first = builder.member(indices, 0);
    Value expected =
        builder.add(lanes.splat(first), indices.type().constants(lane -> pattern[lane]));
    long least = LongStream.of(pattern).min().orElseThrow();
    Type span =
        element.type().vector((int) (LongStream.of(pattern).max().orElseThrow() - least + 1));
    Value lowest = builder.add(builder.resize(first, Long.SIZE, true), least);
    return Structured.chooseLikely(
        builder,
        masks.all(List.of(masks.of(builder.compare(Comparison.EQUAL, indices, expected)))),
        lanes.widen(element.type()),
        () ->
            builder.shuffle(
                builder.load(
                    span, builder.advance(location.start(builder), lowest, location.scale())),
                lanes.count(),
                lane -> pattern[lane] - least),
        () -> gather(element, location, masks.everyLane()));
  }

  private Value gather(Element element, Location location, Value mask) {
    Type unit = element.unit(builder.context());
    if (records.transposes(element)) {
      return records.load(element, locations.withoutIdleLanes(location, mask));
    }
    if (emission.machine().predicated() && !unit.isVector() && element.size() >= Integer.BYTES) {
      Value pointers = locations.asIndexed(location).pointers(builder);
      Type wide = lanes.widen(unit);
      return fromUnits(
          element,
          builder.call(
              builder.module().intrinsic("llvm.masked.gather", List.of(wide, pointers.type())),
              List.of(pointers, builder.int32(1), mask, wide.zero())));
    }
    UnaryOperator<Value> address = locations.withoutIdleLanes(location, mask).byLane(builder);
    IntFunction<Value> inLane = lane -> builder.load(unit, address.apply(builder.int64(lane)));
    return unit.isVector()
        ? lanes.deinterleave(
            lanes.concatenate(IntStream.range(0, lanes.count()).mapToObj(inLane).toList()),
            unit,
            element.components())
        : fromUnits(element, builder.compose(lanes.widen(unit), inLane));
  }

  /**
   * Splits what was loaded as one number for each lane, or as the memory that dense lanes cover.
   */
  private Value fromUnits(Element element, Value data) {
    return element.isPacked()
        ? records.unpack(
            element,
            builder.cast(Opcode.BITCAST, data, lanes.widen(element.unit(builder.context()))))
        : lanes.deinterleave(
            builder.cast(Opcode.BITCAST, data, element.flat(lanes.count())),
            element.type(),
            element.components());
  }
}

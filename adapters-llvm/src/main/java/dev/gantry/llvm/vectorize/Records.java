package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/**
 * Moves between records of several components in memory, one for each lane, and a vector for each
 * component. Left to itself, LLVM does that with slow shuffles across a whole register.
 */
final class Records {
  /**
   * Records are transposed in squares of this many lanes and components, which stay in 128 bits.
   */
  private static final int SIDE = 4;

  private final Builder builder;
  private final Lanes lanes;

  Records(Emission emission) {
    builder = emission.builder();
    lanes = emission.lanes();
  }

  /** Whether records are long enough, and lanes many enough, to go by squares. */
  boolean transposes(Element element) {
    return element.components() >= SIDE
        && element.componentSize() >= Integer.BYTES
        && lanes.count() >= SIDE;
  }

  Value load(Element element, Location location) {
    List<Value> records = addresses(location);
    Value[] components = new Value[element.components()];
    forEachSquare(
        element,
        first -> {
          Type piece = element.type().element().vector(SIDE);
          List<Value> columns =
              transposed(
                  IntStream.range(0, SIDE)
                      .mapToObj(
                          row ->
                              lanes.concatenate(
                                  IntStream.range(0, lanes.count() / SIDE)
                                      .<Value>mapToObj(
                                          square ->
                                              builder.load(
                                                  piece,
                                                  field(
                                                      records.get(square * SIDE + row),
                                                      first,
                                                      element)))
                                      .toList()))
                      .toList());
          IntStream.range(0, SIDE)
              .forEach(column -> components[first + column] = columns.get(column));
        });
    return builder.compose(lanes.widen(element.type()), component -> components[component]);
  }

  void store(Element element, Value wide, Location location) {
    List<Value> records = addresses(location);
    Map<Integer, List<Value>> rows = new LinkedHashMap<>();
    forEachSquare(
        element,
        first ->
            rows.put(
                first,
                transposed(
                    IntStream.range(0, SIDE)
                        .mapToObj(column -> builder.member(wide, first + column))
                        .toList())));
    IntStream.range(0, lanes.count())
        .forEach(
            lane ->
                rows.forEach(
                    (first, square) ->
                        builder.store(
                            builder.shuffle(
                                square.get(lane % SIDE), SIDE, at -> lane - lane % SIDE + at),
                            field(records.get(lane), first, element))));
  }

  /** Whether records are three bytes, such as pixels, and lanes come in whole eights. */
  boolean spreadsTriples(Element element) {
    return element.components() == 3
        && element.componentSize() == 1
        && lanes.count() % (2 * SIDE) == 0;
  }

  /** Spreads dense triples over words. Each half of a register is loaded and shuffled by itself. */
  Value loadTriples(Element element, Value start) {
    Type half = element.type().element().vector(16);
    List<Value> eights =
        IntStream.range(0, lanes.count() / 8)
            .mapToObj(
                eight ->
                    builder.shuffle(
                        builder.load(half, builder.advance(start, 24L * eight)),
                        builder.load(half, builder.advance(start, 24L * eight + 8)),
                        32,
                        at -> at / 4 * 3 + Math.min(at % 4, 2) + (at < 16 ? 0 : 8)))
            .map(
                bytes ->
                    builder.freeze(
                        builder.cast(
                            Opcode.BITCAST,
                            bytes,
                            builder.context().integer(Integer.SIZE).vector(8))))
            .toList();
    return unpack(element, lanes.concatenate(eights));
  }

  /** Splits a vector of integers that each hold a whole small record. */
  Value unpack(Element element, Value units) {
    int bits = element.componentSize() * Byte.SIZE;
    return builder.compose(
        lanes.widen(element.type()),
        component ->
            builder.cast(
                Opcode.BITCAST,
                builder.resize(
                    builder.binary(Opcode.LSHR, units, (long) component * bits), bits, false),
                lanes.widen(element.type().element())));
  }

  Value pack(Element element, Value wide) {
    int bits = element.componentSize() * Byte.SIZE;
    return IntStream.range(0, element.components())
        .mapToObj(
            component -> {
              Value integer =
                  builder.cast(
                      Opcode.BITCAST,
                      builder.member(wide, component),
                      lanes.widen(builder.context().integer(bits)));
              return builder.binary(
                  Opcode.SHL,
                  builder.resize(integer, element.size() * Byte.SIZE, false),
                  (long) component * bits);
            })
        .reduce(builder::or)
        .orElseThrow();
  }

  /** The last square overlaps the one before, if the components are not a multiple of its side. */
  private static void forEachSquare(Element element, IntConsumer firstComponent) {
    for (int first = 0; first < element.components(); first += SIDE) {
      firstComponent.accept(Math.min(first, element.components() - SIDE));
    }
  }

  private List<Value> addresses(Location location) {
    return IntStream.range(0, lanes.count())
        .mapToObj(builder::int64)
        .map(location.byLane(builder))
        .toList();
  }

  private Value field(Value record, int component, Element element) {
    return builder.advance(record, (long) component * element.componentSize());
  }

  private List<Value> transposed(List<Value> rows) {
    List<Value> pairs =
        List.of(
            woven(rows.get(0), rows.get(1), 1, 0), woven(rows.get(2), rows.get(3), 1, 0),
            woven(rows.get(0), rows.get(1), 1, 2), woven(rows.get(2), rows.get(3), 1, 2));
    return List.of(
        woven(pairs.get(0), pairs.get(1), 2, 0), woven(pairs.get(0), pairs.get(1), 2, 2),
        woven(pairs.get(2), pairs.get(3), 2, 0), woven(pairs.get(2), pairs.get(3), 2, 2));
  }

  /** In each square, takes runs of elements from two vectors in turn, from a position on. */
  private Value woven(Value first, Value second, int run, int from) {
    return builder.shuffle(
        first,
        second,
        lanes.count(),
        at -> {
          int within = at % SIDE;
          return (long) (within / run % 2) * lanes.count()
              + (at - within)
              + from
              + within / (2 * run)
              + within % run;
        });
  }
}

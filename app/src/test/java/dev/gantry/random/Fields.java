package dev.gantry.random;

import dev.gantry.domain.ScalarType;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;

/** Draws the integers of every width: variables, and the members of structs. */
record Fields(Random random, Supplier<Expression> indices) {
  /** The size of a {@code Record}. */
  static final int RECORD = 16;

  /** A struct that the kernel can name. */
  record Struct(String code, Function<Item, MemorySegment> bytes) {}

  /** An integer that the kernel can assign to. */
  record Field(String code, ScalarType type, Function<Item, MemorySegment> bytes) {
    long get(Item item) {
      return read(bytes.apply(item), type);
    }

    void set(Item item, long value) {
      MemorySegment.copy(
          MemorySegment.ofArray(new long[] {value}), 0, bytes.apply(item), 0, type.size());
    }

    /** The upper half of a long counts too. */
    Expression value() {
      return new Expression(
          "(uint)((long)" + code + " >> " + (type.size() - 1) * 3 + ")",
          item -> (int) (get(item) >> ((type.size() - 1) * 3)));
    }
  }

  static long read(MemorySegment bytes, ScalarType type) {
    long[] value = {0};
    MemorySegment.copy(bytes, 0, MemorySegment.ofArray(value), 0, type.size());
    int unused = Long.SIZE - type.size() * Byte.SIZE;
    return type.family() == ScalarType.Family.SIGNED ? value[0] << unused >> unused : value[0];
  }

  /** Does what the kernels' function of this name does, in place. */
  static void turned(MemorySegment record, int by) {
    long at = 8 + 2L * Integer.remainderUnsigned(by, 3);
    record.set(
        ValueLayout.JAVA_SHORT_UNALIGNED,
        at,
        (short)
            (read(record.asSlice(at), ScalarType.SHORT)
                ^ read(record.asSlice(14), ScalarType.UCHAR)));
    if ((by & 4) == 0) {
      record.set(
          ValueLayout.JAVA_LONG_UNALIGNED,
          0,
          read(record, ScalarType.LONG) + read(record.asSlice(15), ScalarType.CHAR));
    }
  }

  static int digest(MemorySegment record) {
    long total = read(record, ScalarType.LONG);
    long sum = (total ^ (total >> 32)) + read(record.asSlice(14), ScalarType.UCHAR);
    for (int part = 0; part < 3; part++) {
      sum += (2 * part + 1) * read(record.asSlice(8 + 2 * part), ScalarType.SHORT);
    }
    return (int) (sum + 7 * read(record.asSlice(15), ScalarType.CHAR));
  }

  static MemorySegment own(Item item, int number) {
    return MemorySegment.ofArray(item.records).asSlice((long) number * RECORD, RECORD);
  }

  Struct struct() {
    if (random.nextInt(3) == 0) {
      return new Struct(
          "records[id]",
          item ->
              MemorySegment.ofArray(item.memory.records())
                  .asSlice((long) item.id * RECORD, RECORD));
    }
    Expression index = index(2);
    return new Struct("r[" + index.code() + "]", item -> own(item, index.on(item)));
  }

  Field any() {
    Struct struct = struct();
    Expression part = index(3);
    return switch (random.nextInt(10)) {
      case 0 -> variable("l", ScalarType.LONG, 0);
      case 1 -> variable("s", ScalarType.SHORT, 8);
      case 2 -> variable("us", ScalarType.USHORT, 10);
      case 3 -> variable("uc", ScalarType.UCHAR, 14);
      case 4 -> variable("c", ScalarType.CHAR, 15);
      case 5 -> member(struct, "total", ScalarType.LONG, _ -> 0);
      case 6 -> member(struct, "tag", ScalarType.UCHAR, _ -> 14);
      case 7 -> member(struct, "sign", ScalarType.CHAR, _ -> 15);
      default ->
          member(
              struct, "part[" + part.code() + "]", ScalarType.SHORT, item -> 8 + 2 * part.on(item));
    };
  }

  private Expression index(int limit) {
    return (random.nextBoolean() ? Expression.constant(random.nextInt(limit)) : indices.get())
        .below(limit);
  }

  private static Field variable(String name, ScalarType type, int offset) {
    return new Field(name, type, item -> own(item, 2).asSlice(offset));
  }

  private static Field member(
      Struct struct, String name, ScalarType type, ToIntFunction<Item> offset) {
    return new Field(
        struct.code + "." + name,
        type,
        item -> struct.bytes.apply(item).asSlice(offset.applyAsInt(item)));
  }
}

package dev.gantry.random;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;

/** Draws the statements that change a variable or memory, free of races. */
record Updates(Random random, Expressions expressions, int items, int groupSize) {
  private static final String BARRIER = "barrier(CLK_LOCAL_MEM_FENCE);\n";

  Statement any(List<String> counters) {
    return switch (random.nextInt(9)) {
      case 0, 1, 2 -> assignment(counters);
      case 3, 4, 5 -> store(counters);
      case 6, 7 -> wrapping(counters);
      default -> copy(counters);
    };
  }

  /** Passes values between the work-items of a group through local memory. */
  Statement exchange(List<String> counters) {
    int variable = random.nextInt(RandomKernel.VARIABLES);
    Expression value = expressions.any(2, counters);
    Expression to = expressions.any(1, counters).below(groupSize);
    Expression from = expressions.any(1, counters).below(groupSize);
    boolean atomic = random.nextInt(4) == 0;
    return Statement.simple(
        (atomic
                ? "atomic_add(tile + " + to.code() + ", " + value.code() + ")"
                : "tile[lid] = " + value.code())
            + (";\n" + BARRIER + "v" + variable + " += tile[" + from.code() + "];\n" + BARRIER),
        item -> {
          if (atomic) {
            item.group.tile().addAndGet(to.on(item), value.on(item));
          } else {
            item.group.tile().set(item.localId, value.on(item));
          }
          item.group.barrier().arriveAndAwaitAdvance();
          item.variables[variable] += item.group.tile().get(from.on(item));
          item.group.barrier().arriveAndAwaitAdvance();
        });
  }

  /** Arithmetic that wraps around at the width of its target. */
  private Statement wrapping(List<String> counters) {
    Fields.Field target = expressions.fields(counters).any();
    Fields.Field other = expressions.fields(counters).any();
    Expression value = expressions.any(2, counters);
    int kind = random.nextInt(5);
    String format =
        List.of(
                "%1$s += (ulong)(int)%2$s;",
                "%1$s = (ulong)%1$s * %2$s + %3$s;",
                "%1$s -= (ulong)%3$s << (%2$s & 63u);",
                "%1$s = (long)%3$s / (long)((%2$s & 255u) + 1u);",
                "%1$s ^= (long)%3$s >> (%2$s & 63u);")
            .get(kind);
    return Statement.simple(
        format.formatted(target.code(), value.code(), other.code()),
        item -> {
          long old = target.get(item);
          int x = value.on(item);
          target.set(
              item,
              switch (kind) {
                case 0 -> old + x;
                case 1 -> old * Integer.toUnsignedLong(x) + other.get(item);
                case 2 -> old - (other.get(item) << x);
                case 3 -> other.get(item) / ((x & 255) + 1);
                default -> old ^ (other.get(item) >> x);
              });
        });
  }

  private Statement copy(List<String> counters) {
    Fields.Struct to = expressions.fields(counters).struct();
    Fields.Struct from = expressions.fields(counters).struct();
    Expression by = expressions.any(1, counters);
    boolean turns = random.nextBoolean();
    return Statement.simple(
        to.code()
            + " = "
            + (turns ? "turned(" + from.code() + ", " + by.code() + ")" : from.code())
            + ";",
        item -> {
          MemorySegment value =
              MemorySegment.ofArray(new byte[Fields.RECORD]).copyFrom(from.bytes().apply(item));
          if (turns) {
            Fields.turned(value, by.on(item));
          }
          to.bytes().apply(item).copyFrom(value);
        });
  }

  private Statement assignment(List<String> counters) {
    int variable = random.nextInt(RandomKernel.VARIABLES);
    Expression value =
        random.nextInt(6) == 0 ? expressions.uniform(counters) : expressions.any(3, counters);
    return random.nextBoolean()
        ? Statement.simple(
            "v" + variable + " = " + value.code() + ";",
            item -> item.variables[variable] = value.on(item))
        : Statement.simple(
            "v" + variable + " += " + value.code() + ";",
            item -> item.variables[variable] += value.on(item));
  }

  private Statement store(List<String> counters) {
    Expression value = expressions.any(2, counters);
    Expression index =
        random.nextBoolean() ? expressions.uniform(counters) : expressions.any(1, counters);
    Expression slot = index.below(RandomKernel.ARRAY);
    int field = random.nextInt(3);
    return switch (random.nextInt(7)) {
      case 0, 1 ->
          Statement.simple(
              "array[" + slot.code() + "] = " + value.code() + ";",
              item -> item.array[slot.on(item)] = value.on(item));
      case 2 ->
          Statement.simple(
              "out[" + items + " + id] += " + value.code() + ";",
              item -> item.memory.out()[items + item.id] += value.on(item));
      case 3 ->
          Statement.simple(
              "out[" + (3 * items - 1) + " - id] ^= " + value.code() + ";",
              item -> item.memory.out()[3 * items - 1 - item.id] ^= value.on(item));
      case 4 ->
          Statement.simple(
              "{ global uint *record = out + "
                  + 3 * items
                  + " + 3 * id; record["
                  + field
                  + "] += "
                  + value.code()
                  + "; record["
                  + (field + 1) % 3
                  + "] ^= 5u; }",
              item -> {
                item.memory.out()[3 * items + 3 * item.id + field] += value.on(item);
                item.memory.out()[3 * items + 3 * item.id + (field + 1) % 3] ^= 5;
              });
      case 5 ->
          Statement.simple(
              "marks[id] += (uchar)" + value.code() + ";",
              item -> item.memory.marks()[item.id] += (byte) value.on(item));
      default ->
          Statement.simple(
              "atomic_add(counters + " + slot.code() + ", " + value.code() + ");",
              item -> item.memory.counters().addAndGet(slot.on(item), value.on(item)));
    };
  }
}

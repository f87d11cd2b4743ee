package dev.gantry.random;

import java.util.List;
import java.util.Random;
import java.util.function.ToIntBiFunction;
import java.util.stream.IntStream;

/** Draws random expressions, with every pattern of access that the vectoriser tells apart. */
final class Expressions {
  private final Random random;
  private final int items;
  private final boolean groups;

  Expressions(Random random, int items, boolean groups) {
    this.random = random;
    this.items = items;
    this.groups = groups;
  }

  /** Returns an expression that may use the counters of the enclosing loops. */
  Expression any(int depth, List<String> counters) {
    if (depth == 0) {
      return leaf(counters);
    }
    Expression a = any(random.nextInt(depth), counters);
    Expression b = any(random.nextInt(depth), counters);
    int n = 1 + random.nextInt(9);
    return switch (random.nextInt(22)) {
      case 0, 1 -> a.combine("%s + %s", b, Integer::sum);
      case 2 -> a.combine("%s - %s", b, (x, y) -> x - y);
      case 3 -> a.combine("%s * %s", b, (x, y) -> x * y);
      case 4 -> a.combine("%s ^ %s", b, (x, y) -> x ^ y);
      case 5 -> a.combine("%s >> %s", b, (x, y) -> x >>> y);
      case 6 -> a.combine("%s / (%s | 1u)", b, (x, y) -> Integer.divideUnsigned(x, y | 1));
      case 7 -> a.combine("(int)%s %% (int)((%s & 1023u) + 1u)", b, (x, y) -> x % ((y & 1023) + 1));
      case 8 ->
          a.combine(
              "((ulong)%s * (ulong)(long)(int)%s) >> 29",
              b, (x, y) -> (int) ((Integer.toUnsignedLong(x) * y) >>> 29));
      case 9 ->
          a.combine("(long)(int)%s / (long)((%s & 63u) + 1u)", b, (x, y) -> x / ((y & 63) + 1));
      case 10 -> a.combine("min((int)%s, (int)%s)", b, Math::min);
      case 11 -> a.combine("(char)%s + (ushort)%s", b, (x, y) -> (byte) x + (y & 0xffff));
      case 12 -> a.map("%s * " + n + "u", x -> x * n);
      case 13 -> a.map("as_uchar4(%s).z", x -> x >>> 16 & 0xff);
      case 14 -> a.map("(float)(%s & 4095u) * 0.5f", x -> (x & 4095) / 2);
      case 15 -> choice(condition(depth - 1, counters), a, b);
      case 16 -> element("in", a.below(items), (item, at) -> item.memory.in()[at]);
      case 17 -> element("array", a.below(RandomKernel.ARRAY), (item, at) -> item.array[at]);
      case 18, 19 -> fields(counters).any().value();
      default -> load(counters);
    };
  }

  Fields fields(List<String> counters) {
    return new Fields(random, () -> leaf(counters));
  }

  /** Returns an expression that is the same for a whole group. */
  Expression uniform(List<String> counters) {
    List<String> shared = counters.stream().filter(name -> name.startsWith("u")).toList();
    return switch (random.nextInt(5)) {
      case 0 ->
          groups ? new Expression("group", item -> item.group.number()) : Expression.constant(3);
      case 1, 2 -> shared.isEmpty() ? new Expression("seven", _ -> 7) : counter(shared);
      case 3 -> element("in", uniform(counters).below(items), (item, at) -> item.memory.in()[at]);
      default -> Expression.constant(random.nextInt(6));
    };
  }

  /**
   * Returns zero or one. Conditions on the id make whole vectors agree, and those on data do not.
   */
  Expression condition(int depth, List<String> counters) {
    int threshold = random.nextInt(items + 1);
    return switch (random.nextInt(6)) {
      case 0 -> id().map("%s < " + threshold + "u", x -> x < threshold ? 1 : 0);
      case 1 -> uniform(counters).below(2);
      case 2 ->
          any(depth, counters)
              .map("%s %% 37u == 1u", x -> Integer.remainderUnsigned(x, 37) == 1 ? 1 : 0);
      case 3 -> axis().map("%s > 2u", x -> x > 2 ? 1 : 0);
      default ->
          any(depth, counters)
              .combine("(int)%s < (int)%s", any(depth, counters), (x, y) -> x < y ? 1 : 0);
    };
  }

  private Expression leaf(List<String> counters) {
    int variable = random.nextInt(RandomKernel.VARIABLES);
    return switch (random.nextInt(9)) {
      case 0 -> Expression.constant(random.nextBoolean() ? random.nextInt() : -random.nextInt(20));
      case 1 -> id();
      case 2 -> axis();
      case 3 -> groups ? new Expression("lid", item -> item.localId) : id();
      case 4 -> counters.isEmpty() ? uniform(counters) : counter(counters);
      default -> new Expression("v" + variable, item -> item.variables[variable]);
    };
  }

  private Expression load(List<String> counters) {
    int n = 1 + random.nextInt(7);
    int pitch = 1 + random.nextInt(6);
    Expression step = counters.isEmpty() ? Expression.constant(n) : counter(counters);
    ToIntBiFunction<Item, Integer> word = (item, at) -> item.memory.in()[at];
    return switch (random.nextInt(11)) {
      case 0 -> element("in", id().combine("%s + %s", step, Integer::sum), word);
      case 1 ->
          element(
              "in",
              id().map("%s * " + pitch + "u + " + n % pitch + "u", x -> x * pitch + n % pitch),
              word);
      case 2 -> element("in", id().map(items + "u - %s", x -> items - x), word);
      case 3 ->
          choice(
              id().map("%s >= " + n + "u", x -> x >= n ? 1 : 0),
              element("in", id().map("%s - " + n + "u", x -> x - n), word),
              step);
      case 4 ->
          element(
              "in",
              id().map(
                      "clamp((int)%s - " + n + ", 0, " + items / 2 + ")",
                      x -> Math.clamp(x - n, 0, items / 2)),
              word);
      case 5 -> element("in", step.combine("%s * seven + %s", axis(), (x, y) -> x * 7 + y), word);
      case 6 ->
          element(
              "bytes",
              id().map("%s * " + pitch + "u", x -> x * pitch),
              (item, at) -> item.memory.bytes()[at] & 0xff);
      case 7 ->
          new Expression(
              "sum4(((global const uint4 *)in)[id])",
              item ->
                  IntStream.range(0, 4)
                      .map(i -> item.memory.in()[4 * item.id + i] * (i + 1))
                      .sum());
      case 8 ->
          new Expression(
              "sum4((uint4)(convert_uint3(vload3(id, bytes)), 0u))",
              item ->
                  IntStream.range(0, 3)
                      .map(i -> (item.memory.bytes()[3 * item.id + i] & 0xff) * (i + 1))
                      .sum());
      case 9 -> element("in", id().map("%s / (seven * " + n + "u)", x -> x / (7 * n)), word);
      default -> element("in", id().map("(uchar)(%s + 250u)", x -> (x + 250) & 0xff), word);
    };
  }

  private static Expression element(
      String array, Expression index, ToIntBiFunction<Item, Integer> read) {
    return new Expression(
        "(uint)" + array + "[" + index.code() + "]", item -> read.applyAsInt(item, index.on(item)));
  }

  private static Expression choice(Expression condition, Expression yes, Expression no) {
    return new Expression(
        "(" + condition.code() + " ? " + yes.code() + " : " + no.code() + ")",
        item -> (condition.on(item) != 0 ? yes : no).on(item));
  }

  private Expression counter(List<String> counters) {
    String name = counters.get(random.nextInt(counters.size()));
    return new Expression(name, item -> item.counters.get(name));
  }

  private Expression axis() {
    int axis = random.nextInt(2);
    return new Expression("(uint)get_global_id(" + axis + ")", item -> item.globalId[axis]);
  }

  private static Expression id() {
    return new Expression("id", item -> item.id);
  }
}

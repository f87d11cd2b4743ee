package dev.gantry.random;

import static java.util.stream.Collectors.joining;

import dev.gantry.random.Statement.Flow;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Draws random control flow, whose barriers every live work-item reaches. */
final class Statements {
  private static final String END = "end";

  /**
   * Where a statement stands.
   *
   * @param together whether the whole group gets here, so that a barrier may
   * @param mayLeaveLoop whether the innermost loop is free of barriers
   * @param labels those ahead that it may jump to; with the kernel's end among them, it may return
   */
  private record Place(
      int depth,
      List<String> counters,
      boolean together,
      boolean mayLeaveLoop,
      List<String> labels) {
    Place inBranch(boolean uniform) {
      return new Place(depth - 1, counters, together && uniform, mayLeaveLoop, labels);
    }

    Place inLoop(String counter, boolean withBarriers) {
      return new Place(depth - 1, plus(counters, counter), withBarriers, !withBarriers, labels);
    }

    Place before(String label) {
      return new Place(depth, counters, false, mayLeaveLoop, plus(labels, label));
    }

    private static List<String> plus(List<String> names, String name) {
      return Stream.concat(names.stream(), Stream.of(name)).toList();
    }
  }

  private final Random random;
  private final Expressions expressions;
  private final Updates updates;
  private final boolean groups;
  private final boolean cpuOnly;
  private int names;

  /** Takes a group size of zero for a kernel that does not use its groups. */
  Statements(Random random, int items, int groupSize, boolean cpuOnly) {
    this.random = random;
    this.cpuOnly = cpuOnly;
    groups = groupSize > 0;
    expressions = new Expressions(random, items, groups);
    updates = new Updates(random, expressions, items, groupSize);
  }

  /** Work-items may leave after the last barrier, and on the CPU anywhere. */
  Statement body() {
    List<String> exits = cpuOnly || !groups ? List.of(END) : List.of();
    return Statement.block(
        List.of(
            block(new Place(3, List.of(), groups, false, exits), 2 + random.nextInt(3)),
            block(new Place(2, List.of(), false, false, List.of(END)), 1)));
  }

  private Statement block(Place place, int length) {
    return Statement.block(IntStream.range(0, length).mapToObj(_ -> any(place)).toList());
  }

  private Statement block(Place place) {
    return block(place, 1 + random.nextInt(3));
  }

  private Statement any(Place place) {
    return switch (random.nextInt(place.depth() > 0 ? 17 : 9)) {
      case 0, 1, 2, 3, 4 -> updates.any(place.counters());
      case 5, 6 -> jump(place);
      case 7, 8 ->
          place.together() ? updates.exchange(place.counters()) : updates.any(place.counters());
      case 9, 10 -> branch(place);
      case 11, 12, 13 -> loop(place);
      case 14 -> selection(place);
      case 15 -> labelled(place);
      default -> cpuOnly || !groups ? tangle(place) : loop(place);
    };
  }

  private Statement jump(Place place) {
    Expression condition = expressions.condition(1, place.counters());
    boolean inLoop = place.mayLeaveLoop() && (place.labels().isEmpty() || random.nextInt(4) > 0);
    if (!inLoop && place.labels().isEmpty()) {
      return updates.any(place.counters());
    }
    String label = inLoop ? "" : place.labels().get(random.nextInt(place.labels().size()));
    Flow flow =
        inLoop
            ? (random.nextBoolean() ? Flow.BREAK : Flow.CONTINUE)
            : label.equals(END) && random.nextBoolean() ? Flow.RETURN : Flow.GOTO;
    String keyword = flow == Flow.GOTO ? "goto " + label : flow.name().toLowerCase(Locale.ROOT);
    return new Statement(
        "if (" + condition.code() + ") " + keyword + ";\n",
        item -> {
          item.heading = label;
          return condition.on(item) != 0 ? flow : Flow.NEXT;
        });
  }

  private Statement branch(Place place) {
    boolean uniform = random.nextInt(3) == 0;
    Expression condition =
        uniform
            ? expressions.uniform(place.counters()).below(2)
            : expressions.condition(2, place.counters());
    Statement yes = block(place.inBranch(uniform));
    Statement no = block(place.inBranch(uniform), random.nextInt(3));
    return new Statement(
        "if (" + condition.code() + ") " + yes.code() + "else " + no.code(),
        item -> (condition.on(item) != 0 ? yes : no).on(item));
  }

  private Statement loop(Place place) {
    boolean uniform = random.nextBoolean();
    boolean withBarriers = uniform && place.together() && random.nextInt(3) > 0;
    String counter = (uniform && place.together() ? "u" : "k") + names++;
    Expression count =
        (uniform ? expressions.uniform(place.counters()) : expressions.any(1, place.counters()))
            .below(6);
    int step = 1 + random.nextInt(2);
    boolean testsLast = random.nextInt(4) == 0;
    Statement body = block(place.inLoop(counter, withBarriers));
    String format =
        testsLast
            ? "{ int %1$s_ = 0, %1$s_end = %2$s; do { %4$s} while ((%1$s_ += %3$s) < %1$s_end); }\n"
            : "for (int %1$s_ = 0, %1$s_end = %2$s; %1$s_ < %1$s_end; %1$s_ += %3$s) { %4$s}\n";
    String inside = "uint %1$s = %1$s_; %2$s".formatted(counter, body.code());
    return new Statement(
        format.formatted(counter, count.code(), step, inside),
        item -> {
          for (int i = 0, end = Math.max(count.on(item), testsLast ? 1 : 0); i < end; i += step) {
            item.counters.put(counter, i);
            Flow flow = body.on(item);
            if (flow != Flow.NEXT && flow != Flow.CONTINUE) {
              return flow == Flow.BREAK ? Flow.NEXT : flow;
            }
          }
          return Flow.NEXT;
        });
  }

  private Statement selection(Place place) {
    Expression selector = expressions.any(1, place.counters()).below(4);
    var inside = new Place(place.depth() - 1, place.counters(), false, false, place.labels());
    List<Statement> cases = IntStream.range(0, 3).mapToObj(_ -> block(inside, 1)).toList();
    return new Statement(
        "switch (%s) {\ncase 0: %scase 1: %sbreak;\ncase 2: %s}\n"
            .formatted(
                selector.code(), cases.get(0).code(), cases.get(1).code(), cases.get(2).code()),
        item -> {
          int chosen = selector.on(item);
          Flow flow = chosen < 3 ? cases.get(chosen).on(item) : Flow.NEXT;
          return chosen == 0 && flow == Flow.NEXT ? cases.get(1).on(item) : flow;
        });
  }

  /** A loop and a label after it, which a jump may reach from any depth. */
  private Statement labelled(Place place) {
    String label = "after" + names++;
    Statement inner = loop(place.before(label));
    return new Statement(
        "{ " + inner.code() + label + ":; }\n",
        item -> {
          Flow flow = inner.on(item);
          return flow == Flow.GOTO && item.heading.equals(label) ? Flow.NEXT : flow;
        });
  }

  /** Labels that jump to each other for a few steps, which mostly makes irreducible cycles. */
  private Statement tangle(Place place) {
    record Node(Statement update, Expression jumps, int target) {}
    String name = "t" + names++;
    int size = 2 + random.nextInt(3);
    List<Node> nodes =
        IntStream.range(0, size)
            .mapToObj(
                at ->
                    new Node(
                        at == 0 ? Statement.block(List.of()) : updates.any(place.counters()),
                        expressions.condition(0, place.counters()),
                        1 + random.nextInt(size - 1)))
            .toList();
    return new Statement(
        IntStream.range(0, size)
            .mapToObj(
                at ->
                    "%1$s_%2$s: %3$sif (%4$s && %1$s++ < 12u) goto %1$s_%5$s;\n"
                        .formatted(
                            name,
                            at,
                            nodes.get(at).update.code(),
                            nodes.get(at).jumps.code(),
                            nodes.get(at).target))
            .collect(joining("", "{ uint " + name + " = seven;\n", "}\n")),
        item -> {
          for (int at = 0, steps = 7; at < size; ) {
            Node node = nodes.get(at);
            var _ = node.update.on(item);
            at = node.jumps.on(item) != 0 && steps++ < 12 ? node.target : at + 1;
          }
          return Flow.NEXT;
        });
  }
}

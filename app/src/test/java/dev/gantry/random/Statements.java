package dev.gantry.random;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Draws random statements that are free of races, and whose barriers every live work-item reaches.
 */
final class Statements {
  /** How a statement ends. */
  enum Flow {
    NEXT,
    BREAK,
    CONTINUE,
    GOTO_END,
    RETURN
  }

  record Statement(String code, Function<Item, Flow> meaning) {
    static Statement simple(String code, Consumer<Item> effect) {
      return new Statement(
          code + "\n",
          item -> {
            effect.accept(item);
            return Flow.NEXT;
          });
    }
  }

  /**
   * Where a statement stands.
   *
   * @param together whether the whole group gets here, so that a barrier may
   * @param mayLeaveLoop whether the innermost loop is free of barriers
   */
  private record Place(int depth, List<String> counters, boolean together, boolean mayLeaveLoop) {
    Place inBranch(boolean uniform) {
      return new Place(depth - 1, counters, together && uniform, mayLeaveLoop);
    }

    Place inLoop(String counter, boolean withBarriers) {
      return new Place(
          depth - 1,
          Stream.concat(counters.stream(), Stream.of(counter)).toList(),
          withBarriers,
          !withBarriers);
    }
  }

  private final Random random;
  private final Expressions expressions;
  private final int items;
  private final int groupSize;
  private int names;

  /** Takes a group size of zero for a kernel that does not use its groups. */
  Statements(Random random, int items, int groupSize) {
    this.random = random;
    this.items = items;
    this.groupSize = groupSize;
    expressions = new Expressions(random, items, groupSize > 0);
  }

  Statement body() {
    return block(new Place(3, List.of(), groupSize > 0, false), 3 + random.nextInt(4));
  }

  private Statement block(Place place, int length) {
    List<Statement> statements = IntStream.range(0, length).mapToObj(_ -> any(place)).toList();
    return new Statement(
        statements.stream().map(Statement::code).collect(joining("", "{\n", "}\n")),
        item -> {
          for (Statement statement : statements) {
            Flow flow = statement.meaning().apply(item);
            if (flow != Flow.NEXT) {
              return flow;
            }
          }
          return Flow.NEXT;
        });
  }

  private Statement block(Place place) {
    return block(place, 1 + random.nextInt(3));
  }

  private Statement any(Place place) {
    return switch (random.nextInt(place.depth() > 0 ? 16 : 9)) {
      case 0, 1, 2 -> assignment(place);
      case 3, 4, 5 -> store(place);
      case 6 -> jump(place);
      case 7, 8 -> place.together() ? exchange(place) : assignment(place);
      case 9, 10 -> branch(place);
      case 11, 12, 13 -> loop(place);
      case 14 -> selection(place);
      default -> tangle(place);
    };
  }

  private Statement assignment(Place place) {
    int variable = random.nextInt(RandomKernel.VARIABLES);
    Expression value =
        random.nextInt(6) == 0
            ? expressions.uniform(place.counters())
            : expressions.any(3, place.counters());
    return random.nextBoolean()
        ? Statement.simple(
            "v" + variable + " = " + value.code() + ";",
            item -> item.variables[variable] = value.on(item))
        : Statement.simple(
            "v" + variable + " += " + value.code() + ";",
            item -> item.variables[variable] += value.on(item));
  }

  private Statement store(Place place) {
    Expression value = expressions.any(2, place.counters());
    Expression index =
        random.nextBoolean()
            ? expressions.uniform(place.counters())
            : expressions.any(1, place.counters());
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

  private Statement jump(Place place) {
    Expression condition = expressions.condition(1, place.counters());
    Flow flow =
        place.mayLeaveLoop() && random.nextInt(5) > 0
            ? (random.nextBoolean() ? Flow.BREAK : Flow.CONTINUE)
            : random.nextBoolean() ? Flow.RETURN : Flow.GOTO_END;
    String keyword = flow == Flow.GOTO_END ? "goto end" : flow.name().toLowerCase(Locale.ROOT);
    return new Statement(
        "if (" + condition.code() + ") " + keyword + ";\n",
        item -> condition.on(item) != 0 ? flow : Flow.NEXT);
  }

  /** Passes values between the work-items of a group through local memory. */
  private Statement exchange(Place place) {
    int variable = random.nextInt(RandomKernel.VARIABLES);
    Expression value = expressions.any(2, place.counters());
    Expression from = expressions.any(1, place.counters()).below(groupSize);
    return Statement.simple(
        "tile[lid] = "
            + value.code()
            + ";\nbarrier(CLK_LOCAL_MEM_FENCE);\nv"
            + variable
            + " += tile["
            + from.code()
            + "];\nbarrier(CLK_LOCAL_MEM_FENCE);",
        item -> {
          item.group.tile()[item.localId] = value.on(item);
          item.group.barrier().arriveAndAwaitAdvance();
          item.variables[variable] += item.group.tile()[from.on(item)];
          item.group.barrier().arriveAndAwaitAdvance();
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
        item -> (condition.on(item) != 0 ? yes : no).meaning().apply(item));
  }

  private Statement loop(Place place) {
    boolean uniform = random.nextBoolean();
    boolean withBarriers = uniform && place.together() && random.nextBoolean();
    String counter = (uniform && (withBarriers || place.together()) ? "u" : "k") + names++;
    String trips = "n" + names++;
    Expression count =
        (uniform ? expressions.uniform(place.counters()) : expressions.any(1, place.counters()))
            .below(6);
    int step = 1 + random.nextInt(2);
    Statement body = block(place.inLoop(counter, withBarriers));
    return new Statement(
        "for (int "
            + counter
            + "_ = 0, "
            + trips
            + " = "
            + count.code()
            + "; "
            + counter
            + "_ < "
            + trips
            + "; "
            + counter
            + "_ += "
            + step
            + ") {\nuint "
            + counter
            + " = "
            + counter
            + "_;\n"
            + body.code()
            + "}\n",
        item -> {
          for (int i = 0, n = count.on(item); i < n; i += step) {
            item.counters.put(counter, i);
            Flow flow = body.meaning().apply(item);
            if (flow != Flow.NEXT && flow != Flow.CONTINUE) {
              return flow == Flow.BREAK ? Flow.NEXT : flow;
            }
          }
          return Flow.NEXT;
        });
  }

  private Statement selection(Place place) {
    Expression selector = expressions.any(1, place.counters()).below(4);
    var inside = new Place(place.depth() - 1, place.counters(), false, false);
    List<Statement> cases = IntStream.range(0, 3).mapToObj(_ -> block(inside, 1)).toList();
    return new Statement(
        "switch ("
            + selector.code()
            + ") {\ncase 0: "
            + cases.get(0).code()
            + "case 1: "
            + cases.get(1).code()
            + "break;\ncase 2: "
            + cases.get(2).code()
            + "}\n",
        item -> {
          int chosen = selector.on(item);
          Flow flow = chosen < 3 ? cases.get(chosen).meaning().apply(item) : Flow.NEXT;
          return chosen == 0 && flow == Flow.NEXT ? cases.get(1).meaning().apply(item) : flow;
        });
  }

  /** A loop with two entries, which is irreducible. */
  private Statement tangle(Place place) {
    int name = names++;
    Expression skipsFirst = expressions.condition(1, place.counters());
    Statement first = assignment(place);
    Statement second = store(place);
    return Statement.simple(
        String.format(
            Locale.ROOT,
            "{ uint t%1$d = seven; if (%2$s) goto middle%1$d;%ntop%1$d: %3$smiddle%1$d: %4$sif (t%1$d++ < 9u) goto top%1$d; }",
            name,
            skipsFirst.code(),
            first.code(),
            second.code()),
        item -> {
          boolean skip = skipsFirst.on(item) != 0;
          for (int round = 0; round < 3; round++) {
            Stream.of(first, second)
                .skip(round == 0 && skip ? 1 : 0)
                .forEach(
                    statement -> {
                      var _ = statement.meaning().apply(item);
                    });
          }
        });
  }
}

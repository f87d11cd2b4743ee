package dev.gantry.random;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/** An OpenCL C statement, with its meaning in Java. */
record Statement(String code, Function<Item, Flow> meaning) {
  /** How a statement ends. */
  enum Flow {
    NEXT,
    BREAK,
    CONTINUE,
    /** By a jump to the item's heading. */
    GOTO,
    RETURN
  }

  static Statement simple(String code, Consumer<Item> effect) {
    return new Statement(
        code + "\n",
        item -> {
          effect.accept(item);
          return Flow.NEXT;
        });
  }

  static Statement block(List<Statement> statements) {
    return new Statement(
        statements.stream().map(Statement::code).collect(joining("", "{\n", "}\n")),
        item -> {
          for (Statement statement : statements) {
            Flow flow = statement.on(item);
            if (flow != Flow.NEXT) {
              return flow;
            }
          }
          return Flow.NEXT;
        });
  }

  Flow on(Item item) {
    return meaning.apply(item);
  }
}

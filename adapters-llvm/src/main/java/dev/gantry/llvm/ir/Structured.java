package dev.gantry.llvm.ir;

import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** Builds conditionals and loops at the end of a builder's block, and leaves it after them. */
public final class Structured {
  private Structured() {}

  public static void when(Builder builder, Value condition, Runnable body) {
    either(builder, condition, body, () -> {});
  }

  public static void either(
      Builder builder, Value condition, Runnable whenTrue, Runnable whenFalse) {
    Block yes = builder.newBlock("then");
    Block no = builder.newBlock("else");
    Block done = builder.newBlock("endif");
    builder.branch(condition, yes, no);
    builder.atEnd(yes);
    whenTrue.run();
    builder.jump(done);
    builder.atEnd(no);
    whenFalse.run();
    builder.jump(done);
    builder.atEnd(done);
  }

  /** Computes one of two values of a type, and only the one that the condition picks. */
  public static Value choose(
      Builder builder,
      Value condition,
      Type type,
      Supplier<Value> whenTrue,
      Supplier<Value> whenFalse) {
    Instruction result = builder.variable(type);
    either(
        builder,
        condition,
        () -> builder.store(whenTrue.get(), result),
        () -> builder.store(whenFalse.get(), result));
    return builder.load(result);
  }

  /** Does the same, and lays out the code for a condition that nearly always holds. */
  public static Value chooseLikely(
      Builder builder,
      Value condition,
      Type type,
      Supplier<Value> whenTrue,
      Supplier<Value> whenFalse) {
    Block start = builder.block();
    Value result = choose(builder, condition, type, whenTrue, whenFalse);
    start.terminator().expect(true);
    return result;
  }

  /** Runs the body for {@code 0, step, 2 * step, …} below a count, which must be positive. */
  public static void count(Builder builder, Value count, long step, Consumer<Value> body) {
    repeat(
        builder,
        count.type().zero(),
        index -> {
          body.accept(index);
          return builder.add(index, step);
        },
        next -> builder.compare(Comparison.UNSIGNED_LESS, next, count));
  }

  /**
   * Runs the body on a state, and again on the state that it returns for as long as that passes.
   */
  public static void repeat(
      Builder builder, Value initial, UnaryOperator<Value> body, UnaryOperator<Value> continues) {
    Block before = builder.block();
    Block header = builder.newBlock("loop");
    builder.jump(header);
    Instruction state = builder.atEnd(header).phi(initial.type());
    state.addIncoming(initial, before);
    Value next = body.apply(state);
    Value again = continues.apply(next);
    state.addIncoming(next, builder.block());
    Block done = builder.newBlock("endloop");
    builder.branch(again, header, done);
    builder.atEnd(done);
  }
}

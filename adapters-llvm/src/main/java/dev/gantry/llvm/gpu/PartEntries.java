package dev.gantry.llvm.gpu;

import dev.gantry.domain.binary.PtxAbi;
import dev.gantry.llvm.ir.Attribute;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Structured;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The part entry points of {@link PtxAbi}. The work-item functions ask for each fact of the range
 * by a call, which is answered once they have been inlined into one kind of entry point.
 */
final class PartEntries {
  private static final String QUESTION = "gantry_range_word";
  private static final String GUARD = "gantry_is_in_range";
  private static final long MAX_PARAMETER_BYTES = 4096;

  private final IrModule module;
  private final Builder builder;
  private final List<IrFunction> entries = new ArrayList<>();

  /** Must come before the primitives are linked, of which it needs one. */
  PartEntries(Builder builder) {
    this.builder = builder;
    module = builder.module();
    guard();
  }

  /** Returns the parameters of a part entry point, if there is room for its last. */
  Optional<List<Type>> parametersAfter(List<Type> own) {
    Type words = builder.context().integer(Long.SIZE).array(PtxAbi.WORDS);
    List<Type> all = Stream.concat(own.stream(), Stream.of(words)).toList();
    return Optional.of(all)
        .filter(
            _ -> module.layout().size(Type.struct(builder.context(), all)) <= MAX_PARAMETER_BYTES);
  }

  /** Completes an entry point, given the code that calls its kernel. */
  void define(IrFunction entry, boolean observesGroups, Runnable callKernel) {
    entries.add(entry);
    if (observesGroups) {
      callKernel.run();
    } else {
      Value inside = builder.call(guard(), List.of());
      Structured.when(builder, builder.compare(Comparison.NOT_EQUAL, inside, 0), callKernel);
    }
  }

  /** Overrides {@code noinline} on the functions that need to know their entry point. */
  void inlineAskers() {
    for (IrFunction asker : callersOf(module.function(QUESTION).stream())) {
      if (!asker.isDeclaration() && !asker.isKernel()) {
        asker.remove(Attribute.OPTIMIZE_NONE);
        asker.requestInlining();
      }
    }
  }

  /**
   * Answers each question. An entry point is dropped if a callee of its might get a wrong answer.
   */
  void answer() {
    Set<IrFunction> unsure =
        callersOf(module.functions().stream().filter(this::mayAskOutsideAnEntry));
    for (IrFunction entry : List.copyOf(entries)) {
      if (unsure.contains(entry)) {
        entries.remove(entry);
        entry.erase();
      }
    }
    for (Instruction question :
        module.function(QUESTION).map(IrFunction::calls).orElse(List.of())) {
      IrFunction asker = question.block().function();
      builder.before(question);
      question.replaceWith(
          entries.contains(asker)
              ? wordOf(asker.parameters().getLast(), question.operand(0))
              : question.operand(1));
    }
    module.runPasses("globaldce");
  }

  private boolean mayAskOutsideAnEntry(IrFunction function) {
    if (function.isDeclaration()) {
      return !function.isIntrinsic()
          && !function.name().equals(QUESTION)
          && !PtxAbi.isSystemCall(function.name());
    }
    return function.instructions(Opcode.CALL).stream()
        .anyMatch(
            call ->
                call.callee()
                    .map(callee -> callee.name().equals(QUESTION) && !entries.contains(function))
                    .orElse(true));
  }

  private Value wordOf(Value words, Value position) {
    OptionalLong known = position.asLong();
    if (known.isPresent() && known.getAsLong() < PtxAbi.WORDS) {
      return builder.member(words, (int) known.getAsLong());
    }
    Value word = builder.member(words, 0);
    for (int i = 1; i < PtxAbi.WORDS; i++) {
      word =
          builder.select(
              builder.compare(Comparison.EQUAL, position, i), builder.member(words, i), word);
    }
    return word;
  }

  private IrFunction guard() {
    return module.declare(GUARD, builder.context().integer(Integer.SIZE).function(List.of()));
  }

  /** Returns some functions, and all that call them, directly or not. */
  private static Set<IrFunction> callersOf(Stream<IrFunction> functions) {
    Deque<IrFunction> pending = new ArrayDeque<>(functions.toList());
    Set<IrFunction> found = new HashSet<>();
    while (!pending.isEmpty()) {
      IrFunction next = pending.remove();
      if (found.add(next)) {
        next.calls().forEach(call -> pending.add(call.block().function()));
      }
    }
    return found;
  }
}

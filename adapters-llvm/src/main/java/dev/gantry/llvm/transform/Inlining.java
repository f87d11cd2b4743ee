package dev.gantry.llvm.transform;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.ErrorCode;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Attribute;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Symbol;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes one kernel the only function of its module, apart from the library's outlined paths. */
public final class Inlining {
  /** The most instructions that a kernel may have once its calls are inlined. */
  private static final long MAX_SIZE = 2_000_000;

  private Inlining() {}

  public static void isolate(IrModule module, IrFunction kernel) {
    for (Symbol symbol : module.symbols()) {
      if (!symbol.isDeclaration() && !symbol.name().startsWith("llvm.")) {
        symbol.setLinkage(
            symbol.equals(kernel) ? Symbol.Linkage.EXTERNAL : Symbol.Linkage.INTERNAL);
      }
    }
    module.runPasses("globaldce");
    if (inlinedSize(kernel, new HashMap<>(), new LinkedHashSet<>()) > MAX_SIZE) {
      throw ErrorCode.UNSUPPORTED.error(
          "kernel '"
              + kernel.name()
              + "' has over "
              + MAX_SIZE
              + " instructions once its calls are inlined");
    }
    for (IrFunction function : module.functions()) {
      if (!function.isIntrinsic()) {
        prepare(function, kernel);
      }
    }
    module.runPasses("function(mem2reg),always-inline,globaldce,function(mem2reg,simplifycfg)");
    for (Instruction instruction : kernel.instructions()) {
      boolean indirect = instruction.opcode() == Opcode.CALL && instruction.callee().isEmpty();
      if (indirect || instruction.opcode() == Opcode.OTHER) {
        throw ErrorCode.UNSUPPORTED.error(
            instruction.location().prefix()
                + "kernel '"
                + kernel.name()
                + "' uses inline assembly, an indirect call or exceptions, which are not supported:"
                + " "
                + instruction);
      }
    }
  }

  /**
   * Inlines the library's shared helpers, once the optimiser has had its chance to merge equal
   * calls.
   */
  public static void inlineShared(IrModule module) {
    List<IrFunction> shared = module.functions().stream().filter(BuiltinLibrary::isShared).toList();
    if (!shared.isEmpty()) {
      shared.forEach(IrFunction::requestInlining);
      module.runPasses("always-inline,globaldce");
    }
  }

  /** Inlines the functions that use some symbols into their callers, and those into theirs. */
  public static void inlineUsers(IrModule module, Collection<? extends Symbol> symbols) {
    Set<IrFunction> users = IrFunction.usersOf(symbols);
    for (IrFunction function : users) {
      function.remove(Attribute.OPTIMIZE_NONE);
      function.runPasses("mem2reg");
      if (!function.calls().isEmpty()) {
        forgetRestrict(function);
        function.requestInlining();
      }
    }
    if (!users.isEmpty()) {
      module.runPasses("always-inline");
    }
  }

  /**
   * Inlines into some kernels all that they call, apart from some, and what the library outlines.
   */
  public static void inlineCallees(
      IrModule module, Collection<IrFunction> kernels, Predicate<IrFunction> kept) {
    Set<IrFunction> seen = new HashSet<>();
    Deque<IrFunction> pending = new ArrayDeque<>(kernels);
    while (!pending.isEmpty()) {
      for (Instruction call : pending.remove().instructions(Opcode.CALL)) {
        call.callee()
            .filter(callee -> isInlined(callee) && !kept.test(callee) && seen.add(callee))
            .ifPresent(pending::add);
      }
    }
    for (IrFunction callee : seen) {
      callee.remove(Attribute.OPTIMIZE_NONE);
      forgetRestrict(callee);
      callee.requestInlining();
    }
    module.runPasses("always-inline");
  }

  private static boolean isInlined(IrFunction function) {
    return !function.isDeclaration()
        && !BuiltinLibrary.isOutlined(function)
        && !BuiltinLibrary.isShared(function);
  }

  /** restrict is a promise about one work-item, but LLVM would rely on it across barriers. */
  private static void forgetRestrict(IrFunction function) {
    IntStream.range(0, function.parameters().size())
        .forEach(position -> function.removeFromParameter(position, Attribute.NO_ALIAS));
  }

  private static void prepare(IrFunction function, IrFunction kernel) {
    function.dropPortableConvention();
    function.remove(Attribute.OPTIMIZE_NONE);
    List.of("target-cpu", "target-features", "tune-cpu").forEach(function::unset);
    forgetRestrict(function);
    if (!function.equals(kernel) && isInlined(function)) {
      function.requestInlining();
    }
  }

  private static long inlinedSize(
      IrFunction function, Map<IrFunction, Long> sizes, SequencedSet<IrFunction> callers) {
    Long known = sizes.get(function);
    if (known != null) {
      return known;
    }
    if (!callers.add(function)) {
      throw ErrorCode.UNSUPPORTED.error(
          function.location().prefix()
              + "recursion is not supported in a kernel: "
              + Stream.concat(callers.stream(), Stream.of(function))
                  .map(caller -> PortableIr.sourceName(caller.name()))
                  .collect(joining(" -> ")));
    }
    long size = 0;
    for (Instruction instruction : function.instructions()) {
      size =
          Math.min(
              size
                  + 1
                  + instruction
                      .callee()
                      .map(callee -> inlinedSize(callee, sizes, callers))
                      .orElse(0L),
              MAX_SIZE + 1);
    }
    callers.removeLast();
    sizes.put(function, size);
    return size;
  }
}

package dev.gantry.llvm.gpu;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.llvm.builtins.Primitive;
import dev.gantry.llvm.ir.Attribute;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * Tells an entry point which of its buffers nothing else reaches. Those that it only reads then go
 * through the GPU's read-only cache.
 *
 * <p>LLVM takes {@code restrict} to mean that not even a barrier changes the memory, although other
 * work-items write it through the same pointer. So where there are barriers, the promise is kept
 * only for buffers that are never written.
 */
final class Restrictions {
  private final IrModule module;
  private final Map<IrFunction, List<Integer>> withdrawn = new HashMap<>();
  private final List<IrFunction> doubtful = new ArrayList<>();

  /** Must come before the primitives are linked and anything is inlined. */
  Restrictions(IrModule module) {
    this.module = module;
    for (IrFunction function : Primitive.usersIn(module, Primitive::observesGroups)) {
      List<Integer> restricted = restrictedIn(function);
      restricted.forEach(position -> function.removeFromParameter(position, Attribute.NO_ALIAS));
      withdrawn.put(function, restricted);
    }
  }

  void passOn(IrFunction body, KernelSignature kernel, IrFunction entry) {
    List<Integer> restricted = withdrawn.getOrDefault(body, restrictedIn(body));
    for (Parameter parameter : kernel.parameters()) {
      if (parameter.kind() == Parameter.Kind.CONSTANT_BUFFER
          || (parameter.isBuffer() && restricted.contains(parameter.position()))) {
        entry.addToParameter(parameter.position(), Attribute.NO_ALIAS);
      }
    }
    if (withdrawn.containsKey(body) && !restricted.isEmpty()) {
      doubtful.add(entry);
    }
  }

  /** Takes the module once its kernels are inlined into their entry points. */
  void keepForReading() {
    if (!doubtful.isEmpty()) {
      module.runPasses("function(sroa),cgscc(function-attrs)");
    }
    for (IrFunction entry : doubtful) {
      restrictedIn(entry).stream()
          .filter(position -> !entry.hasOnParameter(position, Attribute.READ_ONLY))
          .forEach(position -> entry.removeFromParameter(position, Attribute.NO_ALIAS));
    }
  }

  private static List<Integer> restrictedIn(IrFunction function) {
    return IntStream.range(0, function.parameters().size())
        .filter(position -> function.hasOnParameter(position, Attribute.NO_ALIAS))
        .boxed()
        .toList();
  }
}

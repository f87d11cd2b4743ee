package dev.gantry.llvm.group;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Target;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import java.util.regex.Pattern;

/**
 * Gives a program that has its builtins the target's form of those by which work-items cooperate.
 */
public final class GroupFunctions {
  private static final Pattern OWN = Pattern.compile("_Z\\d+gantry_(warp|group|scratch)_.*");
  private static final String WARP = "gantry_warp_";

  private GroupFunctions() {}

  public static void link(IrModule module, Target target) {
    boolean used =
        module.functions().stream().anyMatch(function -> OWN.matcher(function.name()).matches());
    if (used && target.family() == Target.Family.SPIRV) {
      throw ErrorCode.UNSUPPORTED.error(
          "CUDA's warp functions, and __syncthreads_count and its kin, are not supported on "
              + target);
    }
    if (!BuiltinLibrary.isLinkedFor(target)
        || (!used && module.functions().stream().noneMatch(PortableIr::isCudaKernel))) {
      return;
    }
    bindWarps(module, target.isGpu() ? target.architecture().replace("64", "") : "emulated");
    BuiltinLibrary.linkInto(module, target.pointerBits());
    if (!target.isGpu()) {
      new EmulatedWarps(module, target).lower();
      BuiltinLibrary.linkInto(module, target.pointerBits());
    }
    Scratch.allocate(module, target);
  }

  /** Each {@code gantry_warp_} function has a version for each kind of warp, named after it. */
  private static void bindWarps(IrModule module, String kind) {
    for (IrFunction function : module.functions()) {
      String name = PortableIr.sourceName(function.name());
      if (function.isDeclaration() && name.startsWith(WARP)) {
        String bound = "gantry_" + kind + "_" + name.substring(WARP.length());
        function.rename(function.name().replace(name.length() + name, bound.length() + bound));
      }
    }
  }
}

package dev.gantry.llvm.group;

import dev.gantry.domain.Target;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.llvm.abi.LaunchFacts;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.ir.Type;
import java.util.Locale;
import java.util.stream.LongStream;

/** The local arrays through which the library's functions exchange values; see {@code groups.h}. */
enum Scratch {
  /** Banks of a word for each lane, each with a warp's room to spare at both ends. */
  LANES(Integer.SIZE),
  NARROW(Integer.SIZE),
  WIDE(Long.SIZE),
  COUNT(Integer.SIZE),
  ROUNDS(Integer.SIZE),
  /** The number of a call that a lane came late to, and then two masks for each warp. */
  ABSENCES(Integer.SIZE);

  private static final int WARP = 32;

  private final int bits;

  Scratch(int bits) {
    this.bits = bits;
  }

  /** Returns where each bank starts. */
  static LongStream banksOfLanes(Target target) {
    return LongStream.range(0, banks(target)).map(bank -> bank * wordsInBank(target));
  }

  /** Replaces the calls that ask for each array by its address. */
  static void allocate(IrModule module, Target target) {
    for (Scratch scratch : values()) {
      String name = "gantry_scratch_" + scratch.name().toLowerCase(Locale.ROOT);
      module
          .function(PortableIr.symbolOf(name, "v"))
          .ifPresent(getter -> scratch.replace(getter, name, target, module));
    }
  }

  private static long workItems(Target target) {
    return target.family() == Target.Family.CPU
        ? LaunchFacts.MAX_GROUP_SIZE
        : ShaderAbi.MAX_GROUP_SIZE;
  }

  /** A shader has too little local memory for a second bank. */
  private static int banks(Target target) {
    return target.family() == Target.Family.CPU ? 2 : 1;
  }

  private static long wordsInBank(Target target) {
    return workItems(target) + 2 * WARP;
  }

  private long length(Target target) {
    return switch (this) {
      case LANES -> banks(target) * wordsInBank(target);
      case NARROW, WIDE -> workItems(target);
      case COUNT -> 1;
      case ROUNDS -> 2;
      case ABSENCES -> 1 + 2 * workItems(target) / WARP;
    };
  }

  private void replace(IrFunction getter, String name, Target target, IrModule module) {
    Type type = module.context().integer(bits).array(length(target));
    GlobalVariable array = module.addVariable(name, type.poison(), PortableIr.LOCAL_SPACE);
    array.setLinkage(Symbol.Linkage.INTERNAL);
    array.setAlignment(bits / Byte.SIZE);
    getter.calls().forEach(call -> call.replaceWith(array));
    getter.erase();
  }
}

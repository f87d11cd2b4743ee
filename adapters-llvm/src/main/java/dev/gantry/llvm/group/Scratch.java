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

/** The local arrays through which the library's functions exchange values; see {@code groups.h}. */
enum Scratch {
  /** A word for each lane, with a warp's room to spare at both ends. */
  LANES(Integer.SIZE, 1, 64),
  NARROW(Integer.SIZE, 1, 0),
  WIDE(Long.SIZE, 1, 0),
  COUNT(Integer.SIZE, 0, 1),
  ROUNDS(Integer.SIZE, 0, 2);

  private final int bits;
  private final int perWorkItem;
  private final int more;

  Scratch(int bits, int perWorkItem, int more) {
    this.bits = bits;
    this.perWorkItem = perWorkItem;
    this.more = more;
  }

  /** Replaces the calls that ask for each array by its address. */
  static void allocate(IrModule module, Target target) {
    long items =
        target.family() == Target.Family.CPU
            ? LaunchFacts.MAX_GROUP_SIZE
            : ShaderAbi.MAX_GROUP_SIZE;
    for (Scratch scratch : values()) {
      String name = "gantry_scratch_" + scratch.name().toLowerCase(Locale.ROOT);
      module
          .function(PortableIr.symbolOf(name, "v"))
          .ifPresent(getter -> scratch.replace(getter, name, items, module));
    }
  }

  private void replace(IrFunction getter, String name, long items, IrModule module) {
    Type type = module.context().integer(bits).array(perWorkItem * items + more);
    GlobalVariable array = module.addVariable(name, type.poison(), PortableIr.LOCAL_SPACE);
    array.setLinkage(Symbol.Linkage.INTERNAL);
    array.setAlignment(bits / Byte.SIZE);
    getter.calls().forEach(call -> call.replaceWith(array));
    getter.erase();
  }
}

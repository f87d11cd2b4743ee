package dev.gantry.llvm.cuda;

import dev.gantry.domain.Bytes;
import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.supply.PrintCall;
import java.util.Optional;

/** Moves what {@code __launch_bounds__} says from clang's list of annotations to the kernels. */
final class LaunchBounds {
  private static final int NAME = 1;
  private static final int ARGUMENTS = 4;

  private LaunchBounds() {}

  static void record(IrModule module) {
    for (GlobalVariable list : module.variables()) {
      if (list.name().equals("llvm.global.annotations")) {
        list.initializer().operands().forEach(annotation -> record(annotation, module));
        list.erase();
      }
    }
    module.runPasses("globaldce");
  }

  private static void record(Value annotation, IrModule module) {
    if (PrintCall.knownText(annotation.operand(NAME), module)
            .equals(Optional.of(Bytes.utf8("launch_bounds")))
        && Address.of(annotation.operand(0), module.layout()).root() instanceof IrFunction kernel
        && annotation.operand(ARGUMENTS) instanceof GlobalVariable numbers) {
      kernel.setMetadata(
          PortableIr.LAUNCH_BOUNDS,
          numbers.initializer().operands().stream()
              .map(number -> String.valueOf(number.asLong().orElse(0)))
              .toList());
    }
  }
}

package dev.gantry.llvm.cuda;

import dev.gantry.domain.Bytes;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.supply.PrintCall;
import java.util.List;

/** Makes each failure of an {@code assert} a trap that says which one it was. */
final class Assertions {
  private Assertions() {}

  static void lower(IrModule module) {
    Builder builder = module.builder();
    for (Instruction failure :
        module.function("__gantry_assertion_failed").map(IrFunction::calls).orElse(List.of())) {
      String condition =
          PrintCall.knownText(failure.operand(0), module).map(Bytes::text).orElse("");
      PortableIr.trap(builder.before(failure), "the assertion '" + condition + "' failed");
      failure.erase();
    }
    module.runPasses("globaldce");
  }
}

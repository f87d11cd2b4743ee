package dev.gantry.llvm.check;

import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Modifiers;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.ir.Value;
import java.util.HashMap;
import java.util.Map;

/** The constant strings with which compiled code describes its failures. */
public final class Texts {
  private static final String NAME = "gantry.text";

  private final IrModule module;
  private final Map<String, Value> addresses = new HashMap<>();

  public Texts(IrModule module) {
    this.module = module;
  }

  public static String contentOf(GlobalVariable text) {
    return Modifiers.textOf(text.operand(0));
  }

  public static boolean isText(GlobalVariable variable) {
    return variable.name().startsWith(NAME);
  }

  public Value address(String text) {
    return addresses.computeIfAbsent(
        text,
        _ -> {
          GlobalVariable variable = module.addVariable(NAME, module.context().string(text));
          variable.makeReadOnly();
          variable.setLinkage(Symbol.Linkage.INTERNAL);
          return variable;
        });
  }
}

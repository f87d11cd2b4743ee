package dev.gantry.llvm.transform;

import dev.gantry.llvm.analysis.Use;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;

/**
 * Loads a small vector, such as a pixel, as one integer, and takes its components out with shifts.
 * They then stay in 32-bit lanes, where LLVM would pack them into bytes and widen them again.
 */
public final class PackedLoads {
  private PackedLoads() {}

  public static void run(IrFunction function, Builder builder) {
    for (Instruction load : function.instructions(Opcode.LOAD)) {
      Type type = load.type();
      if (load.isPlainAccess()
          && type.isVector()
          && type.element().isInteger()
          && type.element().bits() >= Byte.SIZE
          && type.length() * type.element().bits() == Integer.SIZE
          && load.users().stream()
              .allMatch(
                  user ->
                      user.opcode() == Opcode.EXTRACT_ELEMENT
                          && user.operand(1).asLong().isPresent())) {
        replace(load, builder);
      }
    }
    function.runPasses("dce");
  }

  private static void replace(Instruction load, Builder builder) {
    int bits = load.type().element().bits();
    Instruction word =
        builder.before(load).load(builder.context().integer(Integer.SIZE), load.address());
    for (Use extraction : Use.allOf(load)) {
      Instruction component = extraction.user();
      Value shifted =
          builder
              .before(component)
              .binary(Opcode.LSHR, word, component.operand(1).asLong().orElseThrow() * bits);
      Value field = builder.binary(Opcode.AND, shifted, (1L << bits) - 1);
      for (Use use : Use.allOf(component)) {
        Instruction user = use.user();
        switch (user.opcode()) {
          case ZEXT -> user.replaceUsesWith(builder.resize(field, user.type().bits(), false));
          case UI_TO_FP -> user.replaceUsesWith(builder.cast(Opcode.SI_TO_FP, field, user.type()));
          default -> use.set(builder.resize(shifted, bits, false));
        }
      }
    }
  }
}

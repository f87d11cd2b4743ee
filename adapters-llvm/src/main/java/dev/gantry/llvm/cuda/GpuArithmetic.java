package dev.gantry.llvm.cuda;

import dev.gantry.domain.Target;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.List;

/**
 * Gives two operations that C++ leaves undefined the results that NVIDIA's GPUs give, which kernels
 * rely on: a shift by the whole width or more, and a conversion to an integer that is too small.
 */
final class GpuArithmetic {
  private GpuArithmetic() {}

  static void define(IrModule module, Target target) {
    Builder builder = module.builder();
    for (IrFunction function : module.functions()) {
      for (Instruction instruction : function.instructions()) {
        switch (instruction.opcode()) {
          case SHL, LSHR, ASHR -> clampShift(instruction, builder);
          case FP_TO_SI, FP_TO_UI -> {
            if (!target.isGpu()) {
              saturate(instruction, builder);
            }
          }
          default -> {}
        }
      }
    }
  }

  private static void clampShift(Instruction shift, Builder builder) {
    Value value = shift.operand(0);
    Value distance = shift.operand(1);
    if (distance.isConstant() || !value.type().isInteger()) {
      return;
    }
    int bits = value.type().bits();
    builder.before(shift);
    shift.replaceWith(
        builder.select(
            builder.compare(Comparison.UNSIGNED_LESS, distance, bits),
            builder.binary(shift.opcode(), value, distance),
            shift.opcode() == Opcode.ASHR
                ? builder.binary(Opcode.ASHR, value, bits - 1L)
                : value.type().zero()));
  }

  private static void saturate(Instruction conversion, Builder builder) {
    Value real = conversion.operand(0);
    Type type = conversion.type();
    long from = builder.module().layout().size(real.type());
    if (!type.isInteger() || type.bits() < Integer.SIZE || from < Float.BYTES) {
      return;
    }
    String name =
        "convert_"
            + (conversion.opcode() == Opcode.FP_TO_UI ? "u" : "")
            + (type.bits() == Long.SIZE ? "long" : "int")
            + "_sat";
    IrFunction builtin =
        builder
            .module()
            .declare(
                PortableIr.symbolOf(name, from == Float.BYTES ? "f" : "d"),
                type.function(List.of(real.type())));
    builtin.adoptPortableConvention();
    conversion.replaceWith(builder.before(conversion).call(builtin, List.of(real)));
  }
}

package dev.gantry.metal;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.domain.shader.Spirv;

/** Readies SPIR-V for SPIRV-Cross, or refuses what Metal cannot do. */
final class SpirvInput {
  private static final int DECORATE = 71;
  private static final int NO_CONTRACTION = 42;
  private static final int KERNEL_CAPABILITY = 6;
  private static final int LONG_ATOMICS_CAPABILITY = 12;

  private SpirvInput() {}

  /**
   * Drops the marks that forbid contraction, which a pragma does for the whole file. SPIRV-Cross
   * would make each marked operation an unoptimised call, which loses the sign of a zero product.
   */
  static Bytes prepare(Image image) {
    Spirv module = Spirv.read(image);
    if (module.instructions().contains(Spirv.Op.of(Spirv.CAPABILITY, KERNEL_CAPABILITY))) {
      throw ErrorCode.UNSUPPORTED.error(
          image.name() + " is SPIR-V for OpenCL; build its source for the target metal");
    }
    if (module.instructions().contains(Spirv.Op.of(Spirv.CAPABILITY, LONG_ATOMICS_CAPABILITY))) {
      throw lacking(image, "64-bit atomics");
    }
    if (module.all(Spirv.TYPE_FLOAT).stream().anyMatch(type -> hasSecond(type, Double.SIZE))) {
      throw lacking(image, ShaderAbi.Feature.DOUBLES.description());
    }
    module.instructions().removeIf(op -> op.code() == DECORATE && hasSecond(op, NO_CONTRACTION));
    return module.toBytes();
  }

  private static boolean hasSecond(Spirv.Op op, int operand) {
    return op.operands().size() > 1 && op.operand(1) == operand;
  }

  private static GantryException lacking(Image image, String feature) {
    return ErrorCode.UNSUPPORTED.error(
        image.name() + " uses " + feature + ", which Metal does not have");
  }
}

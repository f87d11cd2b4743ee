package dev.gantry.metal;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.binary.Damage;
import dev.gantry.domain.shader.ShaderAbi;
import java.nio.ByteBuffer;

/** Readies SPIR-V for SPIRV-Cross, or refuses what Metal cannot do. */
final class SpirvInput {
  private static final int HEADER_BYTES = 20;
  private static final int CAPABILITY = 17;
  private static final int FLOAT_TYPE = 22;
  private static final int DECORATE = 71;
  private static final int NO_CONTRACTION = 42;
  private static final int KERNEL_CAPABILITY = 6;
  private static final int LONG_ATOMICS_CAPABILITY = 12;

  private SpirvInput() {}

  /**
   * Drops the marks that forbid contraction, which a pragma does for the whole file. SPIRV-Cross
   * would make each marked operation an unoptimised call, which loses the sign of a zero product.
   */
  static Bytes prepare(Image spirv) {
    return Damage.guard(
        spirv.name(),
        "SPIR-V module",
        () -> {
          ByteBuffer module = spirv.content().buffer();
          ByteBuffer kept = ByteBuffer.allocate(module.limit()).put(module.slice(0, HEADER_BYTES));
          int at = HEADER_BYTES;
          while (at < module.limit()) {
            ByteBuffer instruction =
                module
                    .slice(at, module.getChar(at + Short.BYTES) * Integer.BYTES)
                    .order(module.order());
            at += instruction.limit();
            if (isKept(instruction, spirv.name())) {
              kept.put(instruction);
            }
          }
          return Bytes.copyOf(kept.array()).slice(0, kept.position());
        });
  }

  private static boolean isKept(ByteBuffer instruction, String file) {
    int opcode = instruction.getChar(0);
    if (opcode == CAPABILITY && instruction.getInt(4) == KERNEL_CAPABILITY) {
      throw ErrorCode.UNSUPPORTED.error(
          file + " is SPIR-V for OpenCL; build its source for the target metal");
    }
    if (opcode == CAPABILITY && instruction.getInt(4) == LONG_ATOMICS_CAPABILITY) {
      throw lacking(file, ShaderAbi.Feature.GLOBAL_LONG_ATOMICS);
    }
    if (opcode == FLOAT_TYPE && instruction.getInt(8) == Double.SIZE) {
      throw lacking(file, ShaderAbi.Feature.DOUBLES);
    }
    return opcode != DECORATE || instruction.getInt(8) != NO_CONTRACTION;
  }

  private static GantryException lacking(String file, ShaderAbi.Feature feature) {
    return ErrorCode.UNSUPPORTED.error(
        file + " uses " + feature.description() + ", which Metal does not have");
  }
}

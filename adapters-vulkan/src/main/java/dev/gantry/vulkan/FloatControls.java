package dev.gantry.vulkan;

import static org.lwjgl.util.spvc.Spv.SpvCapabilityDenormPreserve;
import static org.lwjgl.util.spvc.Spv.SpvCapabilitySignedZeroInfNanPreserve;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeDenormPreserve;
import static org.lwjgl.util.spvc.Spv.SpvExecutionModeSignedZeroInfNanPreserve;
import static org.lwjgl.vulkan.VK12.VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;

import dev.gantry.domain.shader.Spirv;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Properties;

/** Asks a driver to keep signed zeros, infinities, NaN and subnormal numbers, as far as it can. */
final class FloatControls {
  private FloatControls() {}

  static void addTo(Spirv code, VkPhysicalDeviceVulkan12Properties device) {
    // Some devices treat the subnormals of all widths alike, and then cannot be asked for one.
    boolean separate =
        device.denormBehaviorIndependence() == VK_SHADER_FLOAT_CONTROLS_INDEPENDENCE_ALL;
    for (Spirv.Op type : code.all(Spirv.TYPE_FLOAT)) {
      int bits = type.operand(1);
      boolean single = bits == Float.SIZE;
      if (single
          ? device.shaderSignedZeroInfNanPreserveFloat32()
          : device.shaderSignedZeroInfNanPreserveFloat64()) {
        add(
            code,
            SpvCapabilitySignedZeroInfNanPreserve,
            SpvExecutionModeSignedZeroInfNanPreserve,
            bits);
      }
      if (separate
          && (single
              ? device.shaderDenormPreserveFloat32()
              : device.shaderDenormPreserveFloat64())) {
        add(code, SpvCapabilityDenormPreserve, SpvExecutionModeDenormPreserve, bits);
      }
    }
  }

  private static void add(Spirv code, int capability, int mode, int bits) {
    code.insertBefore(_ -> true, Spirv.Op.of(Spirv.CAPABILITY, capability));
    int entry = code.all(Spirv.ENTRY_POINT).getFirst().operand(1);
    code.insertBefore(
        op -> op.code() == Spirv.EXECUTION_MODE,
        Spirv.Op.of(Spirv.EXECUTION_MODE, entry, mode, bits));
  }
}

package dev.gantry.vulkan;

import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.util.shaderc.SPV.SPV_ENV_VULKAN_1_2;
import static org.lwjgl.util.shaderc.SPV.SPV_ENV_VULKAN_1_3;
import static org.lwjgl.util.shaderc.SPV.nspvDiagnosticDestroy;
import static org.lwjgl.util.shaderc.SPV.nspvValidateWithOptions;
import static org.lwjgl.util.shaderc.SPV.spvContextCreate;
import static org.lwjgl.util.shaderc.SPV.spvContextDestroy;
import static org.lwjgl.util.shaderc.SPV.spvValidatorOptionsCreate;
import static org.lwjgl.util.shaderc.SPV.spvValidatorOptionsDestroy;
import static org.lwjgl.util.shaderc.SPV.spvValidatorOptionsSetScalarBlockLayout;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityFloat16;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityFloat64;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityInt16;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityInt64Atomics;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityInt8;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityKernel;
import static org.lwjgl.util.spvc.Spv.SpvCapabilityVulkanMemoryModel;
import static org.lwjgl.vulkan.VK13.VK_API_VERSION_1_3;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.binary.Damage;
import dev.gantry.domain.shader.Spirv;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.util.shaderc.SPVDiagnostic;
import org.lwjgl.vulkan.VkPhysicalDeviceFeatures;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Features;

/** Refuses SPIR-V that is not valid for Vulkan, or that needs what a device does not offer. */
final class Requirements {
  /** The extensions that Vulkan 1.2 has made its own, and those that change no behaviour. */
  private static final Pattern CORE_EXTENSION =
      Pattern.compile(
          "SPV_(KHR_(8bit_storage|16bit_storage|storage_buffer_storage_class|variable_pointers|float_controls|vulkan_memory_model|physical_storage_buffer|device_group)|EXT_(descriptor_indexing|physical_storage_buffer))");

  private static final Pattern CORE_EXTENSION_1_3 =
      Pattern.compile(
          "SPV_(KHR_(non_semantic_info|integer_dot_product)|GOOGLE_(decorate_string|hlsl_functionality1|user_type))");

  private Requirements() {}

  static void check(String name, Spirv code, PhysicalDevice device) {
    boolean newer = device.hasVersion(VK_API_VERSION_1_3);
    Damage.guard(
            name,
            "SPIR-V module",
            () ->
                Stream.of(
                        Stream.of("SPIR-V 1." + code.minorVersion())
                            .filter(_ -> code.minorVersion() > (newer ? 6 : 5)),
                        code.all(Spirv.CAPABILITY).stream()
                            .flatMap(capability -> lacking(capability.operand(0), device).stream()),
                        code.all(Spirv.EXTENSION).stream()
                            .map(extension -> extension.text(0))
                            .filter(
                                extension ->
                                    !CORE_EXTENSION.matcher(extension).matches()
                                        && !(newer
                                            && CORE_EXTENSION_1_3.matcher(extension).matches())))
                    .flatMap(some -> some)
                    .findFirst())
        .ifPresent(
            what -> {
              throw ErrorCode.UNSUPPORTED.error(
                  name + " needs " + what + ", which is not available on " + device.name());
            });
  }

  static void validate(Image image, PhysicalDevice device) {
    validate(
        image,
        device.hasVersion(VK_API_VERSION_1_3) ? SPV_ENV_VULKAN_1_3 : SPV_ENV_VULKAN_1_2,
        device.features12().scalarBlockLayout());
  }

  /** Refuses only what no device could take. */
  static void validateForAnyDevice(Image image) {
    validate(image, SPV_ENV_VULKAN_1_3, /* scalarLayout= */ true);
  }

  /** Runs the validator of SPIRV-Tools, which comes with shaderc. */
  private static void validate(Image image, int environment, boolean scalarLayout) {
    long context = spvContextCreate(environment);
    long options = spvValidatorOptionsCreate();
    spvValidatorOptionsSetScalarBlockLayout(options, scalarLayout);
    try (var arena = Arena.ofConfined();
        MemoryStack stack = stackPush()) {
      MemorySegment words =
          arena
              .allocate(image.content().size(), Integer.BYTES)
              .copyFrom(MemorySegment.ofArray(image.content().toArray()));
      PointerBuffer diagnostic = stack.callocPointer(1);
      PointerBuffer binary = stack.pointers(words.address(), words.byteSize() / Integer.BYTES);
      if (nspvValidateWithOptions(context, options, binary.address(), diagnostic.address()) != 0) {
        String reason =
            diagnostic.get(0) == 0
                ? "it cannot be read"
                : SPVDiagnostic.nerrorString(diagnostic.get(0)).strip();
        nspvDiagnosticDestroy(diagnostic.get(0));
        throw ErrorCode.COMPILE_FAILED.error(
            image.name() + " is not valid SPIR-V for Vulkan: " + reason);
      }
    } finally {
      spvValidatorOptionsDestroy(options);
      spvContextDestroy(context);
    }
  }

  private static Optional<String> lacking(int capability, PhysicalDevice device) {
    VkPhysicalDeviceFeatures basic = device.features().features();
    VkPhysicalDeviceVulkan12Features later = device.features12();
    return switch (capability) {
      case SpvCapabilityKernel -> unless(false, "an OpenCL driver");
      case SpvCapabilityFloat16 -> unless(later.shaderFloat16(), "half precision");
      case SpvCapabilityFloat64 -> unless(basic.shaderFloat64(), "double precision");
      case SpvCapabilityInt8 -> unless(later.shaderInt8(), "8-bit integers");
      case SpvCapabilityInt16 -> unless(basic.shaderInt16(), "16-bit integers");
      case SpvCapabilityInt64Atomics ->
          unless(
              later.shaderBufferInt64Atomics() || later.shaderSharedInt64Atomics(),
              "64-bit atomics");
      case SpvCapabilityVulkanMemoryModel ->
          unless(later.vulkanMemoryModel(), "the Vulkan memory model");
      default -> Optional.empty();
    };
  }

  private static Optional<String> unless(boolean available, String what) {
    return available ? Optional.empty() : Optional.of(what);
  }
}

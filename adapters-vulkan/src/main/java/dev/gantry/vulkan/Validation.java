package dev.gantry.vulkan;

import static java.util.stream.Collectors.joining;
import static org.lwjgl.vulkan.EXTDebugUtils.VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT;
import static org.lwjgl.vulkan.EXTDebugUtils.VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT;
import static org.lwjgl.vulkan.EXTDebugUtils.VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT;
import static org.lwjgl.vulkan.EXTDebugUtils.VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT;
import static org.lwjgl.vulkan.EXTDebugUtils.vkCreateDebugUtilsMessengerEXT;
import static org.lwjgl.vulkan.VK10.VK_FALSE;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Stream;
import org.lwjgl.vulkan.VkDebugUtilsMessengerCallbackDataEXT;
import org.lwjgl.vulkan.VkDebugUtilsMessengerCreateInfoEXT;
import org.lwjgl.vulkan.VkInstance;

/** Khronos's validation layer. When it is switched on, whatever it says fails the call at hand. */
final class Validation {
  static final String LAYER = "VK_LAYER_KHRONOS_validation";

  private static final String SETTING = "GANTRY_VULKAN_VALIDATION";
  private static final boolean ON = "1".equals(System.getenv(SETTING));
  private static final Queue<String> MESSAGES = new ConcurrentLinkedQueue<>();

  private Validation() {}

  static boolean isOn() {
    return ON;
  }

  static GantryException missing() {
    return ErrorCode.DEVICE_UNAVAILABLE.error(
        SETTING
            + " is set, and the validation layer is not installed (on Debian,"
            + " vulkan-validationlayers)");
  }

  static void listenTo(VkInstance instance) {
    Calls.create(
        "vkCreateDebugUtilsMessengerEXT",
        (stack, handle) ->
            vkCreateDebugUtilsMessengerEXT(
                instance,
                VkDebugUtilsMessengerCreateInfoEXT.calloc(stack)
                    .sType$Default()
                    .messageSeverity(
                        VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT
                            | VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT)
                    .messageType(
                        VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT
                            | VK_DEBUG_UTILS_MESSAGE_TYPE_PERFORMANCE_BIT_EXT)
                    .pfnUserCallback(
                        (_, _, data, _) -> {
                          MESSAGES.add(
                              String.valueOf(
                                  VkDebugUtilsMessengerCallbackDataEXT.create(data)
                                      .pMessageString()));
                          return VK_FALSE;
                        }),
                null,
                handle));
  }

  /** Throws what the layer has said since the last call. */
  static void check() {
    if (ON && !MESSAGES.isEmpty()) {
      throw ErrorCode.INTERNAL.error(
          "the Vulkan validation layer reports:\n"
              + Stream.generate(MESSAGES::poll).takeWhile(Objects::nonNull).collect(joining("\n")));
    }
  }
}

package dev.gantry.vulkan;

import static org.lwjgl.system.MemoryStack.stackPush;
import static org.lwjgl.vulkan.EXTDebugUtils.VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
import static org.lwjgl.vulkan.KHRPortabilityEnumeration.VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR;
import static org.lwjgl.vulkan.KHRPortabilityEnumeration.VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME;
import static org.lwjgl.vulkan.VK10.VK_ERROR_INCOMPATIBLE_DRIVER;
import static org.lwjgl.vulkan.VK10.VK_ERROR_LAYER_NOT_PRESENT;
import static org.lwjgl.vulkan.VK10.VK_SUCCESS;
import static org.lwjgl.vulkan.VK10.vkCreateInstance;
import static org.lwjgl.vulkan.VK10.vkEnumerateInstanceExtensionProperties;
import static org.lwjgl.vulkan.VK10.vkEnumeratePhysicalDevices;
import static org.lwjgl.vulkan.VK13.VK_API_VERSION_1_3;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.lwjgl.PointerBuffer;
import org.lwjgl.system.MemoryStack;
import org.lwjgl.vulkan.VkApplicationInfo;
import org.lwjgl.vulkan.VkInstance;
import org.lwjgl.vulkan.VkInstanceCreateInfo;
import org.lwjgl.vulkan.VkPhysicalDevice;

/** The one Vulkan instance of the process. It stays, as unloading drivers is slow and not safe. */
final class Instance {
  private static @Nullable List<PhysicalDevice> devices;

  private Instance() {}

  /** Returns the devices: those that can run kernels first, and GPUs before others. */
  static synchronized List<PhysicalDevice> devices() {
    if (devices == null) {
      devices = create().map(Instance::devicesOf).orElse(List.of());
    }
    return devices;
  }

  private static Optional<VkInstance> create() {
    try (MemoryStack stack = stackPush()) {
      VkApplicationInfo application =
          VkApplicationInfo.calloc(stack)
              .sType$Default()
              .pEngineName(stack.UTF8("Gantry"))
              .apiVersion(VK_API_VERSION_1_3);
      VkInstanceCreateInfo info =
          VkInstanceCreateInfo.calloc(stack).sType$Default().pApplicationInfo(application);
      List<String> extensions = new ArrayList<>();
      // Without this, the loader hides drivers such as MoltenVK.
      if (Calls.extensions(
              (count, all) -> vkEnumerateInstanceExtensionProperties((String) null, count, all))
          .contains(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME)) {
        extensions.add(VK_KHR_PORTABILITY_ENUMERATION_EXTENSION_NAME);
        info.flags(VK_INSTANCE_CREATE_ENUMERATE_PORTABILITY_BIT_KHR);
      }
      if (Validation.isOn()) {
        extensions.add(VK_EXT_DEBUG_UTILS_EXTENSION_NAME);
        info.ppEnabledLayerNames(Calls.names(List.of(Validation.LAYER), stack));
      }
      PointerBuffer handle = stack.mallocPointer(1);
      int result =
          vkCreateInstance(
              info.ppEnabledExtensionNames(Calls.names(extensions, stack)), null, handle);
      if (result == VK_ERROR_INCOMPATIBLE_DRIVER) {
        return Optional.empty();
      }
      if (result == VK_ERROR_LAYER_NOT_PRESENT && Validation.isOn()) {
        throw Validation.missing();
      }
      Calls.check(result, "vkCreateInstance");
      var instance = new VkInstance(handle.get(0), info);
      if (Validation.isOn()) {
        Validation.listenTo(instance);
      }
      return Optional.of(instance);
    }
  }

  private static List<PhysicalDevice> devicesOf(VkInstance instance) {
    try (MemoryStack stack = stackPush()) {
      IntBuffer count = stack.callocInt(1);
      // A loader whose drivers find no hardware fails here.
      if (vkEnumeratePhysicalDevices(instance, count, null) < VK_SUCCESS) {
        return List.of();
      }
      PointerBuffer handles = stack.mallocPointer(count.get(0));
      Calls.check(
          vkEnumeratePhysicalDevices(instance, count, handles), "vkEnumeratePhysicalDevices");
      return IntStream.range(0, count.get(0))
          .mapToObj(i -> new PhysicalDevice(new VkPhysicalDevice(handles.get(i), instance)))
          .sorted(
              Comparator.comparing((PhysicalDevice device) -> device.problem().isPresent())
                  .thenComparingInt(PhysicalDevice::rank))
          .toList();
    }
  }
}

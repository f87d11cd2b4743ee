package dev.gantry.vulkan;

import static org.lwjgl.vulkan.VK10.VK_MEMORY_HEAP_DEVICE_LOCAL_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
import static org.lwjgl.vulkan.VK10.VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT;
import static org.lwjgl.vulkan.VK10.VK_PHYSICAL_DEVICE_TYPE_CPU;
import static org.lwjgl.vulkan.VK10.VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
import static org.lwjgl.vulkan.VK10.VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
import static org.lwjgl.vulkan.VK10.VK_PHYSICAL_DEVICE_TYPE_OTHER;
import static org.lwjgl.vulkan.VK10.VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU;
import static org.lwjgl.vulkan.VK10.VK_QUEUE_COMPUTE_BIT;
import static org.lwjgl.vulkan.VK10.VK_UUID_SIZE;
import static org.lwjgl.vulkan.VK10.vkGetPhysicalDeviceMemoryProperties;
import static org.lwjgl.vulkan.VK10.vkGetPhysicalDeviceProperties;
import static org.lwjgl.vulkan.VK10.vkGetPhysicalDeviceQueueFamilyProperties;
import static org.lwjgl.vulkan.VK11.vkGetPhysicalDeviceFeatures2;
import static org.lwjgl.vulkan.VK11.vkGetPhysicalDeviceProperties2;
import static org.lwjgl.vulkan.VK12.VK_API_VERSION_1_2;
import static org.lwjgl.vulkan.VK12.VK_DRIVER_ID_MESA_LLVMPIPE;
import static org.lwjgl.vulkan.VK13.VK_API_VERSION_1_3;

import dev.gantry.domain.Ability;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.Size;
import dev.gantry.domain.shader.ShaderAbi;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.lwjgl.vulkan.VkMemoryHeap;
import org.lwjgl.vulkan.VkPhysicalDevice;
import org.lwjgl.vulkan.VkPhysicalDeviceFeatures2;
import org.lwjgl.vulkan.VkPhysicalDeviceLimits;
import org.lwjgl.vulkan.VkPhysicalDeviceMemoryProperties;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties;
import org.lwjgl.vulkan.VkPhysicalDeviceProperties2;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan11Features;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan11Properties;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Features;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan12Properties;
import org.lwjgl.vulkan.VkPhysicalDeviceVulkan13Features;
import org.lwjgl.vulkan.VkQueueFamilyProperties;

/** What a driver says of a device. The structs are on the heap, and go when this object does. */
final class PhysicalDevice {
  private static final int UNIFIED =
      VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT
          | VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT
          | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT
          | VK_MEMORY_PROPERTY_HOST_CACHED_BIT;

  private final VkPhysicalDevice handle;
  private final VkPhysicalDeviceProperties2 properties =
      VkPhysicalDeviceProperties2.create().sType$Default();
  private final VkPhysicalDeviceVulkan11Properties properties11 =
      VkPhysicalDeviceVulkan11Properties.create().sType$Default();
  private final VkPhysicalDeviceVulkan12Properties properties12 =
      VkPhysicalDeviceVulkan12Properties.create().sType$Default();
  private final VkPhysicalDeviceFeatures2 features =
      VkPhysicalDeviceFeatures2.create().sType$Default();
  private final VkPhysicalDeviceVulkan11Features features11 =
      VkPhysicalDeviceVulkan11Features.create().sType$Default();
  private final VkPhysicalDeviceVulkan12Features features12 =
      VkPhysicalDeviceVulkan12Features.create().sType$Default();
  private final VkPhysicalDeviceVulkan13Features features13 =
      VkPhysicalDeviceVulkan13Features.create().sType$Default();
  private final VkPhysicalDeviceMemoryProperties memory = VkPhysicalDeviceMemoryProperties.create();
  private final VkQueueFamilyProperties.Buffer families;

  PhysicalDevice(VkPhysicalDevice handle) {
    this.handle = handle;
    vkGetPhysicalDeviceProperties(handle, properties.properties());
    vkGetPhysicalDeviceMemoryProperties(handle, memory);
    int[] count = {0};
    vkGetPhysicalDeviceQueueFamilyProperties(handle, count, null);
    families = VkQueueFamilyProperties.create(count[0]);
    vkGetPhysicalDeviceQueueFamilyProperties(handle, count, families);
    if (hasVersion(VK_API_VERSION_1_2)) {
      vkGetPhysicalDeviceProperties2(handle, properties.pNext(properties11).pNext(properties12));
      if (hasVersion(VK_API_VERSION_1_3)) {
        features.pNext(features13);
      }
      vkGetPhysicalDeviceFeatures2(handle, features.pNext(features11).pNext(features12));
      // Shaders made elsewhere may use any feature, so all are enabled but those that cost.
      features11.protectedMemory(false);
      features12.bufferDeviceAddressCaptureReplay(false).bufferDeviceAddressMultiDevice(false);
    }
  }

  VkPhysicalDevice handle() {
    return handle;
  }

  String name() {
    return properties.properties().deviceNameString();
  }

  boolean hasVersion(int version) {
    return properties.properties().apiVersion() >= version;
  }

  /** Returns why it cannot run kernels. */
  Optional<String> problem() {
    String lacking =
        !hasVersion(VK_API_VERSION_1_2)
            ? "Vulkan 1.2"
            : !features12.bufferDeviceAddress()
                ? "buffer device addresses"
                : !features.features().shaderInt64()
                    ? "64-bit integers"
                    : queueFamily() < 0 ? "a compute queue" : null;
    return Optional.ofNullable(lacking)
        .map(
            what ->
                "its driver does not offer " + what + "; update the driver, or use another device");
  }

  int rank() {
    return switch (properties.properties().deviceType()) {
      case VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU -> 0;
      case VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU -> 1;
      case VK_PHYSICAL_DEVICE_TYPE_VIRTUAL_GPU -> 2;
      default -> 3;
    };
  }

  int queueFamily() {
    return IntStream.range(0, families.capacity())
        .filter(i -> (families.get(i).queueFlags() & VK_QUEUE_COMPUTE_BIT) != 0)
        .findFirst()
        .orElse(-1);
  }

  /** Returns how many bits of its timestamps count, which may be none. */
  int timestampBits() {
    return families.get(queueFamily()).timestampValidBits();
  }

  VkPhysicalDeviceLimits limits() {
    return properties.properties().limits();
  }

  Size maxGroups() {
    return Size.of(axis -> Integer.toUnsignedLong(limits().maxComputeWorkGroupCount(axis)));
  }

  /** Returns the chain of the features to enable. */
  VkPhysicalDeviceFeatures2 features() {
    return features;
  }

  VkPhysicalDeviceVulkan12Features features12() {
    return features12;
  }

  VkPhysicalDeviceVulkan12Properties properties12() {
    return properties12;
  }

  Set<ShaderAbi.Feature> shaderFeatures() {
    return Stream.of(ShaderAbi.Feature.values())
        .filter(
            feature ->
                switch (feature) {
                  case DOUBLES -> features.features().shaderFloat64();
                  case BYTES -> features12.storageBuffer8BitAccess() && features12.shaderInt8();
                  case SHORTS ->
                      features11.storageBuffer16BitAccess() && features.features().shaderInt16();
                  case GLOBAL_LONG_ATOMICS -> features12.shaderBufferInt64Atomics();
                  case LOCAL_LONG_ATOMICS -> features12.shaderSharedInt64Atomics();
                })
        .collect(Collectors.toSet());
  }

  /** Whether it is lavapipe, of which some versions end loops early and say nothing. */
  boolean isLavapipe() {
    return properties12.driverID() == VK_DRIVER_ID_MESA_LLVMPIPE;
  }

  /** Whether the host reaches the device's own memory at full speed. */
  boolean hasUnifiedMemory() {
    return memory.memoryTypes().stream()
        .limit(memory.memoryTypeCount())
        .anyMatch(type -> (type.propertyFlags() & UNIFIED) == UNIFIED);
  }

  /** Returns text that changes with the device and with its driver. */
  String fingerprint() {
    VkPhysicalDeviceProperties own = properties.properties();
    byte[] uuid = new byte[VK_UUID_SIZE];
    own.pipelineCacheUUID().get(uuid);
    return name()
        + " "
        + own.vendorID()
        + " "
        + own.deviceID()
        + " "
        + own.driverVersion()
        + " "
        + HexFormat.of().formatHex(uuid);
  }

  DeviceProperties describe() {
    long heap =
        memory.memoryHeaps().stream()
            .limit(memory.memoryHeapCount())
            .filter(each -> (each.flags() & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT) != 0)
            .mapToLong(VkMemoryHeap::size)
            .max()
            .orElse(0);
    long largest = properties11.maxMemoryAllocationSize();
    Set<Ability> abilities =
        EnumSet.of(
            Ability.SHARED_MEMORY,
            Ability.DEVICE_ADDRESSES,
            Ability.NON_UNIFORM_GROUPS,
            Ability.BOUNDS_CHECKS);
    if (features.features().shaderFloat64()) {
      abilities.add(Ability.DOUBLES);
    }
    return new DeviceProperties(
        switch (properties.properties().deviceType()) {
          case VK_PHYSICAL_DEVICE_TYPE_CPU -> DeviceProperties.Type.CPU;
          case VK_PHYSICAL_DEVICE_TYPE_OTHER -> DeviceProperties.Type.OTHER;
          default -> DeviceProperties.Type.GPU;
        },
        vendor(),
        properties12.driverNameString() + " " + properties12.driverInfoString(),
        0,
        heap,
        (largest < 0 ? heap : Math.min(largest, heap)) & -Allocation.ALIGNMENT,
        limits().maxComputeSharedMemorySize(),
        Math.min(limits().maxComputeWorkGroupInvocations(), ShaderAbi.MAX_GROUP_SIZE),
        Size.of(limits()::maxComputeWorkGroupSize),
        1,
        abilities);
  }

  private String vendor() {
    int id = properties.properties().vendorID();
    return switch (id) {
      case 0x1002 -> "AMD";
      case 0x106b -> "Apple";
      case 0x10de -> "NVIDIA";
      case 0x13b5 -> "Arm";
      case 0x5143 -> "Qualcomm";
      case 0x8086 -> "Intel";
      case 0x10005 -> "Mesa";
      default -> "0x" + Integer.toHexString(id);
    };
  }
}

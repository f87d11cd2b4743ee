package dev.gantry;

final class VulkanContractTest extends OnDeviceContract {
  VulkanContractTest() {
    super("vulkan");
  }
}

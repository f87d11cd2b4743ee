package dev.gantry;

import org.junit.jupiter.api.AfterAll;

/** Runs the contract as on a GPU whose memory the host cannot map. */
final class VulkanStagingContractTest extends OnDeviceContract {
  private static final String STAGING = "gantry.vulkan.staging";

  VulkanStagingContractTest() {
    super("vulkan");
    System.setProperty(STAGING, "true");
  }

  @AfterAll
  void mapMemoryAgain() {
    System.clearProperty(STAGING);
  }
}

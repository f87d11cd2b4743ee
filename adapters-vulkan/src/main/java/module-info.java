// The Vulkan back end. It is open so that Guice can create its classes.
open module dev.gantry.vulkan {
  requires transitive dev.gantry.ports;
  requires org.lwjgl.natives;
  requires org.lwjgl.shaderc.natives;
  requires org.lwjgl.spvc.natives;
  requires org.lwjgl.vma.natives;

  exports dev.gantry.vulkan;

  provides dev.gantry.ports.plugin.BackendModule with
      dev.gantry.vulkan.VulkanModule;
}

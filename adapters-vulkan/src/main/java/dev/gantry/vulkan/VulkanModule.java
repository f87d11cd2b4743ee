package dev.gantry.vulkan;

import dev.gantry.ports.plugin.BackendModule;

/** Offers the devices of the installed Vulkan drivers, and a compiler for GLSL compute shaders. */
public final class VulkanModule extends BackendModule {
  public VulkanModule() {}

  @Override
  protected void configure() {
    addDeviceRuntime(VulkanRuntime.class);
    addStep(ShaderCompiler.class);
    addInspector(ShaderInspector.class);
  }
}

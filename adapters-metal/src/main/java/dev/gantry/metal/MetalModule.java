package dev.gantry.metal;

import dev.gantry.ports.plugin.BackendModule;

/** Adds the Metal device, and the post-processor that turns SPIR-V into MSL. */
public final class MetalModule extends BackendModule {
  @Override
  protected void configure() {
    addDeviceRuntime(MetalRuntime.class);
    addStep(MslTranslator.class);
  }
}

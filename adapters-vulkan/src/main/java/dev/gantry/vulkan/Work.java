package dev.gantry.vulkan;

/** Something that a device can do, such as a launch or a copy. */
@FunctionalInterface
interface Work {
  void recordIn(Batch batch);
}

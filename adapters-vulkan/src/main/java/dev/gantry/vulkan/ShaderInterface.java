package dev.gantry.vulkan;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Size;
import java.util.List;

/**
 * What an entry point of a shader made elsewhere takes: its buffers in the order of their sets and
 * bindings, and then the members of its push constants.
 *
 * @param slots where each parameter goes
 * @param localSizeIds for each axis, the specialisation constant that sets it, or -1 if it is fixed
 */
record ShaderInterface(
    KernelSignature signature, List<Slot> slots, int pushBytes, Size localSize, Size localSizeIds) {
  /** The place of an argument. */
  sealed interface Slot {}

  /**
   * A descriptor.
   *
   * @param type a {@code VkDescriptorType}
   * @param minimumBytes the size of its block, without any array of open length
   */
  record Binding(int set, int binding, int type, long minimumBytes) implements Slot {}

  /** A value, or the address of a buffer, among the push constants. */
  record Pushed(int offset, int size) implements Slot {}

  List<Binding> bindings() {
    return slots.stream().filter(Binding.class::isInstance).map(Binding.class::cast).toList();
  }
}

package dev.gantry.vulkan;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.shader.Spirv;
import dev.gantry.ports.Cache;

/** What a device's modules need to be checked, compiled and run. */
record Shaders(LogicalDevice device, Batches batches, Cache cache) {
  PhysicalDevice physical() {
    return device.physical();
  }

  /** Returns the key under which something about this device and its driver is cached. */
  String keyFor(String subject) {
    return Bytes.utf8("vulkan " + physical().fingerprint() + " " + subject).digest();
  }

  /**
   * Returns the words of a module, or refuses it: a driver may do anything with invalid code. One
   * that has a stored pipeline cache has passed before.
   */
  Spirv accept(Image image) {
    Spirv code = Spirv.read(image);
    Requirements.check(image.name(), code, physical());
    if (cache.get(keyOf(image)).isEmpty()) {
      Requirements.validate(image, physical());
    }
    return code;
  }

  String keyOf(Image image) {
    return keyFor("pipelines " + image.content().digest());
  }
}

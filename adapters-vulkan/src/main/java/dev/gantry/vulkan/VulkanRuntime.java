package dev.gantry.vulkan;

import com.google.inject.Inject;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.GantryException;
import dev.gantry.ports.Cache;
import dev.gantry.ports.DeviceRuntime;
import dev.gantry.ports.DeviceSession;
import dev.gantry.ports.shader.Lwjgl;
import java.util.List;
import java.util.stream.IntStream;

/** Lists and opens the Vulkan devices. The binding loads on first use. */
final class VulkanRuntime implements DeviceRuntime {
  private static final String ID = "vulkan";
  private static final String REMEDY =
      "install your GPU's Vulkan driver, or lavapipe for the CPU (on Debian, mesa-vulkan-drivers)";

  private final Cache cache;

  @Inject
  VulkanRuntime(Cache cache) {
    this.cache = cache;
  }

  @Override
  public String id() {
    return ID;
  }

  @Override
  public List<DeviceInfo> devices() {
    List<PhysicalDevice> devices;
    try {
      devices = all();
    } catch (LinkageError e) {
      return unavailable(
          "the Vulkan loader (libvulkan.so.1, from libvulkan1 on Debian) or LWJGL's own library"
              + " cannot be loaded; "
              + REMEDY);
    } catch (GantryException e) {
      return unavailable(e.getMessage());
    }
    return devices.isEmpty()
        ? unavailable("no Vulkan driver offers a device; " + REMEDY)
        : IntStream.range(0, devices.size())
            .mapToObj(
                i ->
                    new DeviceInfo(
                        DeviceInfo.idOf(ID, i),
                        devices.get(i).name(),
                        devices.get(i).problem().orElse(null)))
            .toList();
  }

  @Override
  public DeviceSession open(int index) {
    return new VulkanSession(all().get(index), cache);
  }

  private static List<PhysicalDevice> all() {
    Lwjgl.configure();
    return Instance.devices();
  }

  private static List<DeviceInfo> unavailable(String reason) {
    return List.of(new DeviceInfo(ID, "Vulkan", reason));
  }
}

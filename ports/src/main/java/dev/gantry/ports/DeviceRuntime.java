package dev.gantry.ports;

import dev.gantry.domain.DeviceInfo;
import java.util.List;

/** A family of devices, such as the CPU or one vendor's GPUs. Creating one must load nothing. */
public interface DeviceRuntime {
  /** Returns the id of the first device, such as {@code cpu}. Further ones add {@code :N}. */
  String id();

  /** Lists the devices in order. With none, it lists one that is unavailable, with the reason. */
  List<DeviceInfo> devices();

  /** Opens an available device by its position in {@link #devices}. */
  DeviceSession open(int index);
}

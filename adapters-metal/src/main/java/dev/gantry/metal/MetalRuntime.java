package dev.gantry.metal;

import com.google.inject.Inject;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.ports.DeviceRuntime;
import dev.gantry.ports.DeviceSession;
import java.lang.foreign.SymbolLookup;
import java.util.List;
import java.util.stream.IntStream;

/** Offers a Mac's GPUs as {@code metal}. */
final class MetalRuntime implements DeviceRuntime {
  private static final long FAMILY_METAL_3 = 5001;

  private final Frameworks frameworks;

  @Inject
  MetalRuntime(Frameworks frameworks) {
    this.frameworks = frameworks;
  }

  @Override
  public String id() {
    return "metal";
  }

  @Override
  public List<DeviceInfo> devices() {
    try {
      SymbolLookup symbols = frameworks.open();
      var objc = new ObjectiveC(symbols);
      return objc.inPool(
          () -> {
            List<Long> devices = devicesOf(objc);
            return IntStream.range(0, devices.size())
                .mapToObj(i -> describe(objc, devices.get(i), i))
                .toList();
          });
    } catch (GantryException e) {
      return List.of(new DeviceInfo(id(), "Apple GPU", e.getMessage()));
    }
  }

  @Override
  public DeviceSession open(int index) {
    var objc = new ObjectiveC(frameworks.open());
    return objc.inPool(() -> new MetalSession(objc, devicesOf(objc).get(index)));
  }

  /** Kernels get their buffers by address, which came with Metal 3. */
  private DeviceInfo describe(ObjectiveC objc, long device, int index) {
    return new DeviceInfo(
        DeviceInfo.idOf(id(), index),
        objc.textOf(objc.send(device, "name")),
        objc.ask(device, "supportsFamily:", FAMILY_METAL_3)
            ? null
            : "this GPU does not have Metal 3; use another device");
  }

  private static List<Long> devicesOf(ObjectiveC objc) {
    // This setting came with MSL 3.2. Only an instance knows, as it is of a private subclass.
    if (!objc.ask(
        objc.create("MTLCompileOptions"), "respondsToSelector:", objc.selector("setMathMode:"))) {
      throw ErrorCode.DEVICE_UNAVAILABLE.error("Metal needs macOS 15 or later; update the system");
    }
    List<Long> devices = objc.elementsOf(objc.autorelease(objc.call("MTLCopyAllDevices")));
    if (devices.isEmpty()) {
      throw ErrorCode.DEVICE_UNAVAILABLE.error(
          "Metal finds no GPU; a sandbox or a virtual machine may be hiding it");
    }
    return devices;
  }
}

package dev.gantry.opencl;

import com.google.inject.Inject;
import com.google.inject.Singleton;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Target;
import dev.gantry.ports.DeviceRuntime;
import dev.gantry.ports.DeviceSession;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/** Lists and opens the devices of every OpenCL platform. The binding loads on first use. */
@Singleton
final class OpenClRuntime implements DeviceRuntime {
  static final String ID = "opencl";

  private static final String REMEDY =
      "install your GPU's OpenCL driver, or PoCL for the CPU (on Debian, pocl-opencl-icd)";

  private final Map<Target, OpenClSession> sessions = new ConcurrentHashMap<>();

  @Inject
  OpenClRuntime() {}

  @Override
  public String id() {
    return ID;
  }

  @Override
  public List<DeviceInfo> devices() {
    List<DriverDevice> devices;
    try {
      devices = DriverDevice.all();
    } catch (LinkageError | UnsupportedOperationException e) {
      return unavailable(
          "the OpenCL library (libOpenCL.so.1, from ocl-icd-libopencl1 on Debian) cannot be"
              + " loaded");
    } catch (GantryException e) {
      return unavailable(e.getMessage());
    }
    return devices.isEmpty()
        ? unavailable("no OpenCL driver offers a device")
        : IntStream.range(0, devices.size())
            .mapToObj(
                i ->
                    new DeviceInfo(
                        DeviceInfo.idOf(ID, i), devices.get(i).name(), devices.get(i).problem()))
            .toList();
  }

  @Override
  public DeviceSession open(int index) {
    DriverDevice device = DriverDevice.all().get(index);
    var target = new Target(ID, index + "." + device.fingerprint(), "");
    var session = new OpenClSession(device, target, closed -> sessions.remove(target, closed));
    sessions.put(target, session);
    return session;
  }

  OpenClSession sessionFor(Target target) {
    OpenClSession session = sessions.get(target);
    if (session == null) {
      throw ErrorCode.UNSUPPORTED.error(
          "an OpenCL driver compiles only for an open device; to build ahead of time, use the"
              + " target spirv64");
    }
    return session;
  }

  private static List<DeviceInfo> unavailable(String reason) {
    return List.of(new DeviceInfo(ID, "OpenCL", reason + "; " + REMEDY));
  }
}

package dev.gantry.opencl;

import dev.gantry.domain.Ability;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.Target;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jocl.CL;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;
import org.jspecify.annotations.Nullable;

/** A device of an OpenCL platform, and what its driver says about it. */
record DriverDevice(cl_platform_id platform, cl_device_id id) {
  private static final int CL_DEVICE_IL_VERSION = 0x105B;
  private static final int CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT = 0x1065;

  /** Lists GPUs first, since the first device is the one that {@code opencl} names. */
  static List<DriverDevice> all() {
    return SignalHandlers.keptDuring(
        () ->
            DriverStart.run(
                () ->
                    platforms().stream()
                        .flatMap(DriverDevice::of)
                        .sorted(
                            Comparator.comparing(
                                device -> device.type() != DeviceProperties.Type.GPU))
                        .toList()));
  }

  String name() {
    return text(CL.CL_DEVICE_NAME) + " (" + platformText(CL.CL_PLATFORM_NAME) + ")";
  }

  /** Returns why it cannot be used, if it cannot. */
  @Nullable String problem() {
    return number(CL.CL_DEVICE_AVAILABLE) == 0
        ? "its driver lists it as not available"
        : version().matches("1\\.[01]")
            ? "it has OpenCL " + version() + ", and 1.2 is needed; update its driver"
            : null;
  }

  /** Returns text that changes with the device and with its driver. */
  String fingerprint() {
    return Bytes.utf8(
            name() + driver() + text(CL.CL_DEVICE_VERSION) + text(CL.CL_DEVICE_EXTENSIONS))
        .digest()
        .substring(0, 16);
  }

  DeviceProperties properties() {
    Set<Ability> abilities = EnumSet.noneOf(Ability.class);
    if (number(CL.CL_DEVICE_DOUBLE_FP_CONFIG) != 0) {
      abilities.add(Ability.DOUBLES);
    }
    if ((number(CL.CL_DEVICE_SVM_CAPABILITIES) & CL.CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0) {
      abilities.add(Ability.SHARED_MEMORY);
    }
    if (version().startsWith("2") || number(CL_DEVICE_NON_UNIFORM_WORK_GROUP_SUPPORT) != 0) {
      abilities.add(Ability.NON_UNIFORM_GROUPS);
    }
    return new DeviceProperties(
        type(),
        text(CL.CL_DEVICE_VENDOR),
        driver(),
        (int) number(CL.CL_DEVICE_MAX_COMPUTE_UNITS),
        number(CL.CL_DEVICE_GLOBAL_MEM_SIZE),
        number(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE),
        number(CL.CL_DEVICE_LOCAL_MEM_SIZE),
        number(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE),
        Calls.size(query(CL.CL_DEVICE_MAX_WORK_ITEM_SIZES)),
        Math.max(number(CL.CL_DEVICE_MEM_BASE_ADDR_ALIGN) / Byte.SIZE, 1),
        abilities);
  }

  boolean takesSpirv() {
    return text(CL_DEVICE_IL_VERSION).contains("SPIR-V")
        && number(CL.CL_DEVICE_ADDRESS_BITS) == Long.SIZE;
  }

  /** ROCm names a device by its target, such as {@code gfx90a:xnack-}, and loads code objects. */
  Optional<Target> amdTarget() {
    return Optional.of(text(CL.CL_DEVICE_NAME))
        .filter(
            name ->
                name.matches("gfx\\w+(:\\w+[+-])*")
                    && platformText(CL.CL_PLATFORM_NAME).startsWith("AMD"))
        .map(Target::parse);
  }

  private DeviceProperties.Type type() {
    long type = number(CL.CL_DEVICE_TYPE);
    return (type & CL.CL_DEVICE_TYPE_GPU) != 0
        ? DeviceProperties.Type.GPU
        : (type & CL.CL_DEVICE_TYPE_CPU) != 0
            ? DeviceProperties.Type.CPU
            : DeviceProperties.Type.OTHER;
  }

  private String version() {
    return text(CL.CL_DEVICE_VERSION).replaceFirst("OpenCL (\\S+).*", "$1");
  }

  private String driver() {
    return platformText(CL.CL_PLATFORM_VERSION) + ", driver " + text(CL.CL_DRIVER_VERSION);
  }

  private Calls.Query query(int name) {
    return (size, value, needed) -> CL.clGetDeviceInfo(id, name, size, value, needed);
  }

  private String text(int name) {
    return Calls.text(query(name));
  }

  private long number(int name) {
    return Calls.number(query(name));
  }

  private String platformText(int name) {
    return Calls.text(
        (size, value, needed) -> CL.clGetPlatformInfo(platform, name, size, value, needed));
  }

  /** With no driver the loader returns an error, which means the same as a count of zero. */
  private static List<cl_platform_id> platforms() {
    int[] count = {0};
    if (Calls.status(() -> CL.clGetPlatformIDs(0, null, count)) != CL.CL_SUCCESS || count[0] == 0) {
      return List.of();
    }
    var platforms = new cl_platform_id[count[0]];
    Calls.check("list its platforms", () -> CL.clGetPlatformIDs(platforms.length, platforms, null));

    return List.of(platforms);
  }

  private static Stream<DriverDevice> of(cl_platform_id platform) {
    int[] count = {0};
    if (Calls.status(() -> CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, 0, null, count))
            != CL.CL_SUCCESS
        || count[0] == 0) {
      return Stream.empty();
    }
    var ids = new cl_device_id[count[0]];
    Calls.check(
        "list its devices",
        () -> CL.clGetDeviceIDs(platform, CL.CL_DEVICE_TYPE_ALL, ids.length, ids, null));
    return Stream.of(ids).map(id -> new DriverDevice(platform, id));
  }
}

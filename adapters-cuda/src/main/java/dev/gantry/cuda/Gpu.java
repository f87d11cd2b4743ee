package dev.gantry.cuda;

import static org.bytedeco.cuda.global.cudart.CUDA_SUCCESS;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
import static org.bytedeco.cuda.global.cudart.CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT;
import static org.bytedeco.cuda.global.cudart.cuCtxGetDevice;
import static org.bytedeco.cuda.global.cudart.cuDeviceGet;
import static org.bytedeco.cuda.global.cudart.cuDeviceGetAttribute;
import static org.bytedeco.cuda.global.cudart.cuDeviceGetCount;
import static org.bytedeco.cuda.global.cudart.cuDeviceGetName;
import static org.bytedeco.cuda.global.cudart.cuDeviceTotalMem;
import static org.bytedeco.cuda.global.cudart.cuDriverGetVersion;
import static org.bytedeco.cuda.global.cudart.cuInit;

import dev.gantry.domain.Ability;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Fit;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Size;
import dev.gantry.domain.Target;
import java.lang.foreign.MemorySegment;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.bytedeco.javacpp.SizeTPointer;

/**
 * A device of the driver, and what can be asked of it without a context.
 *
 * @param driverVersion the CUDA version that the driver implements, such as 12040 for 12.4
 */
record Gpu(Binding binding, int driverVersion, int handle) {
  private static final int OLDEST_DRIVER = 11040;

  /** The architectures that the code generator has. Newer GPUs run the PTX of older ones. */
  private static final List<Integer> ARCHITECTURES =
      List.of(120, 100, 90, 89, 87, 86, 80, 75, 72, 70, 62, 61, 60, 53, 52, 50, 35);

  private static final Pattern ARCHITECTURE = Pattern.compile("sm_(\\d{2,3})([af]?)");

  /** Returns one or more, or fails with the reason. */
  static List<Gpu> all(Binding binding, Integration integration) {
    int started = cuInit(0);
    if (started != CUDA_SUCCESS) {
      throw unavailable("NVIDIA's driver does not start: " + Results.describe(started));
    }
    int version = ask("tell its version", answer -> cuDriverGetVersion(answer));
    if (version < OLDEST_DRIVER) {
      throw unavailable(
          "NVIDIA's driver is for "
              + nameOf(version)
              + ", and Gantry needs "
              + nameOf(OLDEST_DRIVER));
    }
    if (integration.context().isPresent()) {
      int[] device = new int[1];
      CudaContext.borrow(integration.context().getAsLong())
          .run("use the supplied context", () -> cuCtxGetDevice(device));
      return List.of(new Gpu(binding, version, device[0]));
    }
    int count = ask("count its devices", answer -> cuDeviceGetCount(answer));
    if (count == 0) {
      throw unavailable("NVIDIA's driver finds no GPU");
    }
    return IntStream.range(0, count)
        .mapToObj(
            i -> new Gpu(binding, version, ask("find a device", answer -> cuDeviceGet(answer, i))))
        .toList();
  }

  String name() {
    byte[] name = new byte[256];
    Results.check("name a device", cuDeviceGetName(name, name.length - 1, handle));
    return MemorySegment.ofArray(name).getString(0);
  }

  /**
   * LLVM writes the oldest PTX version that has an architecture, which the GPU's driver has too.
   */
  Target target() {
    int capability = capability();
    return Target.parse(
        "sm_"
            + ARCHITECTURES.stream()
                .filter(known -> known <= capability)
                .findFirst()
                .orElse(capability));
  }

  /**
   * PTX runs on every later GPU. With {@code a} it is for one, and with {@code f} for one family.
   */
  Fit fit(Target built) {
    if (built.family() != Target.Family.NVPTX) {
      return Fit.NONE;
    }
    Matcher parts = ARCHITECTURE.matcher(built.cpu());
    if (!parts.matches()) {
      return Fit.COMPATIBLE;
    }
    int own = capability();
    int theirs = Integer.parseInt(parts.group(1));
    boolean runs =
        switch (parts.group(2)) {
          case "a" -> false;
          case "f" -> theirs < own && theirs / 10 == own / 10;
          default -> theirs < own;
        };
    return theirs == own ? Fit.EXACT : runs ? Fit.COMPATIBLE : Fit.NONE;
  }

  DeviceProperties properties() {
    long memory =
        Address.written(
            size ->
                Results.check("size a device", cuDeviceTotalMem(new SizeTPointer(size), handle)));
    Set<Ability> abilities =
        EnumSet.of(Ability.DOUBLES, Ability.DEVICE_ADDRESSES, Ability.NON_UNIFORM_GROUPS);
    // Without this, the host's touching managed memory while any kernel runs ends the process.
    if (attribute(CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS) != 0) {
      abilities.add(Ability.SHARED_MEMORY);
    }
    return new DeviceProperties(
        DeviceProperties.Type.GPU,
        "NVIDIA",
        nameOf(driverVersion),
        attribute(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT),
        memory,
        memory,
        Math.max(
            attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK),
            attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN)),
        attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK),
        Size.of(axis -> attribute(CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X + axis)),
        1,
        abilities);
  }

  /** Returns the most work-groups that one launch can have along each axis. */
  Size maxGrid() {
    return Size.of(axis -> attribute(CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X + axis));
  }

  private int capability() {
    return 10 * attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
        + attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  }

  private int attribute(int which) {
    return ask("describe a device", answer -> cuDeviceGetAttribute(answer, which, handle));
  }

  private static int ask(String action, ToIntFunction<int[]> call) {
    int[] answer = new int[1];
    Results.check(action, call.applyAsInt(answer));
    return answer[0];
  }

  private static String nameOf(int version) {
    return "CUDA " + version / 1000 + "." + version % 1000 / 10;
  }

  private static GantryException unavailable(String reason) {
    return ErrorCode.DEVICE_UNAVAILABLE.error(
        reason + "; see what nvidia-smi says, and update the driver if need be");
  }
}

package dev.gantry.llvm.cpu;

import com.google.inject.Inject;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Target;
import dev.gantry.llvm.targets.LlvmTargets;
import dev.gantry.llvm.toolchain.Fingerprints;
import dev.gantry.llvm.toolchain.Platform;
import dev.gantry.ports.DeviceRuntime;
import dev.gantry.ports.DeviceSession;
import java.util.List;

/** Offers this machine's processor as the device {@code cpu}. */
public final class CpuRuntime implements DeviceRuntime {
  private final LlvmTargets targets;

  @Inject
  CpuRuntime(LlvmTargets targets) {
    this.targets = targets;
  }

  @Override
  public String id() {
    return "cpu";
  }

  @Override
  public List<DeviceInfo> devices() {
    String model =
        Fingerprints.processor().stream()
            .flatMap(String::lines)
            .filter(line -> line.startsWith("model name"))
            .map(line -> line.replaceFirst("[^:]*:", "").strip())
            .findFirst()
            .orElse(Platform.architecture() + " processor");
    return List.of(
        new DeviceInfo(
            id(), model + ", " + Runtime.getRuntime().availableProcessors() + " threads", null));
  }

  @Override
  public DeviceSession open(int index) {
    String features = System.getenv().getOrDefault("GANTRY_CPU_FEATURES", "");
    if (!features.matches("(-[\\w.-]+(,-[\\w.-]+)*)?")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "GANTRY_CPU_FEATURES can only turn features off, as in -avx512f,-fma; it is '"
              + features
              + "'");
    }
    return new CpuSession(
        new Target(Target.HOST.triple(), "", features),
        new ThreadPool(Runtime.getRuntime().availableProcessors()),
        targets);
  }
}

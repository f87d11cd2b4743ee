package dev.gantry.llvm.cpu;

import dev.gantry.domain.Ability;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.Fit;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Target;
import dev.gantry.llvm.abi.LaunchFacts;
import dev.gantry.llvm.targets.LlvmTargets;
import dev.gantry.llvm.toolchain.Platform;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.DeviceSession;
import dev.gantry.ports.Specializer;
import dev.gantry.ports.SymbolResolver;
import dev.gantry.ports.entry.KernelLayout;
import java.lang.foreign.MemorySegment;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;

/** The open CPU device. */
record CpuSession(Target target, ThreadPool pool, LlvmTargets targets) implements DeviceSession {
  @Override
  public Set<ImageKind> loads() {
    return Set.of(ImageKind.SHARED_LIBRARY);
  }

  @Override
  public Fit fit(Target built) {
    return built.family() == Target.Family.CPU ? targets.fit(built, target) : Fit.NONE;
  }

  @Override
  public DeviceProperties properties() {
    return new DeviceProperties(
        DeviceProperties.Type.CPU,
        Platform.architecture(),
        "Gantry",
        pool.threads(),
        CpuMemory.installed(),
        Long.MAX_VALUE,
        KernelLayout.MAX_SCRATCH,
        LaunchFacts.MAX_GROUP_SIZE,
        GroupSizes.MAX_LOCAL_SIZE,
        1,
        EnumSet.complementOf(EnumSet.of(Ability.DEVICE_ADDRESSES)));
  }

  @Override
  public Optional<Specializer> specializer() {
    return Optional.of(new CpuSpecializer());
  }

  @Override
  public DeviceMemory allocate(MemoryKind kind, long byteSize) {
    return CpuMemory.allocate(byteSize);
  }

  @Override
  public Optional<DeviceMemory> wrap(MemorySegment host) {
    return Optional.of(CpuMemory.borrow(host));
  }

  @Override
  public DeviceModule load(Image image, SymbolResolver symbols) {
    return new CpuModule(image, symbols, pool);
  }

  @Override
  public void close() {
    pool.close();
  }
}

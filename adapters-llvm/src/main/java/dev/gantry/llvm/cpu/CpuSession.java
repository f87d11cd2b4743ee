package dev.gantry.llvm.cpu;

import dev.gantry.domain.Fit;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.llvm.abi.LaunchFacts;
import dev.gantry.llvm.targets.LlvmTargets;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.DeviceSession;
import dev.gantry.ports.Specializer;
import dev.gantry.ports.SymbolResolver;
import java.lang.foreign.MemorySegment;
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
  public long maxGroupSize() {
    return LaunchFacts.MAX_GROUP_SIZE;
  }

  @Override
  public Optional<Specializer> specializer() {
    return Optional.of(new CpuSpecializer());
  }

  @Override
  public DeviceMemory allocate(long byteSize) {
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

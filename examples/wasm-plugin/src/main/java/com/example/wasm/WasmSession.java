package com.example.wasm;

import com.dylibso.chicory.runtime.Memory;
import dev.gantry.domain.Ability;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.Fit;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Size;
import dev.gantry.domain.Target;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.DeviceSession;
import dev.gantry.ports.SymbolResolver;
import java.util.Set;

/** The open device. */
final class WasmSession implements DeviceSession {
  static final long MAX_GROUP_SIZE = 1024;
  static final Size MAX_LOCAL_SIZE = Size.of(_ -> MAX_GROUP_SIZE);

  /** Chicory keeps a module's memory in one Java array. */
  static final long MEMORY_BYTES = (long) Memory.RUNTIME_MAX_PAGES * Memory.PAGE_SIZE;

  private final Turns turns = new Turns();

  @Override
  public Target target() {
    return WasmBackend.TARGET;
  }

  @Override
  public Set<ImageKind> loads() {
    return Set.of(WasmBackend.MODULE);
  }

  @Override
  public Fit fit(Target built) {
    return built.isSameProcessor(target()) && !built.features().contains("+simd128")
        ? Fit.EXACT
        : Fit.NONE;
  }

  @Override
  public DeviceProperties properties() {
    return new DeviceProperties(
        DeviceProperties.Type.OTHER,
        "Example",
        "Chicory",
        1,
        MEMORY_BYTES,
        MEMORY_BYTES / 2,
        1 << 20,
        MAX_GROUP_SIZE,
        MAX_LOCAL_SIZE,
        1,
        Set.of(
            Ability.DOUBLES,
            Ability.NON_UNIFORM_GROUPS,
            Ability.BOUNDS_CHECKS,
            Ability.CANCELLATION));
  }

  @Override
  public DeviceMemory allocate(MemoryKind kind, long byteSize) {
    return WasmMemory.allocate(byteSize, kind == MemoryKind.PINNED, turns);
  }

  /** The resolver offers native addresses, which have no meaning in a sandbox. */
  @Override
  public DeviceModule load(Image image, SymbolResolver symbols) {
    return new WasmProgram(image, turns);
  }

  @Override
  public void close() {}
}

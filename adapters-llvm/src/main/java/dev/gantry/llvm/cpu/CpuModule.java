package dev.gantry.llvm.cpu;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.SymbolResolver;
import dev.gantry.ports.entry.KernelLayout;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A compiled kernel, loaded by the operating system's loader. */
final class CpuModule implements DeviceModule {
  @SuppressWarnings("MustBeClosedChecker") // It closes with this module.
  private final Arena arena = Arena.ofShared();

  private final ThreadPool pool;
  private final Map<String, CompiledKernel> kernels = new HashMap<>();

  CpuModule(Image image, SymbolResolver symbols, ThreadPool pool) {
    this.pool = pool;
    try {
      SymbolLookup library = LibraryLoader.load(image, arena);
      for (Image.Import needed : image.imports()) {
        library
            .find(KernelLayout.importSymbol(needed.symbol()))
            .ifPresent(
                variable ->
                    variable
                        .reinterpret(ADDRESS.byteSize())
                        .set(ADDRESS, 0, symbols.resolve(needed.symbol()).orElseThrow()));
      }
      image
          .kernels()
          .forEach(kernel -> kernels.put(kernel.name(), CompiledKernel.in(library, kernel)));
    } catch (RuntimeException e) {
      arena.close();
      throw e;
    }
  }

  @Override
  public DeviceLaunch prepare(KernelSignature kernel, Range range, List<Argument> arguments) {
    return new CpuLaunch(requireNonNull(kernels.get(kernel.name())), range, arguments, pool);
  }

  @Override
  public void close() {
    arena.close();
  }
}

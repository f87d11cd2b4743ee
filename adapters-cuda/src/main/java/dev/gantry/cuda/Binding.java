package dev.gantry.cuda;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.invoke.NativeCalls;
import dev.gantry.domain.process.OperatingSystem;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Loads the driver, and then bytedeco's binding to it. The driver comes first because its absence
 * is the usual case, and the binding takes a hundred times as long to find that out.
 */
final class Binding {
  private static final boolean WINDOWS = OperatingSystem.WINDOWS.isCurrent();
  private static final String DRIVER = WINDOWS ? "nvcuda.dll" : "libcuda.so.1";
  private static final String RUNTIME = WINDOWS ? "cudart64_13.dll" : "libcudart.so.13";

  private final SymbolLookup driver;

  private Binding(SymbolLookup driver) {
    this.driver = driver;
  }

  /** Fails with the reason and the remedy if something is missing. */
  static Binding load() {
    SymbolLookup driver =
        open(DRIVER)
            .orElseThrow(
                () ->
                    ErrorCode.DEVICE_UNAVAILABLE.error(
                        "NVIDIA's driver ("
                            + DRIVER
                            + ") was not found; install it on a machine with an NVIDIA GPU"));
    boolean hasRuntime =
        Stream.of(
                List.of(Path.of("")),
                Toolkit.folders("lib64", "lib", "bin/x64", "bin"),
                List.of(Path.of("/usr/local/cuda/lib64")))
            .flatMap(List::stream)
            .map(folder -> folder.resolve(RUNTIME).toString())
            .anyMatch(library -> open(library).isPresent());
    try {
      // It may still find the runtime in a jar.
      Class.forName("org.bytedeco.cuda.global.cudart");
    } catch (LinkageError | ClassNotFoundException e) {
      throw ErrorCode.DEVICE_UNAVAILABLE.error(
          hasRuntime
              ? "the CUDA binding does not load ("
                  + rootOf(e)
                  + "); it needs org.bytedeco:cuda, and the same with this platform's classifier"
              : "the CUDA binding needs "
                  + RUNTIME
                  + ", which was not found; install NVIDIA's package cuda-cudart-13-0 or"
                  + " conda-forge's cuda-cudart, set CUDA_HOME, or add the Maven artifact"
                  + " org.bytedeco:cuda-redist",
          e);
    }
    return new Binding(driver);
  }

  /** Whether the driver has some functions. Calling one that it lacks would end the JVM. */
  boolean has(String... functions) {
    return Stream.of(functions).allMatch(function -> driver.find(function).isPresent());
  }

  /** Calls a function of the driver directly, where the binding declares it wrongly. */
  int call(String function, long... arguments) {
    return (int) NativeCalls.call(driver.findOrThrow(function), arguments);
  }

  private static Optional<SymbolLookup> open(String library) {
    try {
      return Optional.of(SymbolLookup.libraryLookup(library, Arena.global()));
    } catch (IllegalArgumentException absent) {
      return Optional.empty();
    }
  }

  private static Throwable rootOf(Throwable error) {
    return error.getCause() == null ? error : rootOf(error.getCause());
  }
}

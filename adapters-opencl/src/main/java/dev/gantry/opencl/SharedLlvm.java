package dev.gantry.opencl;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.gantry.domain.invoke.NativeCalls;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/**
 * PoCL has its LLVM install signal handlers as a device starts, together with one that its kernels
 * need. LLVM tries that only once, so it is made to try earlier, on a {@link CompilerThread}.
 */
final class SharedLlvm {
  private static final Path MAPPINGS = Path.of("/proc/self/maps");

  private static boolean done;

  private SharedLlvm() {}

  /** Call it when the drivers are loaded, and before they start their devices. */
  static synchronized void disarm() {
    if (!done && Files.isReadable(MAPPINGS)) {
      for (MemorySegment installer : installers()) {
        CompilerThread.call("its runtime", () -> NativeCalls.call(installer));
      }
    }
    done = true;
  }

  private static List<MemorySegment> installers() {
    try (Stream<String> mappings = Files.lines(MAPPINGS, ISO_8859_1)) {
      return mappings
          .filter(line -> line.matches(".*/libLLVM[^/]*\\.so[.\\d]*"))
          .map(line -> line.substring(line.indexOf('/')))
          .distinct()
          .flatMap(
              library ->
                  SymbolLookup.libraryLookup(library, Arena.global())
                      .find("LLVMEnablePrettyStackTrace")
                      .stream())
          .toList();
    } catch (IOException | IllegalArgumentException e) {
      // The watch in SignalHandlers remains.
      return List.of();
    }
  }
}

package dev.gantry.opencl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.gantry.domain.Target;
import dev.gantry.domain.invoke.NativeCalls;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/**
 * Keeps a driver's LLVM from ever installing its signal handlers, on Linux. Even for a moment they
 * are a danger: one trap in Java code deletes the compiler's files, and two end the process. LLVM
 * tries only once, so it is made to try on a thread that the kernel does not allow to.
 */
final class SharedLlvm {
  private static final Map<String, Integer> SIGACTION_CALL = Map.of("x86_64", 13, "aarch64", 134);
  private static final int PR_SET_SECCOMP = 22;
  private static final int PR_SET_NO_NEW_PRIVS = 38;
  private static final int SECCOMP_MODE_FILTER = 2;
  private static final long LOAD_WORD = 0x20;
  private static final long SKIP_NEXT_UNLESS_EQUAL = 0x15 | 1 << 24;
  private static final long RETURN = 0x06;
  private static final long DENY = 0x00050001;
  private static final long ALLOW = 0x7fff0000;

  private static boolean done;

  private SharedLlvm() {}

  /** Call it when the drivers are loaded, and before they start their devices. */
  static synchronized void disarm() {
    Integer call = SIGACTION_CALL.get(Target.HOST.architecture());
    if (done || call == null || !System.getProperty("os.name").equals("Linux")) {
      return;
    }
    done = true;
    List<MemorySegment> installers = installers();
    CompletableFuture.runAsync(
            () -> {
              if (!installers.isEmpty() && denyThisThread(call)) {
                installers.forEach(NativeCalls::call);
              }
            },
            Thread.ofPlatform().daemon()::start)
        .join();
  }

  private static List<MemorySegment> installers() {
    try (Stream<String> mappings = Files.lines(Path.of("/proc/self/maps"), ISO_8859_1)) {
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

  /** Each instruction of the filter has its operation in the low word, and a value in the high. */
  private static boolean denyThisThread(long call) {
    try (Arena arena = Arena.ofConfined()) {
      long[] filter = {
        LOAD_WORD, SKIP_NEXT_UNLESS_EQUAL | call << 32, RETURN | DENY << 32, RETURN | ALLOW << 32
      };
      MemorySegment program =
          arena.allocateFrom(
              JAVA_LONG, filter.length, arena.allocateFrom(JAVA_LONG, filter).address());
      return (int) NativeCalls.ofLibc("prctl", PR_SET_NO_NEW_PRIVS, 1) == 0
          && (int)
                  NativeCalls.ofLibc(
                      "prctl", PR_SET_SECCOMP, SECCOMP_MODE_FILTER, program.address())
              == 0;
    }
  }
}

package dev.gantry.metal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.Tools;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Size;
import dev.gantry.domain.files.Folders;
import dev.gantry.domain.invoke.NativeCalls;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/** Compiles a kernel of MSL as C++, behind shim.h, and runs it. */
final class MslAsCpp {
  private static final Pattern KERNEL = Pattern.compile("(?m)^kernel void (\\w+)\\((.*)\\)$");
  private static final Pattern PARAMETER =
      Pattern.compile("\\s*([^,]+) (\\w+) \\[\\[(\\w+)(?:\\((\\d+)\\))?]]");
  private static final Pattern FUNCTION_CONSTANT =
      Pattern.compile("\\[\\[function_constant\\((\\d+)\\)]]");

  /** A parameter, whose attribute is such as {@code buffer} or {@code thread_position_in_grid}. */
  record Input(String type, String name, String attribute, int index) {
    boolean isBound() {
      return index >= 0;
    }

    String value() {
      String memory =
          "shim::" + (attribute.equals("buffer") ? "buffer[" : "threadgroup_memory[") + index + "]";
      return !isBound()
          ? "shim::" + attribute
          : (type.endsWith("&") ? "*(" : "(") + type.replace('&', '*') + ")" + memory;
    }
  }

  private final MemorySegment runGrid;

  MslAsCpp(String source, String kernel, Map<Integer, Integer> constants) {
    String code =
        FUNCTION_CONSTANT
                .matcher(source)
                .replaceAll(
                    constant ->
                        "= " + constants.getOrDefault(Integer.valueOf(constant.group(1)), 0))
                .replaceAll("(?m)^#(include|pragma).*|\\[\\[\\w+(\\(\\d+\\))?]]", "")
                .replaceAll("(?m)^ +threadgroup (\\w+ \\w+\\[)", "static $1")
            + inputsOf(source, kernel).stream()
                .map(Input::value)
                .collect(joining(", ", "\nvoid shim::call_kernel() { " + kernel + "(", "); }\n"));
    try {
      Path folder = Files.createTempDirectory("msl");
      Path file =
          Files.writeString(
              folder.resolve("kernel.cpp"),
              Bytes.resource(MslAsCpp.class, "shim.h").orElseThrow().text() + code);
      Path library = folder.resolve("kernel.so");
      Tools.run(
          "g++",
          "-shared",
          "-fPIC",
          "-w",
          "-fno-exceptions",
          "-nostdlib",
          "-fsingle-precision-constant",
          "-ffp-contract=off",
          "-o",
          library,
          file,
          "-lm",
          "-lc");
      runGrid = SymbolLookup.libraryLookup(library, Arena.ofAuto()).findOrThrow("run_grid");
      Folders.remove(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static List<String> kernelsIn(String source) {
    return KERNEL.matcher(source).results().map(found -> found.group(1)).toList();
  }

  static List<Input> inputsOf(String source, String kernel) {
    return KERNEL
        .matcher(source)
        .results()
        .filter(found -> found.group(1).equals(kernel))
        .flatMap(found -> PARAMETER.matcher(found.group(2)).results())
        .map(
            found ->
                new Input(
                    found.group(1),
                    found.group(2),
                    found.group(3),
                    Integer.parseInt(Objects.toString(found.group(4), "-1"))))
        .toList();
  }

  void run(MemorySegment buffers, MemorySegment locals, Size threads, Size local) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment sizes =
          arena.allocateFrom(
              JAVA_LONG, threads.x(), threads.y(), threads.z(), local.x(), local.y(), local.z());
      assertThat(NativeCalls.call(runGrid, buffers.address(), locals.address(), sizes.address()))
          .as("a barrier that only some threads of a group reach")
          .isZero();
    }
  }
}

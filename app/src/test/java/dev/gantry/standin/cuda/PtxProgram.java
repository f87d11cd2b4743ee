package dev.gantry.standin.cuda;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.binary.Alignment;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A module of PTX, as LLVM and nvcc write it: its variables and its functions. */
final class PtxProgram {
  /** Where shared memory starts. It and a thread's own memory have 32-bit addresses. */
  static final long SHARED = 1L << 24;

  static final Pattern DECLARATION =
      Pattern.compile(
          "(\\.extern\\s+)?\\.(global|const|shared|local|param)\\s+(?:\\.align\\s+(\\d+)\\s+)?\\.[busf](\\d+)"
              + "(?:\\s+\\.ptr(?:\\s+\\.\\w+)*\\s+\\d+)?\\s+([\\w$]+)(?:\\[(\\d*)])?(?:\\s*=([^;]*))?");
  private static final Pattern FUNCTION =
      Pattern.compile(
          "\\.(entry|func)\\s*(?:\\(([^)]*)\\))?\\s*([\\w$]+)\\s*(?:\\(([^)]*)\\))?([^{;]*)(?:;|\\{(.*?)\\n"
              + "})",
          Pattern.DOTALL);

  record Variable(long address, int size) {}

  final StandInMemory memory;

  private final Map<String, Variable> globals = new HashMap<>();
  private final Map<String, Variable> shared = new HashMap<>();
  private final Set<String> dynamic = new HashSet<>();
  private final Map<String, PtxFunction> functions = new LinkedHashMap<>();
  private int sharedSize;

  PtxProgram(String source, StandInMemory memory) {
    this.memory = memory;
    String text = source.replaceAll("//.*", "");
    List<MatchResult> outside =
        DECLARATION.matcher(FUNCTION.matcher(text).replaceAll(";")).results().toList();
    outside.forEach(this::declare);
    outside.stream().filter(variable -> variable.group(7) != null).forEach(this::initialize);
    List<MatchResult> defined =
        FUNCTION.matcher(text).results().filter(found -> found.group(6) != null).toList();
    defined.stream()
        .flatMap(found -> DECLARATION.matcher(found.group(6)).results())
        .filter(variable -> variable.group(2).equals("shared"))
        .forEach(this::declare);
    for (MatchResult found : defined) {
      var function = new PtxFunction(this, found.group(3), found.group(1).equals("entry"));
      function.parse(
          Objects.toString(found.group(2), ""),
          Objects.toString(found.group(4), ""),
          found.group(5),
          found.group(6));
      function.sharedSize =
          shared.entrySet().stream()
              .filter(variable -> found.group(6).contains(variable.getKey()))
              .mapToInt(variable -> variable.getValue().size())
              .sum();
      functions.put(function.name, function);
    }
  }

  static int sizeOf(MatchResult declaration) {
    return Integer.parseInt(declaration.group(4))
        / Byte.SIZE
        * Integer.parseInt(Objects.toString(declaration.group(6), "1"));
  }

  static int aligned(int offset) {
    return Alignment.roundUp(offset, 128);
  }

  static long literal(String text) {
    return text.matches("0[fdx]\\p{XDigit}+U?")
        ? Long.parseUnsignedLong(text.substring(2).replace("U", ""), 16)
        : new BigInteger(text.replace("U", "")).longValue();
  }

  List<PtxFunction> entries() {
    return functions.values().stream().filter(function -> function.isEntry).toList();
  }

  PtxFunction function(String name) {
    return requireNonNull(functions.get(name), name);
  }

  Map<String, Variable> globals() {
    return globals;
  }

  /** Returns where the launch's own shared memory starts. */
  int sharedSize() {
    return sharedSize;
  }

  Optional<Long> addressOf(String name) {
    return dynamic.contains(name)
        ? Optional.of(SHARED + sharedSize)
        : Optional.ofNullable(globals.getOrDefault(name, shared.get(name))).map(Variable::address);
  }

  private void declare(MatchResult variable) {
    String name = variable.group(5);
    if (variable.group(1) != null) {
      dynamic.add(name);
      return;
    }
    int size = sizeOf(variable);
    if (variable.group(2).equals("shared")) {
      shared.put(name, new Variable(SHARED + sharedSize, size));
      sharedSize = aligned(sharedSize + size);
    } else {
      globals.put(name, new Variable(memory.allocate(MemoryKind.DEVICE, size), size));
      memory.at(globals.get(name).address(), size).fill((byte) 0);
    }
  }

  private void initialize(MatchResult variable) {
    int size = Integer.parseInt(variable.group(4)) / Byte.SIZE;
    long address = globals.get(variable.group(5)).address();
    for (String element : variable.group(7).replaceAll("generic|[(){}\\s]", "").split(",", -1)) {
      long value =
          Stream.of(element.split("\\+", -1))
              .mapToLong(term -> addressOf(term).orElseGet(() -> literal(term)))
              .sum();
      memory.at(address, size).copyFrom(MemorySegment.ofArray(new long[] {value}).asSlice(0, size));
      address += size;
    }
  }
}

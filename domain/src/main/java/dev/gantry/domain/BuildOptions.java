package dev.gantry.domain;

import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * How to build a program. Start from {@link #defaults}; each {@code with} method returns a copy.
 */
public final class BuildOptions implements Serializable {
  /** A version of OpenCL C. */
  public enum Standard {
    CL1_2,
    CL2_0,
    CL3_0;

    @Override
    public String toString() {
      return name().replace('_', '.');
    }
  }

  private static final long serialVersionUID = 1;
  private static final BuildOptions DEFAULTS = new BuildOptions(Map.of());
  private static final Pattern MACRO = Pattern.compile("[A-Za-z_]\\w*(\\([\\w, .]*\\))?");
  private static final String DEFINE = "define.";
  private static final String INCLUDE = "include.";

  /** Every option that differs from its default. One map keeps equality and the cache key whole. */
  private final TreeMap<String, String> settings;

  private BuildOptions(Map<String, String> settings) {
    this.settings = new TreeMap<>(settings);
  }

  /** OpenCL C 1.2, fully optimised, with bounds checks and the cache on. */
  public static BuildOptions defaults() {
    return DEFAULTS;
  }

  /** Restores the options that {@link #toMap} listed. */
  public static BuildOptions fromMap(Map<String, String> settings) {
    return new BuildOptions(settings);
  }

  /** Lists the options that are set, in a stable order. */
  public Map<String, String> toMap() {
    return Collections.unmodifiableMap(settings);
  }

  /** Defines a preprocessor macro. */
  public BuildOptions withDefine(String name, String value) {
    if (!MACRO.matcher(name).matches()) {
      throw ErrorCode.INVALID_ARGUMENT.error("'" + name + "' is not a macro name");
    }
    if (value.chars().anyMatch(c -> c == '\n' || c == '\r' || c == 0)) {
      throw ErrorCode.INVALID_ARGUMENT.error("the value of macro " + name + " must be one line");
    }
    return with(DEFINE + name, value);
  }

  public Map<String, String> defines() {
    Map<String, String> defines = new TreeMap<>();
    under(DEFINE).forEach((key, value) -> defines.put(key.substring(DEFINE.length()), value));
    return defines;
  }

  /** Adds a folder that {@code #include} searches, after those added before. */
  public BuildOptions withIncludeDirectory(Path directory) {
    return plus(INCLUDE, directory.toAbsolutePath());
  }

  public List<Path> includeDirectories() {
    return list(INCLUDE).stream().map(Path::of).toList();
  }

  /**
   * Instantiates a CUDA C kernel template, as a kernel named as given: {@code reduce<float, 256>}.
   */
  public BuildOptions withInstance(String kernel) {
    if (!KernelNames.isInstance(kernel)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "'" + kernel + "' is not a template with its arguments, such as reduce<float, 256>");
    }
    return plus("instance.", kernel);
  }

  public List<String> instances() {
    return list("instance.").stream().distinct().toList();
  }

  /** Sets the optimisation level, from 0 to 3. */
  public BuildOptions withOptimization(int level) {
    if (level < 0 || level > 3) {
      throw ErrorCode.INVALID_ARGUMENT.error("the optimisation level is 0 to 3, not " + level);
    }
    return with("optimization", level);
  }

  public int optimization() {
    return Integer.parseInt(settings.getOrDefault("optimization", "3"));
  }

  public BuildOptions withStandard(Standard standard) {
    return with("standard", standard.name());
  }

  public Standard standard() {
    return Standard.valueOf(settings.getOrDefault("standard", Standard.CL1_2.name()));
  }

  /** Lets the compiler reorder floating-point arithmetic, and assume no NaN or infinity. */
  public BuildOptions withFastMath(boolean fastMath) {
    return with("fastMath", fastMath);
  }

  public boolean fastMath() {
    return flag("fastMath", false);
  }

  /** Without bounds checks, a faulty kernel can corrupt memory or end the JVM. */
  public BuildOptions withBoundsChecks(boolean checks) {
    return with("boundsChecks", checks);
  }

  public boolean boundsChecks() {
    return flag("boundsChecks", true);
  }

  /** Fixes how many work-items the CPU runs at once: 1 is the scalar lowering, 0 lets it choose. */
  public BuildOptions withVectorWidth(int width) {
    if (width < 0 || width > 64 || Integer.bitCount(width) > 1) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "the vector width is a power of two up to 64, not " + width);
    }
    return with("vectorWidth", width);
  }

  public int vectorWidth() {
    return Integer.parseInt(settings.getOrDefault("vectorWidth", "0"));
  }

  /**
   * Asks the CPU to run vectors from this many rows of the range together, so that they share
   * loads, where the group and the registers have room for them. With 0 it chooses.
   */
  public BuildOptions withVectorRows(int rows) {
    if (rows < 0 || rows > 8 || Integer.bitCount(rows) > 1) {
      throw ErrorCode.INVALID_ARGUMENT.error("the vector rows are 1, 2, 4 or 8, not " + rows);
    }
    return with("vectorRows", rows);
  }

  public int vectorRows() {
    return Integer.parseInt(settings.getOrDefault("vectorRows", "0"));
  }

  /** Says whether launches take the settings that they leave open from stored tunings. */
  public BuildOptions withTunings(boolean tunings) {
    return with("tunings", tunings);
  }

  public boolean usesTunings() {
    return flag("tunings", true);
  }

  /**
   * Replaces the optimisation passes with a pipeline in the syntax of LLVM's {@code opt -passes}.
   */
  public BuildOptions withPasses(String pipeline) {
    return with("passes", pipeline);
  }

  public Optional<String> passes() {
    return Optional.ofNullable(settings.get("passes"));
  }

  /** Adds passes at a point of the build, after those added there before. */
  public BuildOptions withPassesAt(PassPoint point, String pipeline) {
    return plus(point + ".", pipeline);
  }

  public List<String> passesAt(PassPoint point) {
    return list(point + ".");
  }

  /**
   * Replaces the passes that lower MLIR to its LLVM dialect, in the syntax of {@code
   * --pass-pipeline}.
   */
  public BuildOptions withMlirPipeline(String pipeline) {
    return with("mlirPipeline", pipeline);
  }

  public Optional<String> mlirPipeline() {
    return Optional.ofNullable(settings.get("mlirPipeline"));
  }

  /**
   * Adds a name to the export list. Once there is a list, every other symbol is hidden or dropped.
   */
  public BuildOptions withExport(String name) {
    return plus("export.", name);
  }

  public List<String> exports() {
    return list("export.");
  }

  /** Adds a native library to link with: a path, or a name such as {@code z} for {@code libz}. */
  public BuildOptions withLibrary(String library) {
    return plus(
        "library.", library.matches(".*[/\\\\].*") ? Path.of(library).toAbsolutePath() : library);
  }

  public List<String> libraries() {
    return list("library.");
  }

  /** Adds a folder in which libraries are looked for, before the system's. */
  public BuildOptions withLibraryDirectory(Path directory) {
    return plus("libraryDirectory.", directory.toAbsolutePath());
  }

  public List<Path> libraryDirectories() {
    return list("libraryDirectory.").stream().map(Path::of).toList();
  }

  /**
   * Puts a prefix before every exported name, and adds {@code PREFIXlookup}, which finds a function
   * by its plain name. Objects with different prefixes can be linked into one program.
   */
  public BuildOptions withPrefix(String prefix) {
    return with("prefix", Identifiers.require("the prefix", prefix));
  }

  public Optional<String> prefix() {
    return Optional.ofNullable(settings.get("prefix"));
  }

  /** Gives a kernel or a function a second entry point, in the form that OpenMP's runtime calls. */
  public BuildOptions withOffloadEntry(String name) {
    return plus("offload.", Identifiers.require("an offload entry", name));
  }

  public List<String> offloadEntries() {
    return list("offload.").stream().distinct().toList();
  }

  public BuildOptions withoutOffloadEntries() {
    Map<String, String> kept = new TreeMap<>(settings);
    kept.keySet().removeAll(under("offload.").keySet());
    return new BuildOptions(kept);
  }

  /**
   * Applies a {@code with} method for each of some values, as in {@code withEach(names,
   * BuildOptions::withExport)}.
   */
  public <T> BuildOptions withEach(
      Collection<T> values, BiFunction<BuildOptions, T, BuildOptions> with) {
    BuildOptions options = this;
    for (T value : values) {
      options = with.apply(options, value);
    }
    return options;
  }

  /** Returns the options that matter beyond this machine, for the record in a bundle. */
  public Map<String, String> portable() {
    Map<String, String> kept = new TreeMap<>(settings);
    kept.keySet()
        .removeIf(
            key ->
                key.matches(
                    "cache|dumpDirectory|timeLimit|(include|library|libraryDirectory)\\..*"));
    return kept;
  }

  /** Writes the IR after each stage under a folder. Such a build does not use the cache. */
  public BuildOptions withDumpDirectory(Path directory) {
    return with("dumpDirectory", directory.toAbsolutePath());
  }

  public Optional<Path> dumpDirectory() {
    return Optional.ofNullable(settings.get("dumpDirectory")).map(Path::of);
  }

  public BuildOptions withCache(boolean cache) {
    return with("cache", cache);
  }

  public boolean usesCache() {
    return flag("cache", true) && dumpDirectory().isEmpty();
  }

  /** Limits the time that each step of the build may take. The default is two minutes. */
  public BuildOptions withTimeLimit(Duration limit) {
    if (!limit.isPositive()) {
      throw ErrorCode.INVALID_ARGUMENT.error("a time limit must be positive, not " + limit);
    }
    return with("timeLimit", limit);
  }

  public Duration timeLimit() {
    String limit = settings.get("timeLimit");
    return limit == null ? Duration.ofMinutes(2) : Duration.parse(limit);
  }

  private boolean flag(String key, boolean unset) {
    String value = settings.get(key);
    return value == null ? unset : Boolean.parseBoolean(value);
  }

  private Map<String, String> under(String prefix) {
    return settings.subMap(prefix, prefix + Character.MAX_VALUE);
  }

  private List<String> list(String prefix) {
    return List.copyOf(under(prefix).values());
  }

  /** Appends to a list. Its keys are numbers of one length, so that they sort in order. */
  private BuildOptions plus(String prefix, Object value) {
    return with(prefix + (1_000_000 + under(prefix).size()), value);
  }

  private BuildOptions with(String key, Object value) {
    var copy = new TreeMap<>(settings);
    copy.put(key, value.toString());
    return new BuildOptions(copy);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof BuildOptions options && settings.equals(options.settings);
  }

  @Override
  public int hashCode() {
    return settings.hashCode();
  }

  @Override
  public String toString() {
    return settings.toString();
  }
}

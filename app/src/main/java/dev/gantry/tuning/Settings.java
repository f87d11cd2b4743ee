package dev.gantry.tuning;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import java.util.Collections;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Values for what a launch leaves open.
 *
 * @param local the size of a work-group, or null to leave it to the device
 * @param vectorWidth as in {@link BuildOptions#withVectorWidth}; 0 leaves it to the device
 * @param vectorRows as in {@link BuildOptions#withVectorRows}; 0 leaves it to the device
 */
public record Settings(
    @Nullable Size local, Map<String, String> defines, int vectorWidth, int vectorRows) {
  /** Leaves everything open. */
  public static final Settings DEFAULTS = new Settings(null, Map.of(), 0, 0);

  public Settings {
    defines = Collections.unmodifiableMap(new TreeMap<>(defines));
  }

  public Settings withLocal(@Nullable Size local) {
    return new Settings(local, defines, vectorWidth, vectorRows);
  }

  public Settings withDefine(String name, String value) {
    Map<String, String> more = new TreeMap<>(defines);
    more.put(name, value);
    return withDefines(more);
  }

  public Settings withDefines(Map<String, String> defines) {
    return new Settings(local, defines, vectorWidth, vectorRows);
  }

  public Settings withVectors(int width, int rows) {
    return new Settings(local, defines, width, rows);
  }

  /** Returns those that neither the options nor the range give a value of their own. */
  public Settings leftOpenBy(BuildOptions options, Range range) {
    Map<String, String> open = new TreeMap<>(defines);
    open.keySet().removeAll(options.defines().keySet());
    return new Settings(
        range.local() == null ? local : null,
        open,
        options.vectorWidth() == 0 ? vectorWidth : 0,
        options.vectorRows() == 0 ? vectorRows : 0);
  }

  /** Whether they need code of their own, and not just another range. */
  public boolean changeCode() {
    return !withLocal(null).equals(DEFAULTS);
  }

  public Range applyTo(Range range) {
    return local == null
        ? range
        : new Range(range.dimensions(), range.global(), local, range.offset());
  }

  /** Options that change are marked, so that tuned code has cache entries of its own. */
  public BuildOptions applyTo(BuildOptions options) {
    if (!changeCode()) {
      return options;
    }
    BuildOptions tuned =
        options.withEach(
            defines.entrySet(), (some, macro) -> some.withDefine(macro.getKey(), macro.getValue()));
    tuned = vectorWidth == 0 ? tuned : tuned.withVectorWidth(vectorWidth);
    tuned = vectorRows == 0 ? tuned : tuned.withVectorRows(vectorRows);
    Map<String, String> marked = new TreeMap<>(tuned.toMap());
    marked.put(BuildKey.TUNED, "true");
    return BuildOptions.fromMap(marked);
  }

  /** Returns them as options of {@code gantry run}, for a range of some dimensions. */
  public String describe(int dimensions) {
    var text = new StringJoiner(" ").setEmptyValue("the defaults");
    if (local != null) {
      text.add("--local " + LaunchKey.spell(local, dimensions));
    }
    defines.forEach((name, value) -> text.add("-D " + name + "=" + value));
    if (vectorWidth != 0) {
      text.add("--vector-width " + vectorWidth);
    }
    if (vectorRows != 0) {
      text.add("--vector-rows " + vectorRows);
    }
    return text.toString();
  }
}

package dev.gantry.tuning;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.domain.files.FileState;
import java.io.IOException;
import java.io.StringReader;
import java.io.StringWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads a tuning as Java properties; docs/formats.md describes them. Keys are sorted and
 * {@code version} is the last, so a file that is cut short has none.
 */
final class TuningFormat {
  private static final String VERSION = "1";

  private final Properties values = new Properties();

  private TuningFormat() {}

  static Bytes write(Tuning tuning) throws IOException {
    var format = new TuningFormat();
    format.put(tuning);
    var text = new StringWriter();
    format.values.store(text, "A Gantry tuning");
    return Bytes.utf8(text.toString());
  }

  static Tuning read(Path file) {
    var format = new TuningFormat();
    try {
      format.values.load(new StringReader(Bytes.read(file).text()));
      String version = format.text("version");
      if (version.equals(VERSION)) {
        return format.tuning();
      }
      throw new IOException("it has version " + version + ", which needs a newer Gantry");
    } catch (IOException e) {
      throw GantryException.ofFile("read the tuning", file, e);
    } catch (IllegalArgumentException | GantryException e) {
      throw ErrorCode.BAD_FILE.error("the tuning " + file + " is damaged: " + e.getMessage(), e);
    }
  }

  private void put(Tuning tuning) {
    Range range = tuning.launch().range();
    Settings best = tuning.settings();
    put("source.name", tuning.name());
    put("source.sha256", tuning.build().sources());
    put("device.id", tuning.build().device());
    put("device.machine", tuning.build().machine());
    tuning.build().options().forEach((name, value) -> put("option." + name, value));
    List<String> folders = tuning.headers().folders();
    IntStream.range(0, folders.size()).forEach(i -> put("folder." + i, folders.get(i)));
    tuning.headers().files().forEach(file -> put("header." + file.path(), file.digest()));
    put("kernel.name", tuning.launch().kernel());
    put("kernel.ignoresGroups", tuning.ignoresGroups());
    put("launch.arguments", String.join(" ", tuning.launch().arguments()));
    putSize("launch.global", range.global(), range);
    putSize("launch.local", range.local(), range);
    putSize("launch.offset", range.offset(), range);
    putSize("best.local", best.local(), range);
    best.defines().forEach((name, value) -> put("best.define." + name, value));
    put("best.vectorWidth", best.vectorWidth());
    put("best.vectorRows", best.vectorRows());
    put("nanoseconds.before", tuning.before().toNanos());
    put("nanoseconds.after", tuning.after().toNanos());
    put("version", VERSION);
  }

  private void put(String key, Object value) {
    values.setProperty(key, value.toString());
  }

  private void putSize(String key, @Nullable Size size, Range range) {
    put(key, size == null ? "" : LaunchKey.spell(size, range.dimensions()));
  }

  private Tuning tuning() {
    Range items = Range.of(sizes("launch.global")).withOffset(sizes("launch.offset"));
    var build =
        new BuildKey(
            text("source.sha256"), text("device.id"), text("device.machine"), under("option."));
    var headers =
        new Headers(
            IntStream.range(0, under("folder.").size()).mapToObj(i -> text("folder." + i)).toList(),
            under("header.").entrySet().stream()
                .map(file -> new FileState(Path.of(file.getKey()).toString(), file.getValue()))
                .toList());
    var best =
        new Settings(
            withLocal(items, "best.local").local(),
            under("best.define."),
            Integer.parseInt(text("best.vectorWidth")),
            Integer.parseInt(text("best.vectorRows")));
    // This refuses values that are not valid options.
    var _ = best.applyTo(build.toOptions());
    return new Tuning(
        text("source.name"),
        build,
        headers,
        new LaunchKey(
            text("kernel.name"),
            withLocal(items, "launch.local"),
            Arrays.stream(text("launch.arguments").split(" ", -1))
                .filter(word -> !word.isEmpty())
                .toList()),
        best,
        Boolean.parseBoolean(text("kernel.ignoresGroups")),
        Duration.ofNanos(Long.parseLong(text("nanoseconds.before"))),
        Duration.ofNanos(Long.parseLong(text("nanoseconds.after"))));
  }

  private Range withLocal(Range items, String key) {
    return text(key).isEmpty() ? items : items.withLocal(sizes(key));
  }

  private long[] sizes(String key) {
    return Arrays.stream(text(key).split(",", -1)).mapToLong(Long::parseLong).toArray();
  }

  private String text(String key) {
    String value = values.getProperty(key);
    if (value == null) {
      throw new IllegalArgumentException("it has no " + key);
    }
    return value;
  }

  private Map<String, String> under(String prefix) {
    return values.stringPropertyNames().stream()
        .filter(key -> key.startsWith(prefix))
        .collect(Collectors.toMap(key -> key.substring(prefix.length()), this::text));
  }
}

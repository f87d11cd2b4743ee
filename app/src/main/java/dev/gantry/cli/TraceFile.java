package dev.gantry.cli;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.files.AtomicFile;
import dev.gantry.profile.Activity;
import dev.gantry.profile.Timeline;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Collects activities, and writes them in the JSON trace format that Perfetto and Chrome open. */
final class TraceFile implements Timeline.Listener {
  private static final int MAX_SLICES = 200_000;

  private record Slice(Activity activity, long thread, long start, long nanos) {}

  private final Path file;
  private final long origin = System.nanoTime();
  private final List<Slice> slices = new ArrayList<>();
  private final Map<Long, String> threads = new TreeMap<>();
  private final Map<Long, Long> busyUntil = new HashMap<>();
  private long dropped;

  /**
   * Refuses a file that cannot be written, or that the command line also names for something else.
   */
  TraceFile(Path file, List<String> arguments) {
    List<Path> others = new ArrayList<>();
    for (int i = 0; i < arguments.size(); i++) {
      String word = arguments.get(i);
      if (word.equals("--trace")) {
        i++;
      } else if (!word.startsWith("--trace=")) {
        filesIn(word).forEach(others::add);
      }
    }
    if (others.stream().anyMatch(other -> OutputFiles.isSame(other, file))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "the trace would overwrite "
              + file
              + ", which the command also names; choose another name");
    }
    this.file = new OutputFiles(List.of()).claim(file);
  }

  @Override
  public synchronized void finished(Activity activity, Duration time) {
    if (slices.size() == MAX_SLICES) {
      dropped++;
      return;
    }
    Thread thread = Thread.currentThread();
    threads.putIfAbsent(thread.threadId(), thread.getName());
    // A queue may hear of several commands at once, and a viewer drops slices that overlap.
    long start =
        Math.max(
            System.nanoTime() - origin - time.toNanos(),
            busyUntil.getOrDefault(thread.threadId(), 0L));
    busyUntil.put(thread.threadId(), start + time.toNanos());
    slices.add(new Slice(activity, thread.threadId(), start, time.toNanos()));
  }

  synchronized void write(PrintWriter err) {
    var events = new StringJoiner(",\n", "{\"traceEvents\": [\n", "\n]}\n");
    events.add(naming("process_name", 0, "gantry"));
    threads.forEach((id, name) -> events.add(naming("thread_name", id, name)));
    slices.forEach(slice -> events.add(format(slice)));
    AtomicFile.writeOutput(file, Bytes.utf8(events.toString()));
    if (dropped > 0) {
      err.println(
          "gantry: the trace holds the first "
              + MAX_SLICES
              + " activities, and leaves out "
              + dropped);
    }
  }

  private static String format(Slice slice) {
    Activity activity = slice.activity();
    return event(activity.name(), "X", slice.thread())
        .add("cat", activity.kind().name().toLowerCase(Locale.ROOT))
        .add("ts", BigDecimal.valueOf(slice.start(), 3))
        .add("dur", BigDecimal.valueOf(slice.nanos(), 3))
        .add(
            "args",
            new Json.Members()
                .add(
                    activity.kind() == Activity.Kind.COMPILE ? "files" : "device", activity.place())
                .add(activity.unit(), activity.size()))
        .toString();
  }

  private static String naming(String what, long thread, String name) {
    return event(what, "M", thread).add("ts", 0).add("args", Map.of("name", name)).toString();
  }

  private static Json.Members event(String name, String phase, long thread) {
    return new Json.Members().add("name", name).add("ph", phase).add("pid", 1).add("tid", thread);
  }

  /** A file is a whole argument, or follows a short option, an equals sign or a type's colon. */
  private static Stream<Path> filesIn(String word) {
    return Pattern.compile("^-\\w|[=:]|^")
        .matcher(word)
        .results()
        .map(prefix -> word.substring(prefix.end()))
        .limit(8)
        .flatMap(
            name -> {
              try {
                return Stream.of(Path.of(name));
              } catch (InvalidPathException notAFile) {
                return Stream.empty();
              }
            });
  }
}

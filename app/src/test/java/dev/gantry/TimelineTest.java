package dev.gantry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.Range;
import dev.gantry.profile.Timeline;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.logging.StreamHandler;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class TimelineTest extends OnCpu {
  private final Timeline timeline = gantry().profiler().timeline();

  @Test
  void aListenerHearsOfCompilesCopiesAndLaunchesQueuedOrNot() {
    List<String> heard = new CopyOnWriteArrayList<>();
    Timeline.Listener listener = (activity, _) -> heard.add(activity + " " + activity.size());
    timeline.addListener(listener);
    try (CommandQueue queue = cpu().newQueue()) {
      Buffer x = cpu().copyOf(new float[3]);
      Launch launch = cpu().build(saxpy()).kernel().bind(Range.of(3), 2f, x, x, 3);
      launch.run();
      queue.fill(x, 1f);
      queue.launch(launch);
      queue.replay(cpu().record(steps -> steps.launch(launch))).await();
      assertThat(x.toFloatArray()).containsOnly(9);
    } finally {
      timeline.removeListener(listener);
    }

    assertThat(heard)
        .containsSubsequence(
            "write on cpu 12",
            "saxpy on cpu 3",
            "fill on cpu 12",
            "saxpy on cpu 3",
            "replay on cpu 0",
            "read on cpu 12")
        .anyMatch(line -> line.startsWith("clang of " + saxpy().name()));
    assertThat(timeline.isOn()).isFalse();
    assertThat(timeline.compiling()).isEmpty();
  }

  @Test
  void theLoggerGetsThemAtTheDebugLevel() {
    var text = new ByteArrayOutputStream();
    Handler handler = new StreamHandler(text, new SimpleFormatter());
    handler.setLevel(Level.ALL);
    Logger logger = Logger.getLogger("dev.gantry.activity");
    logger.addHandler(handler);
    logger.setLevel(Level.FINE);
    try {
      assertRunsSaxpy(saxpy());
    } finally {
      logger.setLevel(null);
      logger.removeHandler(handler);
      handler.close();
    }

    assertThat(text.toString(UTF_8))
        .contains("clang of ", "write on cpu: 12 bytes", "saxpy on cpu: 3 work-items");
  }

  @Test
  void flightRecorderGetsThemAsEvents(@TempDir Path folder) throws IOException {
    Path file = folder.resolve("run.jfr");
    try (var recording = new jdk.jfr.Recording()) {
      recording.start();
      assertRunsSaxpy(saxpy());
      recording.dump(file);
    }

    List<RecordedEvent> events = RecordingFile.readAllEvents(file);
    assertThat(events)
        .extracting(event -> event.getEventType().getName())
        .contains("dev.gantry.Compile", "dev.gantry.Copy", "dev.gantry.Launch");
    assertThat(events)
        .filteredOn(event -> event.hasField("kernel"))
        .singleElement()
        .satisfies(
            launch -> {
              assertThat(launch.getString("kernel")).isEqualTo("saxpy");
              assertThat(launch.getLong("workItems")).isEqualTo(3);
              assertThat(launch.getDuration("time")).isPositive();
            });
    assertThat(timeline.isOn()).isFalse();
  }
}

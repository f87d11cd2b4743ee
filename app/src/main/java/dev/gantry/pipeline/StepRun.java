package dev.gantry.pipeline;

import dev.gantry.domain.BuildReport;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.Image;
import dev.gantry.domain.files.FileState;
import dev.gantry.domain.files.Folders;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;

/** Collects what one run of a step reports, for the user and for the cache. */
final class StepRun implements BuildContext {
  private final BuildRequest request;
  private final BuildRecorder recorder;
  private final Dumps dumps;
  private final List<String> warnings = new CopyOnWriteArrayList<>();
  private final List<String> log = new CopyOnWriteArrayList<>();
  private final List<BuildReport.Timing> stages = new CopyOnWriteArrayList<>();
  private final Set<Path> dependencies = ConcurrentHashMap.newKeySet();
  private final Instant start = Instant.now();
  private volatile boolean cacheable = true;

  StepRun(BuildRequest request, BuildRecorder recorder, Dumps dumps) {
    this.request = request;
    this.recorder = recorder;
    this.dumps = dumps;
  }

  @Override
  public BuildRequest request() {
    return request;
  }

  @Override
  public void warn(String message) {
    warnings.add(message);
  }

  @Override
  public void log(String line) {
    log.add(line);
  }

  @Override
  public void time(String stage, Duration elapsed) {
    stages.add(new BuildReport.Timing(stage, elapsed));
  }

  @Override
  public void dump(String stage, Supplier<String> text) {
    dumps.write(stage, text);
  }

  @Override
  public void dependsOn(Path file) {
    dependencies.add(file.toAbsolutePath());
  }

  @Override
  public void doNotCache() {
    cacheable = false;
  }

  /** Returns what to store for a result, unless it cannot be reused safely. */
  Optional<CacheEntry> toEntry(Image result) {
    return cacheable
        ? Optional.of(
            new CacheEntry(
                result,
                List.copyOf(warnings),
                List.copyOf(log),
                dependencies.stream().sorted().map(FileState::of).toList()))
        : Optional.empty();
  }

  /** Whether a file that the step depends on may have changed since the step began. */
  boolean readsNewFile() {
    return dependencies.stream().anyMatch(this::isNew);
  }

  void forgetReports() {
    warnings.clear();
    log.clear();
    stages.clear();
    dependencies.clear();
  }

  void finish(Step step, boolean cached) {
    List<BuildReport.Timing> timings =
        new ArrayList<>(
            List.of(new BuildReport.Timing(step.name(), Duration.between(start, Instant.now()))));
    stages.forEach(
        stage ->
            timings.add(
                new BuildReport.Timing(step.name() + "/" + stage.stage(), stage.elapsed())));
    recorder.add(new BuildReport(warnings, log, timings, cached));
    recorder.read(dependencies, cacheable);
  }

  /**
   * Unix has a time of last change that no copy or move preserves. File systems round times down.
   */
  private boolean isNew(Path file) {
    if (!Files.exists(file)) {
      return false;
    }
    try {
      Instant changed =
          ((FileTime)
                  Files.getAttribute(
                      file, Folders.isUnix(file) ? "unix:ctime" : "lastModifiedTime"))
              .toInstant();
      boolean wholeSeconds = changed.equals(changed.truncatedTo(ChronoUnit.SECONDS));
      return changed.plusMillis(wholeSeconds ? 2000 : 20).isAfter(start);
    } catch (IOException justRemoved) {
      return true;
    }
  }
}

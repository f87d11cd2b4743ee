package dev.gantry.pipeline;

import dev.gantry.domain.BuildReport;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.Image;
import dev.gantry.domain.files.FileState;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Step;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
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
    List<FileState> files = dependencies.stream().sorted().map(FileState::of).toList();
    return cacheable && dependencies.stream().noneMatch(this::changedDuringRun)
        ? Optional.of(new CacheEntry(result, warnings, log, files))
        : Optional.empty();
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

  private boolean changedDuringRun(Path file) {
    long modified = file.toFile().lastModified();
    return modified > start.toEpochMilli() && modified <= System.currentTimeMillis();
  }
}

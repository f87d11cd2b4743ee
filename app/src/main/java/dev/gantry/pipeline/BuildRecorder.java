package dev.gantry.pipeline;

import dev.gantry.domain.BuildReport;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;

/** Adds up the reports of the steps that have run for one program. */
public final class BuildRecorder {
  private final List<BuildReport> steps = new CopyOnWriteArrayList<>();
  private final List<BuildRecorder> parts = new CopyOnWriteArrayList<>();
  private final Set<Path> files = ConcurrentHashMap.newKeySet();
  private volatile boolean tracked = true;

  /** Returns the files that the steps depend on, unless they also depend on something unknown. */
  public Optional<Set<Path>> dependencies() {
    return tracked ? Optional.of(Set.copyOf(files)) : Optional.empty();
  }

  public BuildReport report() {
    List<BuildReport> all =
        Stream.concat(steps.stream(), parts.stream().map(BuildRecorder::report)).toList();
    return new BuildReport(
        joined(all, BuildReport::warnings).stream().distinct().toList(),
        joined(all, BuildReport::log),
        joined(all, BuildReport::timings),
        all.stream().allMatch(BuildReport::fromCache));
  }

  public void warn(String message) {
    add(new BuildReport(List.of(message), List.of(), List.of(), true));
  }

  public void log(String line) {
    add(new BuildReport(List.of(), List.of(line), List.of(), true));
  }

  /** Makes all that another build reports, now or later, a part of this one's report. */
  public void include(BuildRecorder part) {
    parts.add(part);
  }

  void read(Set<Path> dependencies, boolean nothingElse) {
    files.addAll(dependencies);
    if (!nothingElse) {
      tracked = false;
    }
  }

  void add(BuildReport step) {
    steps.add(step);
  }

  private static <T> List<T> joined(
      List<BuildReport> reports, Function<BuildReport, List<T>> part) {
    return reports.stream().flatMap(report -> part.apply(report).stream()).toList();
  }
}

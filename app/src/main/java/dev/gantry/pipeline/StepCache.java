package dev.gantry.pipeline;

import dev.gantry.domain.Image;
import dev.gantry.domain.codec.Encoder;
import dev.gantry.domain.files.CodeOrigin;
import dev.gantry.domain.files.FileState;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Cache;
import dev.gantry.ports.Step;
import dev.gantry.ports.ToolRunner;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reuses a step's result when its version, its inputs, the request and the files it read are the
 * same.
 */
final class StepCache {
  /** A plugin that is rebuilt may well keep its version, so the state of its code counts too. */
  private static final ClassValue<String> ORIGINS =
      new ClassValue<>() {
        @Override
        protected String computeValue(Class<?> step) {
          return originOf(step);
        }
      };

  private final Cache store;
  private final KeyedLock<String> building = new KeyedLock<>();

  StepCache(Cache store) {
    this.store = store;
  }

  Image run(Step step, List<Image> inputs, StepRun run, Function<BuildContext, Image> work) {
    if (!run.request().options().usesCache()) {
      Image result = work.apply(run);
      run.finish(step, false);
      return result;
    }
    String key =
        new Encoder()
            .text(step.name())
            .text(step.version())
            .text(ORIGINS.get(step.getClass()))
            .request(run.request())
            .list(inputs, Encoder::image)
            .toBytes()
            .digest();
    return building.with(
        key,
        () -> {
          Optional<CacheEntry> found =
              store.get(key).flatMap(CacheEntry::decode).filter(CacheEntry::isCurrent);
          Image result;
          if (found.isPresent()) {
            found.get().warnings().forEach(run::warn);
            found.get().log().forEach(run::log);
            found.get().dependencies().forEach(file -> run.dependsOn(Path.of(file.path())));
            result = found.get().image();
          } else {
            result = runAndStore(key, run, work);
          }
          run.finish(step, found.isPresent());
          return result;
        });
  }

  /**
   * The files are examined after the step has read them. If one is so new that it could have
   * changed in between, the step runs again, now that their state beforehand is known.
   */
  private Image runAndStore(String key, StepRun run, Function<BuildContext, Image> work) {
    Image result = work.apply(run);
    Optional<CacheEntry> entry = run.toEntry(result);
    if (entry.isPresent() && run.readsNewFile()) {
      List<FileState> before = entry.get().dependencies();
      run.forgetReports();
      result = work.apply(run);
      entry = run.toEntry(result).filter(second -> second.dependencies().equals(before));
    }
    entry.ifPresent(stable -> store.put(key, stable.encode()));
    return result;
  }

  private static String originOf(Class<?> step) {
    return CodeOrigin.of(step)
        .map(
            root ->
                Files.isDirectory(root)
                    ? root.resolve(step.getName().replace('.', '/') + ".class")
                    : root)
        .map(file -> ToolRunner.versionOf(Optional.of(file)))
        .orElse("");
  }
}

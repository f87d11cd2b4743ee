package dev.gantry.pipeline;

import dev.gantry.domain.Image;
import dev.gantry.domain.codec.Encoder;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Cache;
import dev.gantry.ports.Step;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * Reuses a step's result when its version, its inputs, the request and the files it read are the
 * same.
 */
final class StepCache {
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
            result = work.apply(run);
            run.toEntry(result).ifPresent(entry -> store.put(key, entry.encode()));
          }
          run.finish(step, found.isPresent());
          return result;
        });
  }
}

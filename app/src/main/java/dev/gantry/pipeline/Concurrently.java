package dev.gantry.pipeline;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.GantryException;
import dev.gantry.domain.invoke.Handles;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Applies a step to several inputs on all processors. */
final class Concurrently {
  private Concurrently() {}

  /** Returns the results in order, or throws the failure of the first input that has one. */
  static <T, R> List<R> map(List<T> inputs, Function<T, R> work) {
    if (inputs.size() == 1) {
      return List.of(work.apply(inputs.getFirst()));
    }
    try (ExecutorService threads =
        Executors.newFixedThreadPool(
            Math.min(inputs.size(), Runtime.getRuntime().availableProcessors()))) {
      try {
        List<Future<R>> running =
            inputs.stream().map(input -> threads.submit(() -> work.apply(input))).toList();
        List<R> results = new ArrayList<>();
        for (Future<R> result : running) {
          results.add(result.get());
        }
        return results;
      } catch (ExecutionException e) {
        throw Handles.unchecked(requireNonNull(e.getCause()));
      } catch (InterruptedException e) {
        throw GantryException.ofInterrupt("the build", e);
      } finally {
        threads.shutdownNow();
      }
    }
  }
}

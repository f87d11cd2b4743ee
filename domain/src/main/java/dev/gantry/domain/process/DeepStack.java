package dev.gantry.domain.process;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.invoke.Handles;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * Runs a native compiler that recurses deeply, on a thread of its own. Such a compiler cannot be
 * stopped, so one that takes too long is left to finish by itself.
 *
 * @param compiler what an error calls it
 */
public record DeepStack(String compiler, String threadName, long stackBytes) {
  public <T> T call(String input, Duration limit, Supplier<T> work) {
    var task = new FutureTask<T>(work::get);
    Thread.ofPlatform().name(threadName).daemon().stackSize(stackBytes).start(task);
    try {
      return task.get(TimeUnit.MILLISECONDS.convert(limit), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw Handles.unchecked(requireNonNull(e.getCause()));
    } catch (TimeoutException e) {
      throw ErrorCode.BUILD_TIMED_OUT.error(
          compiler + " took over " + limit.toMillis() + " ms to build " + input, e);
    } catch (InterruptedException e) {
      throw GantryException.ofInterrupt("the build of " + input, e);
    }
  }
}

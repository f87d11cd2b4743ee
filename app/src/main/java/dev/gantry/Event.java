package dev.gantry;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.invoke.Handles;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;

/** The completion of something that was put on a {@link CommandQueue}. It needs no closing. */
public final class Event {
  private final CompletableFuture<Duration> outcome = new CompletableFuture<>();
  private final Dispatcher.Epoch epoch;

  Event(Dispatcher.Epoch epoch) {
    this.epoch = epoch;
  }

  /** Tells whether it has succeeded or failed. */
  public boolean isDone() {
    return outcome.isDone();
  }

  /** Waits for it, and throws its failure. Interrupting the thread ends the wait, not the work. */
  public void await() {
    deviceTime();
  }

  /** Waits for it as {@link #await} does, and returns how long it ran, by the device's clock. */
  public Duration deviceTime() {
    if (!isDone()) {
      epoch.requireOtherThread();
    }
    try {
      return join();
    } finally {
      if (outcome.isCompletedExceptionally()) {
        epoch.end();
      }
    }
  }

  /**
   * Returns a future that completes as this does. Its stages run apart from the queue, so they may
   * use the queue and wait for it.
   */
  public CompletableFuture<Void> future() {
    CompletableFuture<Void> future = new CompletableFuture<>();
    var _ =
        outcome.whenCompleteAsync(
            (_, failure) -> {
              if (failure == null) {
                future.complete(null);
              } else {
                epoch.end();
                future.completeExceptionally(failure);
              }
            },
            Thread::startVirtualThread);
    return future;
  }

  /**
   * Waits without counting as the caller's having heard of a failure. The waiting queue gets an
   * exception of its own, since one {@code try} cannot take the same one from two queues.
   */
  void awaitForQueue() {
    try {
      join();
    } catch (GantryException e) {
      throw e.code().error(e.getMessage(), e);
    } catch (RuntimeException | Error e) {
      throw ErrorCode.CANCELLED.error("an event that the queue waited for failed: " + e, e);
    }
  }

  private Duration join() {
    try {
      return outcome.get();
    } catch (InterruptedException e) {
      throw GantryException.ofInterrupt("the wait for an event", e);
    } catch (ExecutionException e) {
      throw Handles.unchecked(requireNonNull(e.getCause()));
    }
  }

  void succeed(Duration deviceTime) {
    outcome.complete(deviceTime);
  }

  void fail(Throwable failure) {
    outcome.completeExceptionally(failure);
  }
}

package dev.gantry.jit;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * One call from Java into code that can call back. It gathers the failures of all the threads that
 * serve it.
 */
final class Call {
  private static final int MAX_KEPT = 100;
  private static final ThreadLocal<@Nullable Call> CURRENT = new ThreadLocal<>();

  private final String function;
  private final @Nullable Call outer;
  private final Handlers handlers;
  private final List<Throwable> failures = new ArrayList<>();
  private long failureCount;

  /** Makes a place for failures that is not the current call of any thread. */
  Call(String function) {
    this(function, null, Handlers.none());
  }

  private Call(String function, @Nullable Call outer, Handlers handlers) {
    this.function = function;
    this.outer = outer;
    this.handlers = handlers;
  }

  static Call enter(String function) {
    var call = new Call(function, CURRENT.get(), Handlers.ofCall());
    CURRENT.set(call);
    return call;
  }

  /** Returns the call that this thread serves. A thread that native code started serves none. */
  static Optional<Call> current() {
    return Optional.ofNullable(CURRENT.get());
  }

  Handlers handlers() {
    return handlers;
  }

  /** Runs part of this call on the current thread. */
  void serve(Runnable work) {
    Call before = CURRENT.get();
    CURRENT.set(this);
    try {
      handlers.during(work);
    } finally {
      CURRENT.set(before);
    }
  }

  synchronized void fail(Throwable failure) {
    failureCount++;
    if (failures.size() < MAX_KEPT) {
      failures.add(failure);
    }
  }

  /**
   * Ends the call, takes over the failures of threads that served none, and throws if there are
   * any.
   */
  void leave(Call strays) {
    CURRENT.set(outer);
    strays.drain().forEach(this::fail);
    long count = failureCount;
    List<Throwable> all = drain();
    if (all.isEmpty()) {
      return;
    }
    if (count == 1 && all.getFirst() instanceof RuntimeException only) {
      throw only;
    }
    if (count == 1 && all.getFirst() instanceof Error only) {
      throw only;
    }
    GantryException gathered =
        ErrorCode.KERNEL_FAILED.error(
            "function '"
                + function
                + "' had "
                + count
                + " error(s):"
                + all.stream()
                    .map(
                        failure ->
                            "\n  "
                                + (failure instanceof GantryException
                                    ? failure.getMessage()
                                    : failure.toString()))
                    .collect(joining()),
            all.getFirst());
    all.stream().skip(1).forEach(gathered::addSuppressed);
    throw gathered;
  }

  private synchronized List<Throwable> drain() {
    List<Throwable> all = List.copyOf(failures);
    failures.clear();
    failureCount = 0;
    return all;
  }
}

package dev.gantry.profile;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import jdk.jfr.FlightRecorder;
import org.jspecify.annotations.Nullable;

/**
 * Reports each {@link Activity} to its listeners, to the logger {@code dev.gantry.activity} at the
 * level {@code DEBUG}, and to JDK Flight Recorder. While none of them listens, nothing is timed.
 */
public final class Timeline {
  /** The system property that, set to {@code false}, spares a short process the logger's set-up. */
  public static final String LOGGING = "gantry.logging";

  private static final boolean HAS_RECORDER = ModuleLayer.boot().findModule("jdk.jfr").isPresent();

  /** Hears of activities, on the threads that run them. */
  @FunctionalInterface
  public interface Listener {
    /** Takes one that has just ended. Queued work has the time that its device measured. */
    void finished(Activity activity, Duration time);
  }

  private final List<Listener> listeners = new CopyOnWriteArrayList<>();
  private final Deque<Activity> compiling = new ConcurrentLinkedDeque<>();
  private final System.@Nullable Logger logger =
      "false".equals(System.getProperty(LOGGING)) ? null : System.getLogger("dev.gantry.activity");

  Timeline() {}

  public void addListener(Listener listener) {
    listeners.add(listener);
  }

  public void removeListener(Listener listener) {
    listeners.remove(listener);
  }

  /** Returns a build step that is under way, if there is one. */
  public Optional<Activity> compiling() {
    return Optional.ofNullable(compiling.peek());
  }

  /** Tells whether anything listens. */
  public boolean isOn() {
    return !listeners.isEmpty() || isLogging() || isRecording();
  }

  /** Runs an action as an activity, which is reported even if the action fails. */
  public <T extends @Nullable Object> T during(Activity activity, Supplier<T> action) {
    boolean step = activity.kind() == Activity.Kind.COMPILE;
    if (step) {
      compiling.add(activity);
    }
    Consumer<Duration> event = isRecording() ? FlightEvents.begin(activity) : null;
    long start = System.nanoTime();
    try {
      return action.get();
    } finally {
      report(activity, Duration.ofNanos(System.nanoTime() - start), event);
      if (step) {
        compiling.remove(activity);
      }
    }
  }

  /** Does the same for an action with no result. */
  public void run(Activity activity, Runnable action) {
    during(
        activity,
        () -> {
          action.run();
          return activity;
        });
  }

  /** Reports an activity that has just ended, and that something else has timed. */
  public void finished(Activity activity, Duration time) {
    report(activity, time, isRecording() ? FlightEvents.begin(activity) : null);
  }

  private void report(Activity activity, Duration time, @Nullable Consumer<Duration> event) {
    if (event != null) {
      event.accept(time);
    }
    if (isLogging()) {
      requireNonNull(logger)
          .log(
              System.Logger.Level.DEBUG,
              activity
                  + ": "
                  + activity.size()
                  + " "
                  + activity.unit()
                  + " in "
                  + time.toNanos() / 1000
                  + " us");
    }
    listeners.forEach(listener -> listener.finished(activity, time));
  }

  private boolean isLogging() {
    return logger != null && logger.isLoggable(System.Logger.Level.DEBUG);
  }

  /** The classes of the events are not loaded until something has started the recorder. */
  private static boolean isRecording() {
    return HAS_RECORDER && FlightRecorder.isInitialized() && FlightEvents.areEnabled();
  }
}

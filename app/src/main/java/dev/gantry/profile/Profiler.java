package dev.gantry.profile;

import com.google.inject.Inject;
import com.google.inject.Singleton;
import dev.gantry.domain.invoke.Handles;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MutableCallSite;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Adds up the wall time of launches and native calls. It is off at first, and then costs them
 * nothing.
 */
@Singleton
public final class Profiler {
  /** What was timed. */
  public enum Kind {
    KERNEL,
    FUNCTION
  }

  /** The total for one kernel or function. */
  public record Entry(Kind kind, String name, long calls, Duration time) {}

  private record Key(Kind kind, String name) {}

  /** A program that only runs kernels never needs these. */
  private static final class Timer {
    static final MethodHandle NOW =
        Handles.find(MethodHandles.publicLookup(), System.class, "nanoTime");
    static final MethodHandle FINISH =
        Handles.find(MethodHandles.lookup(), Profiler.class, "finish");
  }

  private final Map<Key, Entry> entries = new ConcurrentHashMap<>();

  /** The JIT compiler takes this as a constant, and recompiles its callers when it changes. */
  private final MutableCallSite switchedOn =
      new MutableCallSite(MethodHandles.constant(boolean.class, false));

  private final Timeline timeline = new Timeline();

  private volatile boolean enabled;

  @Inject
  Profiler() {}

  public synchronized void setEnabled(boolean on) {
    enabled = on;
    switchedOn.setTarget(MethodHandles.constant(boolean.class, on));
    MutableCallSite.syncAll(new MutableCallSite[] {switchedOn});
  }

  /** Returns the source of single compiles, copies and launches, which needs no switching on. */
  public Timeline timeline() {
    return timeline;
  }

  public boolean isEnabled() {
    return enabled;
  }

  /** Returns the totals since the last reset, the longest first. */
  public List<Entry> report() {
    return entries.values().stream().sorted(Comparator.comparing(Entry::time).reversed()).toList();
  }

  public void reset() {
    entries.clear();
  }

  /** Counts one call that began at a {@link System#nanoTime} and has just ended. */
  public void finish(Kind kind, String name, long start) {
    var call = new Entry(kind, name, 1, Duration.ofNanos(System.nanoTime() - start));
    entries.merge(
        new Key(kind, name),
        call,
        (total, _) -> new Entry(kind, name, total.calls() + 1, total.time().plus(call.time())));
  }

  /** Returns a handle whose calls are counted while the profiler is on. */
  public MethodHandle timing(String function, MethodHandle target) {
    MethodHandle timed =
        MethodHandles.foldArguments(
            Handles.thenAlways(
                target,
                long.class,
                MethodHandles.insertArguments(Timer.FINISH, 0, this, Kind.FUNCTION, function)),
            Timer.NOW);
    return MethodHandles.guardWithTest(switchedOn.dynamicInvoker(), timed, target);
  }
}

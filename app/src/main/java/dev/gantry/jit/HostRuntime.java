package dev.gantry.jit;

import com.google.inject.Inject;
import com.google.inject.Singleton;
import dev.gantry.domain.ErrorCode;
import org.jspecify.annotations.Nullable;

/**
 * The runtime that all host modules of a {@code Gantry} share. Its threads and its memoisation
 * cache are made when a module first needs them, and released with the last such module. Its
 * settings stay.
 */
@Singleton
public final class HostRuntime {
  private static final long DEFAULT_MEMO_LIMIT = 64L << 20;

  private final MemoCache memo = new MemoCache(DEFAULT_MEMO_LIMIT);
  private volatile Handlers handlers = Handlers.none();
  private int threads = Runtime.getRuntime().availableProcessors();
  private int users;
  private @Nullable ParallelLoops loops;

  @Inject
  HostRuntime() {}

  /** Replaces parts of the runtime for every module and call that does not replace them itself. */
  public void setHandlers(Handlers handlers) {
    this.handlers = handlers;
  }

  /**
   * Sets how many threads work on a parallel loop, the caller's included. Loops under way keep
   * theirs.
   */
  public synchronized void setThreads(int count) {
    if (count < 1 || count > Short.MAX_VALUE) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "the thread count is 1 to " + Short.MAX_VALUE + ", not " + count);
    }
    threads = count;
    stopThreads();
  }

  /** Limits the bytes of keys and values in the memoisation cache. The default is 64 MiB. */
  public void setMemoLimit(long bytes) {
    memo.setLimit(bytes);
  }

  /** Drops the memoised values that were stored with a tag. */
  public void evict(long tag) {
    memo.evict(tag);
  }

  /** Returns the bytes of keys and values in the memoisation cache. */
  public long memoSize() {
    return memo.size();
  }

  /** Whether any loaded module uses the runtime. */
  public synchronized boolean isActive() {
    return users > 0;
  }

  Handlers handlers() {
    return handlers;
  }

  MemoCache memo() {
    return memo;
  }

  synchronized ParallelLoops loops() {
    if (loops == null) {
      loops = new ParallelLoops(threads);
    }
    return loops;
  }

  synchronized void acquire() {
    users++;
  }

  synchronized void release() {
    if (--users == 0) {
      stopThreads();
      memo.clear();
    }
  }

  private void stopThreads() {
    if (loops != null) {
      loops.close();
      loops = null;
    }
  }
}

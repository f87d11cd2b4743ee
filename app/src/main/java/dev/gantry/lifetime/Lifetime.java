package dev.gantry.lifetime;

import dev.gantry.domain.ErrorCode;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Guards a resource against being freed under a user. Closing refuses new users, waits for the
 * present ones, closes the resource's children, and then frees it.
 */
public final class Lifetime implements Guard {
  private static final int CLOSED = Integer.MIN_VALUE;

  private final String name;
  private final Runnable free;
  private final @Nullable Lifetime parent;
  private final Set<Lifetime> children = ConcurrentHashMap.newKeySet();

  /** The number of users, and the closed bit. */
  private final AtomicInteger state = new AtomicInteger();

  private final Semaphore unused = new Semaphore(0);

  private Lifetime(String name, Runnable free, @Nullable Lifetime parent) {
    this.name = name;
    this.free = free;
    this.parent = parent;
  }

  public static Lifetime root(String name, Runnable free) {
    return new Lifetime(name, free, null);
  }

  /** Adds a resource that closes with this one, which the caller must be using. */
  public Lifetime child(String name, Runnable free) {
    var child = new Lifetime(name, free, this);
    children.add(child);
    return child;
  }

  /** Returns false if it is closed. Otherwise it stays open until {@link #release}. */
  public boolean tryAcquire() {
    for (int seen = state.get(); seen >= 0; seen = state.get()) {
      if (state.compareAndSet(seen, seen + 1)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void acquire() {
    if (!tryAcquire()) {
      throw ErrorCode.CLOSED.error(name + " is closed");
    }
  }

  @Override
  public void release() {
    if (state.decrementAndGet() == CLOSED) {
      unused.release();
    }
  }

  public <T> T use(Supplier<T> work) {
    acquire();
    try {
      return work.get();
    } finally {
      release();
    }
  }

  /** Returns once the resource is freed, by this call or by another. */
  public synchronized void close() {
    int before = state.getAndUpdate(users -> users | CLOSED);
    if (before < 0) {
      return;
    }
    if (before > 0) {
      unused.acquireUninterruptibly();
    }
    try {
      closeAll(List.copyOf(children).iterator());
    } finally {
      if (parent != null) {
        parent.children.remove(this);
      }
    }
  }

  /** One that fails, as a module's destructor can, does not keep the rest from being freed. */
  private void closeAll(Iterator<Lifetime> remaining) {
    RuntimeException failure = null;
    while (remaining.hasNext()) {
      try {
        remaining.next().close();
      } catch (RuntimeException e) {
        failure = failure == null ? e : failure;
      }
    }
    free.run();
    if (failure != null) {
      throw failure;
    }
  }
}

package dev.gantry.pipeline;

import dev.gantry.domain.GantryException;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/** Lets one thread at a time work on each key, so that the others find its result. */
public final class KeyedLock<K> {
  private final Set<K> held = new HashSet<>();

  public <T> T with(K key, Supplier<T> work) {
    acquire(key);
    try {
      return work.get();
    } finally {
      release(key);
    }
  }

  private synchronized void acquire(K key) {
    try {
      while (!held.add(key)) {
        wait();
      }
    } catch (InterruptedException e) {
      throw GantryException.ofInterrupt("the build", e);
    }
  }

  private synchronized void release(K key) {
    held.remove(key);
    notifyAll();
  }
}

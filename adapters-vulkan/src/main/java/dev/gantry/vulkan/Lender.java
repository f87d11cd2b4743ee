package dev.gantry.vulkan;

import java.util.Deque;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Keeps objects that one thread at a time may use, and makes another when all are in use. */
final class Lender<T> implements AutoCloseable {
  private final Deque<T> idle = new ConcurrentLinkedDeque<>();
  private final Supplier<T> make;
  private final Consumer<T> free;

  Lender(Supplier<T> make, Consumer<T> free) {
    this.make = make;
    this.free = free;
  }

  void lend(Consumer<T> use) {
    T lent = Objects.requireNonNullElseGet(idle.poll(), make);
    try {
      use.accept(lent);
    } finally {
      idle.push(lent);
    }
  }

  @Override
  public void close() {
    idle.forEach(free);
  }
}

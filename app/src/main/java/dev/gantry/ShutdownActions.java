package dev.gantry;

import com.google.inject.Inject;
import com.google.inject.Singleton;
import dev.gantry.ports.Shutdown;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;

/** What the back ends want done when Gantry closes. */
@Singleton
final class ShutdownActions implements Shutdown {
  private final Deque<Runnable> actions = new ConcurrentLinkedDeque<>();

  @Inject
  ShutdownActions() {}

  @Override
  public void register(Runnable action) {
    actions.push(action);
  }

  void run() {
    actions.forEach(Runnable::run);
  }
}

package dev.gantry.standin;

import java.util.function.Supplier;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Keeps a stand-in open from before a test class opens its device until after it has closed it. */
public final class AroundClass implements BeforeAllCallback, AfterAllCallback {
  private final Supplier<AutoCloseable> opening;
  private AutoCloseable standIn = () -> {};

  public AroundClass(Supplier<AutoCloseable> opening) {
    this.opening = opening;
  }

  @Override
  public void beforeAll(ExtensionContext context) {
    standIn = opening.get();
  }

  @Override
  public void afterAll(ExtensionContext context) throws Exception {
    standIn.close();
  }
}

package com.example.embedded;

import com.google.inject.Guice;
import com.google.inject.Injector;
import dev.gantry.Gantry;
import dev.gantry.GantryModule;
import dev.gantry.llvm.LlvmModule;
import java.util.Arrays;

/** Chooses the back ends by their modules. Nothing is searched for. */
public final class Application {
  private Application() {}

  public static void main(String[] arguments) {
    Injector injector = injector();
    try (var _ = injector.getInstance(Gantry.class)) {
      float[] smoothed = injector.getInstance(Smoother.class).smooth(0, 0, 8, 0, 0);
      System.out.println(Arrays.toString(smoothed));
    }
  }

  static Injector injector() {
    return Guice.createInjector(new GantryModule(), new LlvmModule());
  }
}

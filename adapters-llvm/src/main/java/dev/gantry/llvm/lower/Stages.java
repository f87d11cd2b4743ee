package dev.gantry.llvm.lower;

import dev.gantry.domain.BuildOptions;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.ports.BuildContext;
import java.time.Duration;
import java.util.function.Supplier;

/** Runs the stages of a lowering, and reports the time and the IR of each. */
record Stages(IrModule module, BuildContext build) {
  BuildOptions options() {
    return build.request().options();
  }

  void run(String name, Runnable stage) {
    timed(
        name,
        () -> {
          stage.run();
          return name;
        });
    build.dump(name, module::toString);
  }

  <T> T timed(String name, Supplier<T> stage) {
    long start = System.nanoTime();
    T result = stage.get();
    build.time(name, Duration.ofNanos(System.nanoTime() - start));
    return result;
  }
}

package dev.gantry.llvm.stages;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.PassPoint;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.ir.TargetMachine;
import dev.gantry.ports.BuildContext;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Runs the stages of a lowering on a module, and reports the time and the IR of each. */
public record Stages(IrModule module, TargetMachine machine, BuildContext build) {
  public BuildOptions options() {
    return build.request().options();
  }

  public Stages on(IrModule other) {
    return new Stages(other, machine, build);
  }

  public void run(String name, Runnable stage) {
    timed(
        name,
        () -> {
          stage.run();
          return name;
        });
    build.dump(name, module::toString);
  }

  public <T> T timed(String name, Supplier<T> stage) {
    long start = System.nanoTime();
    T result = stage.get();
    build.time(name, Duration.ofNanos(System.nanoTime() - start));
    return result;
  }

  /** Runs LLVM's usual optimisation for the level, with the changes that the options ask for. */
  public void optimize() {
    run(
        "optimise",
        () ->
            optimize(
                () -> machine.runPasses(module, "default<O" + options().optimization() + ">")));
  }

  /**
   * Runs a lowering's own optimisation, or the user's passes in its place, and those added around
   * it.
   */
  public void optimize(Runnable usual) {
    options().passesAt(PassPoint.BEFORE_OPTIMIZATION).forEach(this::runForeign);
    options().passes().ifPresentOrElse(this::runForeign, usual);
    options().passesAt(PassPoint.AFTER_OPTIMIZATION).forEach(this::runForeign);
  }

  /** Fails as a fault of Gantry's if a lowering has made invalid IR. */
  public void verify() {
    module
        .problems()
        .ifPresent(
            problems -> {
              throw new IllegalStateException("the lowered module is not valid IR: " + problems);
            });
  }

  private void runForeign(String pipeline) {
    Map<String, IrFunction> before = entryPoints();
    machine.runPasses(module, pipeline);
    Map<String, IrFunction> after = entryPoints();
    before.forEach(
        (name, function) -> {
          if (!function.equals(after.get(name))) {
            throw ErrorCode.COMPILE_FAILED.error(
                "the passes '" + pipeline + "' removed or hid the entry point '" + name + "'");
          }
        });
  }

  private Map<String, IrFunction> entryPoints() {
    return module.functions().stream()
        .filter(
            function -> !function.isDeclaration() && function.linkage() == Symbol.Linkage.EXTERNAL)
        .collect(
            Collectors.toMap(
                IrFunction::name, function -> function, (first, _) -> first, LinkedHashMap::new));
  }
}

package dev.gantry;

import dev.gantry.domain.Ability;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The launch that a search tunes, with nothing given for what is searched. */
record Subject(
    Builds builds,
    Function<Program, Kernel> kernelOf,
    Range range,
    List<@Nullable Object> arguments,
    @Nullable Duration timeLimit) {
  Device device() {
    return builds.device();
  }

  /** Returns the same launch on another device, with bounds checks. */
  Subject checkedOn(Device other) {
    return new Subject(
        new Builds(other, builds.options().withBoundsChecks(true), builds.sources()),
        kernelOf,
        range,
        arguments,
        null);
  }

  boolean isChecked() {
    return device().properties().has(Ability.BOUNDS_CHECKS) && builds.options().boundsChecks();
  }

  /** Returns the kernel, unless it has effects that its buffers do not show. */
  Kernel kernelIn(Program program) {
    Kernel kernel = kernelOf.apply(program);
    if (kernel.hasHiddenParameters()) {
      throw ErrorCode.UNSUPPORTED.error(
          "kernel '"
              + kernel.name()
              + "' calls printf or uses a program-scope variable, and the tuner can only copy and"
              + " compare buffers");
    }
    return kernel;
  }
}

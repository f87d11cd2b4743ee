package dev.gantry;

import dev.gantry.domain.Ability;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.LocalSizes;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.lifetime.Guard;
import dev.gantry.ports.Argument;
import dev.gantry.profile.Activity;
import dev.gantry.tuning.LaunchKey;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A kernel of a program. Its arguments are checked against its signature:
 *
 * <ul>
 *   <li>a number is the Java box of its type. An unsigned type takes the box of its size as bits,
 *       and an {@code Integer} suits any integer type that can hold its value;
 *   <li>a vector is an array of its components;
 *   <li>a struct, or any other value, is a {@link MemorySegment} of exactly its bytes;
 *   <li>a {@code global} or {@code constant} pointer is a {@link Buffer}, or null;
 *   <li>a {@code local} pointer is {@link LocalMemory}.
 * </ul>
 */
public final class Kernel {
  private final Program program;
  private final KernelSignature signature;
  private final long maxGroupSize;

  Kernel(Program program, KernelSignature signature) {
    this.program = program;
    this.signature = signature;
    maxGroupSize = program.code().maxGroupSize(signature).orElse(program.device().maxGroupSize());
  }

  public String name() {
    return signature.name();
  }

  public KernelSignature signature() {
    return signature.declared();
  }

  /** Runs the kernel and waits for it. */
  public void run(Range range, @Nullable Object... arguments) {
    bind(range, arguments).run();
  }

  /** Checks a range and arguments once, and compiles what they need, for any number of runs. */
  public Launch bind(Range range, @Nullable Object... arguments) {
    TunedLaunches tunings = program.tunings();
    return tunings == null
        ? bindAsGiven(range, Arguments.listOf(arguments))
        : tunings.bind(this, range, Arguments.listOf(arguments));
  }

  Launch bindAsGiven(Range range, List<@Nullable Object> arguments) {
    Range checked = check(range);
    var bound = new Arguments(signature(), program.device(), arguments);
    program.supply(signature, bound);
    Guard guard = bound.guardWith(program.lifetime());
    guard.acquire();
    try {
      return new Launch(
          new Activity(
              Activity.Kind.LAUNCH,
              name(),
              program.device().info().id(),
              checked.global().volume()),
          program.device(),
          guard,
          checked.isEmpty() ? null : program.code().prepare(signature, checked, bound.forDevice()),
          signature.output().isEmpty() ? null : run -> program.printer().run(signature, run));
    } finally {
      guard.release();
    }
  }

  /** Returns the most work-items that a group of this kernel can have on its device. */
  public long maxGroupSize() {
    return maxGroupSize;
  }

  /** Returns the range with a local size that is valid for this kernel and suits its device. */
  public Range withSuggestedLocalSize(Range range) {
    Size local =
        Objects.requireNonNullElseGet(
            signature.requiredLocalSize(),
            () ->
                LocalSizes.dividing(
                    range.global(), maxGroupSize, program.device().properties().maxLocalSize()));
    return new Range(range.dimensions(), range.global(), local, range.offset());
  }

  @Override
  public String toString() {
    return signature().toString();
  }

  /** Returns the range to launch, or refuses it. */
  Range check(Range range) {
    Range checked = signature.check(range);
    if (checked.local() != null) {
      requireWithinLimits(checked.local(), checked.global());
    }
    return checked;
  }

  /** Whether it prints or uses program-scope variables. */
  boolean hasHiddenParameters() {
    return !signature.equals(signature.declared());
  }

  /** Checks arguments, and returns what a tuning knows of their launch. */
  LaunchKey keyOf(Range range, List<@Nullable Object> arguments) {
    List<Argument> checked = new Arguments(signature(), program.device(), arguments).forDevice();
    return new LaunchKey(name(), range, ArgumentWords.of(checked, arguments));
  }

  private void requireWithinLimits(Size local, Size global) {
    DeviceProperties limits = program.device().properties();
    Size most = limits.maxLocalSize();
    String problem =
        local.volume() > maxGroupSize
            ? "is over the limit of " + maxGroupSize + " work-items"
            : local.x() > most.x() || local.y() > most.y() || local.z() > most.z()
                ? "is over the limits of " + most + " along the axes"
                : null;
    if (problem != null) {
      throw signature.refuse(
          "the local size " + local + " " + problem + " on device '" + program.device() + "'");
    }
    if (!limits.has(Ability.NON_UNIFORM_GROUPS) && !local.divides(global)) {
      throw program
          .device()
          .lacks(
              "run smaller groups at the edge of a range; make the global size "
                  + global
                  + " a multiple of the local size "
                  + local);
    }
  }
}

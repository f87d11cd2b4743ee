package dev.gantry;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.KernelSignature;
import dev.gantry.tuning.Settings;
import java.util.Optional;

/**
 * Runs candidates with bounds checks first, for a device that has none. A local size or a macro
 * that a kernel was not written for often takes it outside an array, which there could end the JVM.
 */
final class Screen implements AutoCloseable {
  private final Subject subject;
  private final KernelSignature kernel;
  private final Testbed testbed;

  private Screen(Subject subject, KernelSignature kernel) {
    this.subject = subject;
    this.kernel = kernel;
    testbed = new Testbed(subject, kernel);
  }

  /** Returns one on a device with bounds checks, if the sources can be built for it. */
  static Optional<Screen> of(Subject unchecked, Settings reference, Device device) {
    Subject subject = unchecked.checkedOn(device);
    Program program;
    try {
      program = subject.builds().with(reference);
    } catch (GantryException e) {
      if (e.code() == ErrorCode.CANCELLED) {
        throw e;
      }
      return Optional.empty();
    }
    try (program) {
      return Optional.of(new Screen(subject, subject.kernelIn(program).signature()));
    }
  }

  /** Returns the kernel as Gantry's compiler sees it, which knows more than a driver tells. */
  KernelSignature kernel() {
    return kernel;
  }

  /** Throws if the kernel fails with some settings. */
  void run(Settings settings) {
    try (Program program = subject.builds().with(settings.withVectors(0, 0))) {
      testbed.runOnce(subject.kernelIn(program), settings.applyTo(subject.range()));
    }
  }

  @Override
  public void close() {
    testbed.close();
  }
}

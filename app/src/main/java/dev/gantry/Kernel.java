package dev.gantry;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import java.util.Arrays;
import java.util.Collections;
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

  Kernel(Program program, KernelSignature signature) {
    this.program = program;
    this.signature = signature;
  }

  public String name() {
    return signature.name();
  }

  public KernelSignature signature() {
    return signature;
  }

  /** Runs the kernel and waits for it. */
  public void run(Range range, @Nullable Object... arguments) {
    bind(range, arguments).run();
  }

  /** Checks a range and arguments once, and compiles what they need, for any number of runs. */
  public Launch bind(Range range, @Nullable Object... arguments) {
    Range checked = signature.check(range);
    Size local = checked.local();
    long limit = program.device().maxGroupSize();
    if (local != null && local.volume() > limit) {
      throw signature.refuse(
          "the local size "
              + local
              + " is over the limit of "
              + limit
              + " work-items on device '"
              + program.device()
              + "'");
    }
    // A lone null arrives as the array itself.
    var bound =
        new Arguments(
            signature,
            program.device(),
            arguments == null ? Collections.singletonList(null) : Arrays.asList(arguments));
    return new Launch(
        name(),
        program.device().profiler(),
        program.lifetime(),
        bound,
        program
            .lifetime()
            .use(
                () -> {
                  bound.acquire();
                  try {
                    return checked.isEmpty()
                        ? () -> {}
                        : program.code().prepare(signature, checked, bound.forDevice());
                  } finally {
                    bound.release();
                  }
                }));
  }

  @Override
  public String toString() {
    return signature.toString();
  }
}

package dev.gantry.standin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Kernel;
import dev.gantry.LocalMemory;
import dev.gantry.OnCpu;
import dev.gantry.Program;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Runs the twelve common kernels on small inputs, and compares a device with the CPU. */
public final class SuiteResults extends OnCpu {
  /** Arrays stand for buffers, each of which is compared. */
  private record Job(String kernel, Range range, List<Object> arguments) {
    Job(String kernel, Range range, Object... arguments) {
      this(kernel, range, List.of(arguments));
    }

    List<Buffer> runIn(Program program) {
      Device device = program.device();
      Object[] values =
          arguments.stream()
              .map(
                  argument ->
                      switch (argument) {
                        case float[] floats -> device.copyOf(floats);
                        case int[] ints -> device.copyOf(ints);
                        case byte[] bytes -> device.copyOf(bytes);
                        default -> argument;
                      })
              .toArray();
      program.kernel(kernel).run(range, values);
      return Stream.of(values).filter(Buffer.class::isInstance).map(Buffer.class::cast).toList();
    }
  }

  private SuiteResults() {}

  /** Takes a program that was built from {@link #suite}. */
  public static void assertSameAsOnTheCpu(Program program) {
    try (Program reference = cpu().build(DEFAULTS.withVectorWidth(1), suite())) {
      assertThat(jobs())
          .map(Job::kernel)
          .containsExactlyInAnyOrderElementsOf(
              program.kernels().stream().map(Kernel::name).toList());
      for (Job job : jobs()) {
        List<Buffer> expected = job.runIn(reference);
        List<Buffer> actual = job.runIn(program);
        for (int i = 0; i < expected.size(); i++) {
          if (expected.get(i).type().equals(Optional.of(ScalarType.FLOAT))) {
            assertThat(actual.get(i).toFloatArray())
                .as(job.kernel())
                .containsExactly(expected.get(i).toFloatArray(), within(1e-3f));
          } else if (expected.get(i).type().equals(Optional.of(ScalarType.INT))) {
            assertThat(actual.get(i).toIntArray())
                .as(job.kernel())
                .isEqualTo(expected.get(i).toIntArray());
          }
        }
      }
    }
  }

  private static List<Job> jobs() {
    var random = new Random(1);
    IntFunction<float[]> floats = length -> tabulateFloats(length, _ -> 0.5 + random.nextFloat());
    Range tiles = Range.of(32, 32).withLocal(16, 16);
    byte[] bytes = new byte[512 * 21];
    random.nextBytes(bytes);
    return List.of(
        new Job("saxpy", Range.of(1009), 2.5f, floats.apply(1009), floats.apply(1009), 1001),
        new Job(
            "reduce_sum",
            Range.of(192).withLocal(64),
            floats.apply(192),
            new float[3],
            LocalMemory.of(64)),
        new Job(
            "matmul", Range.of(23, 23), floats.apply(529), floats.apply(529), new float[529], 23),
        new Job("matmul_tiled", tiles, floats.apply(1024), floats.apply(1024), new float[1024], 32),
        new Job(
            "black_scholes",
            Range.of(99),
            floats.apply(99),
            floats.apply(99),
            floats.apply(99),
            new float[99],
            0.02f,
            0.3f),
        new Job("mandelbrot", Range.of(16, 16), new int[256], 16, 12),
        new Job("nbody", Range.of(22).withLocal(11), floats.apply(88), new float[88], 22),
        new Job("stencil", Range.of(67, 5), floats.apply(335), new float[335], 67, 5),
        new Job("histogram", Range.of(512).withLocal(256), bytes, new int[256], 21),
        new Job(
            "spmv",
            Range.of(40),
            tabulate(41, row -> row * (row - 1) / 2),
            tabulate(780, _ -> random.nextInt(40)),
            floats.apply(780),
            floats.apply(40),
            new float[40]),
        new Job("transpose", tiles, floats.apply(1024), new float[1024], 32),
        new Job(
            "scan",
            Range.of(128).withLocal(64),
            tabulate(128, _ -> random.nextInt(100)),
            new int[128],
            LocalMemory.of(64)));
  }
}

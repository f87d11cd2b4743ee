package dev.gantry.random;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Devices;
import dev.gantry.Kernel;
import dev.gantry.OnCpu;
import dev.gantry.OnEveryLoweredDevice;
import dev.gantry.Program;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.util.Random;
import java.util.stream.Stream;

/**
 * Runs random control flow around shuffles twice: with each warp as a block of its own, where the
 * branches are uniform and stay as they are, and with all warps in one block, where they diverge.
 */
final class RandomWarpTest extends OnCpu {
  private static final int WARPS = 5;
  private static final int KERNELS = Integer.getInteger("gantry.warpKernels", 2);

  @OnEveryLoweredDevice
  void warpsOfOneBlockDoWhatTheyWouldAlone(String id) {
    Device device = Devices.open(id);
    for (int seed = 0; seed < KERNELS; seed++) {
      String source =
          """
          template <bool Alone> __global__ void walk(unsigned *out, unsigned n) {
            unsigned warp = Alone ? blockIdx.x : threadIdx.x / 32, lane = threadIdx.x %% 32;
            unsigned x = warp * 32 + lane, i0 = 0, i1 = 0;
            %s
          done:
            out[warp * 32 + lane] = x + __shfl_sync(~0u, x, 7);
          }
          template __global__ void walk<true>(unsigned *, unsigned);
          template __global__ void walk<false>(unsigned *, unsigned);
          """
              .formatted(block(new Random(seed * 7919L), 0, false));
      try (Program program = device.build(Source.cuda(source))) {
        assertThat(run(program.kernel("walk<false>"), Range.grid(1).withBlock(32 * WARPS), device))
            .as(source)
            .isEqualTo(run(program.kernel("walk<true>"), Range.grid(WARPS).withBlock(32), device));
      }
    }
  }

  private static int[] run(Kernel kernel, Range range, Device device) {
    Buffer out = device.allocate(ScalarType.UINT, 32 * WARPS);
    kernel.run(range, out, 2);
    return out.toIntArray();
  }

  private static String block(Random random, int depth, boolean inLoop) {
    return Stream.generate(() -> statement(random, depth, inLoop))
        .limit(random.nextInt(2, 4))
        .collect(joining("\n", "{\n", "\n}"));
  }

  private static String statement(Random random, int depth, boolean inLoop) {
    String counter = "i" + depth;
    return switch (random.nextInt(depth < 2 ? 11 : 5)) {
      case 0, 1 -> "x = x * 3 + __shfl_xor_sync(~0u, x, " + random.nextInt(1, 32) + ");";
      case 2 -> "if (x & 4) x ^= __activemask(); else for (unsigned k = x % 3; k; k--) x += k;";
      case 3 -> when(random) + (inLoop ? (random.nextBoolean() ? "break;" : "continue;") : "x++;");
      case 4 ->
          when(random)
              + when(random)
              + (random.nextBoolean() ? "goto done;" : "{ out[warp * 32 + lane] = ~x; return; }");
      case 5, 6 ->
          when(random)
              + block(random, depth + 1, inLoop)
              + " else "
              + block(random, depth + 1, inLoop);
      case 7 ->
          "switch ("
              + value(random)
              + ") { case 0: "
              + block(random, depth + 1, inLoop)
              + " case 2: "
              + block(random, depth + 1, inLoop)
              + " }";
      default ->
          "for (%s = 0; %s <= %s; %s++) "
                  .formatted(
                      counter, counter, random.nextBoolean() ? "n" : "(warp + n) % 3", counter)
              + block(random, depth + 1, true);
    };
  }

  private static String when(Random random) {
    return "if (" + value(random) + " == 1) ";
  }

  private static String value(Random random) {
    return "("
        + (random.nextInt(3) == 0 ? "n" : "warp")
        + " + i"
        + random.nextInt(2)
        + " + "
        + random.nextInt(3)
        + ") % 3";
  }
}

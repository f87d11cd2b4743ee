package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.util.Map;
import java.util.function.IntUnaryOperator;

/** Lanes of a warp that go different ways either meet, or fail the launch. */
final class CudaArmsTest extends OnCpu {
  private static final Source ARMS = resource("cuda/arms.cu");
  private static final int THREADS = 64;
  private static final int ROUNDS = 3;

  @OnEveryLoweredDevice
  void loopsInDifferentArmsGoRoundTogether(String id) {
    int[] ids = tabulate(THREADS, i -> i);
    assertThat(run(id, "in_loops")).isEqualTo(mixed(ids, 3));
    assertThat(run(id, "in_nests")).isEqualTo(mixed(mixed(mixed(ids, 2), 2), 2));
  }

  @OnEveryLoweredDevice
  void tilesAndReductionsMeetAcrossArms(String id) {
    assertThat(run(id, "in_tiles"))
        .isEqualTo(tabulate(THREADS, i -> 48 + (i % 2 == 0 ? i ^ 1 : -(i ^ 3))));
  }

  @OnEveryLoweredDevice
  void lanesThatNobodyWouldWaitForMayBeAbsent(String id) {
    IntUnaryOperator own = lane -> lane < 4 ? 64 : lane < 8 ? 32 : lane < 16 ? 24 : 17;
    assertThat(run(id, "excused"))
        .isEqualTo(tabulate(THREADS, i -> i % 32 == 31 ? 0 : own.applyAsInt(i % 32) + 64));
  }

  @OnEveryLoweredDevice
  void lanesThatMissEachOtherFailTheLaunch(String id) {
    Map.of("loop_and_line", "8", "other_rounds", "54", "after_the_branch", "61")
        .forEach(
            (kernel, line) ->
                assertFails(
                    ErrorCode.KERNEL_FAILED,
                    () -> run(id, kernel),
                    kernel,
                    "did not reach the same call",
                    line));
  }

  private static int[] mixed(int[] start, int arms) {
    int[] x = start;
    for (int round = 0; round < ROUNDS; round++) {
      int[] before = x;
      int flips = round + 1;
      x = tabulate(THREADS, i -> before[i] * (2 + i % arms) + before[i ^ flips]);
    }
    return x;
  }

  private static int[] run(String id, String kernel) {
    Device device = Devices.open(id);
    Buffer out = device.allocate(ScalarType.INT, THREADS);
    device.build(ARMS).kernel(kernel).run(Range.grid(1).withBlock(THREADS), out, ROUNDS);
    return out.toIntArray();
  }
}

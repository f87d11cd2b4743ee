package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class CudaWarpTest extends OnCpu {
  private static final Source WARPS = resource("cuda/warps.cu");

  @OnEveryLoweredDevice
  void shufflesKeepToTheirSegments(String id) {
    assertThat(run(id, "shuffles", Range.grid(2).withBlock(64), 6 * 128))
        .isEqualTo(
            rows(
                128,
                i ->
                    IntStream.of(
                        i - i % 32 + 3,
                        i % 8 < 3 ? i : i - 3,
                        i % 16 < 11 ? i + 5 : i,
                        i ^ 9,
                        i % 8 < 4 ? i : i - 4,
                        4 * (i - i % 4) + 6)));
  }

  @OnEveryLoweredDevice
  void votesCountTheThreadsThatHaveNotReturned(String id) {
    int n = 75;
    assertThat(run(id, "votes", Range.grid(2).withBlock(64), 5 * n, n))
        .isEqualTo(
            rows(
                n,
                i ->
                    IntStream.of(
                        lanes(i, other -> other < n && other % 3 == 0),
                        (i / 32 == 1 ? 1 : 0) + (i < 32 ? 0 : 2),
                        i % 2 * lanes(i, other -> other < n && other % 2 == 1),
                        lanes(i, other -> other / 5 == i / 5),
                        i < 64 ? 16 * 4 + 3 : 3 * 4)));
  }

  @OnEveryLoweredDevice
  void theUsualReductionsGiveEachBlocksSum(String id) {
    Device device = Devices.open(id);
    Program program = device.build(WARPS);
    int[] in = tabulate(256, i -> i * i % 97);
    for (String name : List.of("by_shuffles", "in_lockstep", "by_syncwarp")) {
      Buffer sums = device.allocate(ScalarType.INT, 2);
      program.kernel(name).run(Range.grid(2).withBlock(128), device.copyOf(in), sums);
      assertThat(sums.toIntArray())
          .as(name)
          .isEqualTo(tabulate(2, block -> Arrays.stream(in, 128 * block, 128 * block + 128).sum()));
    }
  }

  @OnEveryLoweredDevice
  void eachWarpReducesItsOwnRowsOfFloats(String id) {
    assertThat(run(id, "by_rows", Range.grid(1).withBlock(96), 7, 7))
        .isEqualTo(tabulate(7, row -> 32 * 31 * row - 16 * 31));
  }

  @OnEveryLoweredDevice
  void lanesMeetAcrossTheArmsOfABranch(String id) {
    assertThat(run(id, "in_arms", Range.grid(1).withBlock(64), 3 * 64))
        .isEqualTo(
            rows(
                64,
                i ->
                    IntStream.of(
                        List.of(1, -1, 2).get(i % 3) * (i ^ (i % 3 + 1)),
                        32,
                        lanes(i, other -> other % 3 == i % 3))));
  }

  @OnEveryLoweredDevice
  void warpsGoTheirOwnWaysThroughLoops(String id) {
    assertThat(run(id, "ragged", Range.grid(2).withBlock(96), 192, 2))
        .isEqualTo(rows(6, warp -> Arrays.stream(ragged(warp))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm_75", "gfx90a"})
  void gpusUseTheirOwnInstructions(String target) {
    assertThat(CudaTest.assembly(DEFAULTS, WARPS, target))
        .contains(
            target.startsWith("sm")
                ? List.of("shfl.sync.down", "vote.sync.ballot", "bar.warp.sync")
                : List.of("ds_bpermute"))
        .doesNotContain("gantry_scratch_lanes");
  }

  @Test
  void openClDriversAreRefused() {
    assertFails(
        ErrorCode.UNSUPPORTED,
        () -> CudaTest.assembly(DEFAULTS, WARPS, "spirv64"),
        "warp functions");
  }

  private static int[] ragged(int warp) {
    int[] x = tabulate(32, lane -> 32 * warp + lane);
    for (int round = 0; round < warp + 2; round++) {
      if ((round + warp) % 3 == 0) {
        continue;
      }
      for (int inner = 0; inner <= warp % 2; inner++) {
        int[] before = x.clone();
        int flips = round + inner + 1;
        Arrays.setAll(x, lane -> before[lane] + (before[lane ^ flips] >> 1));
      }
      int shown = x[round];
      Arrays.setAll(x, lane -> lane < 16 ? x[lane] ^ shown : x[lane]);
      if (warp == 4 && round == 3) {
        break;
      }
      if (warp == 1 && round == 1) {
        return tabulate(32, lane -> -x[lane]);
      }
    }
    return tabulate(32, lane -> x[lane] + x[31]);
  }

  private static int[] run(String id, String kernel, Range range, int results, Object... more) {
    Device device = Devices.open(id);
    Buffer out = device.allocate(ScalarType.INT, results);
    device
        .build(WARPS)
        .kernel(kernel)
        .run(range, Stream.concat(Stream.of(out), Stream.of(more)).toArray());
    return out.toIntArray();
  }

  private static int[] rows(int count, IntFunction<IntStream> row) {
    return IntStream.range(0, count).flatMap(row).toArray();
  }

  /** Returns the mask of the threads in a thread's warp that pass a test. */
  private static int lanes(int thread, IntPredicate test) {
    return IntStream.range(0, 32)
        .filter(lane -> test.test(thread - thread % 32 + lane))
        .map(lane -> 1 << lane)
        .sum();
  }
}

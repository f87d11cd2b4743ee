package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A kernel that is compiled for its arguments gives the results that any other variant does. */
final class SpecializationTest extends OnCpu {
  private static final int ITEMS = 1 << 14;

  @Test
  void aSmallIntegerThatChangesStopsBeingCompiledIn() {
    Program program =
        cpu()
            .build(
                DEFAULTS.withCache(false),
                Source.openCl(
                    """
                    kernel void k(global int *out, int count, char step) {
                      int sum = 0;
                      for (int i = 0; i < count; i++) sum += step + (i ^ get_global_id(0));
                      out[get_global_id(0)] = sum;
                    }
                    """));
    Buffer out = ints(ITEMS);
    for (int count : new int[] {3, 0, 5, 6, 7, 3, -1, 40}) {
      program.kernel().run(Range.of(ITEMS), out, count, 2);
      assertThat(out.toIntArray())
          .isEqualTo(tabulate(ITEMS, id -> IntStream.range(0, count).map(i -> 2 + (i ^ id)).sum()));
    }
    assertThat(program.report().log()).filteredOn(line -> line.startsWith("kernel 'k'")).hasSize(3);
  }

  @Test
  void everyKindOfTotalIncludesWhatTheBufferHeld() {
    Kernel kernel =
        compile(
            """
            kernel void k(global int *counts, global int *least, global uint *most, global int *bits, global int *mixed) {
              int i = get_global_id(0);
              atomic_sub(&counts[i % 3], 1);
              atomic_min(&least[i & 1], i + 5);
              atomic_max(most, i);
              if (i < 4) atomic_and(bits, ~(1 << i));
              atomic_inc(mixed);
              atomic_or(mixed + 1, i);
            }
            """);
    List<Buffer> totals =
        Stream.of(
                new int[] {0, 0, 0, 9}, new int[] {3, 99}, new int[1], new int[] {255}, new int[2])
            .map(cpu()::copyOf)
            .toList();
    kernel.run(Range.of(ITEMS), totals.toArray());
    assertThat(totals)
        .map(Buffer::toIntArray)
        .containsExactly(
            new int[] {-5462, -5461, -5461, 9},
            new int[] {3, 6},
            new int[] {ITEMS - 1},
            new int[] {240},
            new int[] {ITEMS, ITEMS - 1});
    assertFails(
        ErrorCode.OUT_OF_BOUNDS,
        () -> kernel.run(Range.of(ITEMS), ints(2), ints(2), ints(1), ints(1), ints(2)),
        "'counts'");
  }

  @Test
  void aCounterWhoseValueIsUsedStaysShared() {
    Buffer tickets = ints(ITEMS);
    compile(
            "kernel void k(global int *next, global int *out) { out[get_global_id(0)] ="
                + " atomic_inc(next); }")
        .run(Range.of(ITEMS), ints(1), tickets);
    assertThat(IntStream.of(tickets.toIntArray()).sorted().toArray())
        .isEqualTo(tabulate(ITEMS, i -> i));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "int old; do old = as_int(*sum); while (atomic_cmpxchg((volatile global int *)sum, old,"
            + " as_int(as_float(old) + x)) != old);",
        "int seen = as_int(*sum), old; do { old = seen; seen = atomic_cmpxchg((volatile global int"
            + " *)sum, old, as_int(x + as_float(old))); } while (seen != old);"
      })
  void addingToAFloatByCompareExchangeIsVectorised(String addition) {
    Program program =
        cpu()
            .build(
                Source.openCl(
                    "kernel void k(volatile global float *sums) { float x = get_global_id(0) & 3;"
                        + " volatile global float *sum = sums + get_global_id(0) % 2; "
                        + addition
                        + " }"));
    Buffer sums = cpu().copyOf(new float[] {1, 2, -0f});
    program.kernel().run(Range.of(ITEMS), sums);
    assertThat(sums.toFloatArray()).isEqualTo(new float[] {1 + ITEMS / 2f, 2 + ITEMS, -0f});
    assertThat(program.report().log()).noneMatch(line -> line.contains("may wait"));
  }
}

package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class LanguageTest extends AtEveryWidth {
  @Test
  void workItemFunctionsDescribeARangeWithAnOffset() {
    Buffer out = ints(6 * 4 * 6 * 8);
    kernel(
            """
        kernel void k(global int *out, int axis) {
          size_t x = get_global_id(0) - 10, y = get_global_id(1) - 20, z = get_global_id(2) - 30;
          vstore8((int8)(get_global_id(axis), get_local_id(0), get_group_id(2), get_num_groups(1), get_work_dim(),
                         get_global_offset(axis), get_local_size(axis + 2), get_global_size(2)), (z * 4 + y) * 6 + x, out);
        }""")
        .run(Range.of(6, 4, 6).withLocal(3, 2, 2).withOffset(10, 20, 30), out, 1);
    assertThat(out.toIntArray())
        .containsExactly(
            IntStream.range(0, 144)
                .flatMap(i -> IntStream.of(20 + i / 6 % 4, i % 3, i / 48, 2, 3, 20, 1, 6))
                .toArray());
  }

  @Test
  void idsMayExceed32Bits() {
    Buffer out = cpu().allocate(ScalarType.LONG, 40);
    long offset = (1L << 32) - 17;
    kernel(
            "kernel void k(global long *out) { out[get_global_id(0) - get_global_offset(0)] = get_global_id(0) + (int)get_global_id(0); }")
        .run(Range.of(40).withOffset(offset), out);
    assertThat(out.toLongArray())
        .containsExactly(LongStream.range(offset, offset + 40).map(id -> id + (int) id).toArray());
  }

  @Test
  void anIndexThatWrapsBetweenLanesIsRight() {
    Buffer out = ints(40);
    kernel(
            "kernel void k(global const int *in, global int *out, uint start) { uint u = start + get_global_id(0); out[get_global_id(0)] = in[(ulong)u > 99 ? (ulong)u - start : u + 50]; }")
        .run(Range.of(40), cpu().copyOf(tabulate(100, i -> i)), out, -5);
    assertThat(out.toIntArray()).containsExactly(tabulate(40, i -> i < 5 ? i : i + 45));
  }

  @Test
  void aChosenLocalSizeDividesTheRange() {
    Buffer out = ints(1);
    kernel(
            "kernel void k(global int *out) { if (get_local_id(0) == 0) atomic_add(out, get_local_size(0)); }")
        .run(Range.of(1001), out);
    assertThat(out.toIntArray()).containsExactly(1001);
  }

  @Test
  void openCl2AllowsASmallerGroupAtTheEdge() {
    Buffer out = ints(50);
    compile(
            options().withStandard(BuildOptions.Standard.CL2_0),
            """
        kernel void k(global int *out) {
          local int ids[32];
          int own = ids[get_local_id(0)] = get_global_id(0);
          barrier(CLK_LOCAL_MEM_FENCE);
          out[own] = ids[get_local_size(0) - 1] + 100 * get_enqueued_local_size(0);
        }""")
        .run(Range.of(50).withLocal(32), out);
    assertThat(out.toIntArray()).containsExactly(tabulate(50, i -> 3200 + (i < 32 ? 31 : 49)));
  }

  @Test
  void aSmallPrivateArrayIsFilledByNestedLoops() {
    Buffer out = ints(37);
    kernel(
            """
        kernel void k(global int *out) {
          int i = get_global_id(0), sums[20];
          for (int j = 0; j < 20; j++) sums[j] = i;
          for (int round = 0; round < 2; round++)
            for (int j = 1; j < 20; j++) sums[j] += sums[j - 1];
          out[i] = sums[19];
        }""")
        .run(Range.of(37), out);
    assertThat(out.toIntArray()).containsExactly(tabulate(37, i -> 210 * i));
  }

  @Test
  void divisionByZeroDoesNotTrap() {
    Buffer out = ints(35);
    kernel(
            """
        kernel void k(global int *out, int zero, int lowest) {
          int i = get_global_id(0), d = i % 3 - 1;
          volatile long sink = lowest / (zero - 1) + 7 / zero + lowest / d + lowest % d + (uint)i / (uint)zero + LONG_MIN / (long)d + (ulong)i % (ulong)d + (char)i / (char)d;
          out[i] = d == 0 ? 5 : 100 / d;
        }""")
        .run(Range.of(35), out, 0, Integer.MIN_VALUE);
    assertThat(out.toIntArray())
        .containsExactly(tabulate(35, i -> i % 3 == 1 ? 5 : 100 / (i % 3 - 1)));
  }

  @ParameterizedTest
  @ValueSource(ints = {1, -1, 3, 49, -7, 65537, Integer.MAX_VALUE, Integer.MIN_VALUE})
  void divisionByAnArgumentIsExact(int divisor) {
    int[] in =
        tabulate(
            300,
            i -> i < 4 ? Integer.MAX_VALUE + i - 1 : (i - 150) / 3 * divisor * 1021 + i % 3 - 1);
    Buffer out = ints(4 * 300);
    kernel(
            "kernel void k(global const int *in, global int4 *out, int d) { int n = in[get_global_id(0)]; out[get_global_id(0)] = (int4)(n / d, n % d, (uint)n / d, (uint)n % d); }")
        .run(Range.of(300), cpu().copyOf(in), out, divisor);
    assertThat(out.toIntArray())
        .containsExactly(
            Arrays.stream(in)
                .flatMap(
                    n ->
                        IntStream.of(
                            n / divisor,
                            n % divisor,
                            Integer.divideUnsigned(n, divisor),
                            Integer.remainderUnsigned(n, divisor)))
                .toArray());
  }

  @Test
  void structsWorkInBuffersAndByValue() {
    ByteBuffer scale =
        ByteBuffer.allocate(24)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(0, (byte) 2)
            .putInt(4, 10)
            .putInt(8, 20)
            .putDouble(16, 0.5);
    Buffer out = cpu().allocateBytes(24 * 19);
    kernel(
            """
        typedef struct { char tag; int pair[2]; double weight; } Item;
        Item shifted(Item item, int by) { item.pair[by & 1] += by; return item; }
        kernel void k(global Item *out, Item seed) {
          int i = get_global_id(0);
          seed.weight *= i;
          out[i] = shifted(seed, i);
          out[i].tag += i;
        }""")
        .run(Range.of(19), out, MemorySegment.ofArray(scale.array()));
    ByteBuffer got = ByteBuffer.wrap(out.toByteArray()).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < 19; i++) {
      assertThat(
              List.<Number>of(
                  got.get(24 * i),
                  got.getInt(24 * i + 4),
                  got.getInt(24 * i + 8),
                  got.getDouble(24 * i + 16)))
          .containsExactly((byte) (2 + i), 10 + (i % 2 == 0 ? i : 0), 20 + i % 2 * i, 0.5 * i);
    }
  }

  @Test
  void vectorsAreSwizzledComparedAndIndexed() {
    Buffer data = cpu().copyOf(tabulateFloats(4 * 21, i -> i));
    kernel(
            """
        kernel void k(global float4 *data, float3 step) {
          int i = get_global_id(0);
          float4 v = data[i].wzyx;
          v.xyz += step;
          v[i & 3] = -1;
          if (i != 7) data[i] = v > 40 ? v * 2 : v;
        }""")
        .run(Range.of(21), data, new float[] {1, 2, 3});
    assertThat(data.toFloatArray())
        .containsExactly(
            tabulateFloats(
                4 * 21,
                at -> {
                  int value =
                      at % 4 == at / 4 % 4 ? -1 : at / 4 * 4 + 3 - at % 4 + (at % 4 + 1) % 4;
                  return at / 4 == 7 ? at : value > 40 ? 2 * value : value;
                }));
  }

  @Test
  void atomicsGiveEachWorkItemItsOwnResult() {
    Buffer state = cpu().copyOf(new int[] {0, -1000, 0, 0});
    Buffer slots = ints(300);
    kernel(
            """
        kernel void k(global int *state, global int *slots) {
          local int here;
          int i = get_global_id(0);
          if (get_local_id(0) == 0) here = 0;
          barrier(CLK_LOCAL_MEM_FENCE);
          if (i % 3 != 0) slots[atomic_inc(state)] = i;
          atomic_max(state + 1, -i - 5);
          if (atomic_cmpxchg(&here, 0, 1) == 0) atomic_inc(state + 2);
          atomic_xor(state + 3, 1 << i % 31);
        }""")
        .run(Range.of(300).withLocal(30), state, slots);
    assertThat(state.toIntArray())
        .containsExactly(
            200,
            -5,
            10,
            IntStream.range(0, 300).map(i -> 1 << (i % 31)).reduce(0, (a, b) -> a ^ b));
    assertThat(Arrays.copyOf(slots.toIntArray(), 200))
        .containsExactlyInAnyOrder(IntStream.range(0, 300).filter(i -> i % 3 != 0).toArray());
  }

  @Test
  @Timeout(60)
  void aSpinLockDoesNotDeadlockItsOwnVector() {
    Buffer state = ints(2);
    kernel(
            "kernel void k(volatile global int *state) { while (atomic_xchg(state, 1)); state[1]++; atomic_xchg(state, 0); }")
        .run(Range.of(5000), state);
    assertThat(state.toIntArray()).containsExactly(0, 5000);
  }

  @Test
  void localPointersMaySwapAcrossBarriers() {
    Buffer out = ints(24);
    kernel(
            """
        kernel void k(global int *out, local int *restrict front, int rounds) {
          local int spare[24];
          local int *from = front, *to = spare;
          int i = get_local_id(0);
          from[i] = i;
          while (rounds--) {
            barrier(CLK_LOCAL_MEM_FENCE);
            to[i] = from[(i + 1) % 24];
            local int *held = from; from = to; to = held;
          }
          out[i] = from[i];
        }""")
        .run(Range.of(24).withLocal(24), out, LocalMemory.of(24), 5);
    assertThat(out.toIntArray()).containsExactly(tabulate(24, i -> (i + 5) % 24));
  }

  @Test
  void oneBufferMayBePassedTwice() {
    Buffer both = ints(70);
    kernel(
            "kernel void k(global int *a, global int *b) { int i = get_global_id(0); a[i] = 1; b[i] = 2; a[i] += 10; }")
        .run(Range.of(70), both, both);
    assertThat(both.toIntArray()).containsOnly(12);
  }

  @Test
  void aPrivateArrayMayBeLargerThanAStack() {
    Buffer out = ints(5);
    kernel(
            "kernel void k(global int *out, int n) { int big[4 << 20]; for (int j = 0; j < n; j++) big[j] = j + get_global_id(0); out[get_global_id(0)] = big[n - 1 - out[get_global_id(0)]]; }")
        .run(Range.of(5), out, 4 << 20);
    assertThat(out.toIntArray()).containsExactly(tabulate(5, i -> (4 << 20) - 1 + i));
  }

  @Test
  void pointersMayBeKeptInMemory() {
    Buffer out = ints(20);
    kernel(
            """
        constant int table[] = {5, 6, 7};
        kernel void k(global int *a, global int *b, global int *out) {
          int i = get_global_id(0), own[2] = {i, -i};
          global int *buffers[] = {a, b + 1, b};
          int *cells[] = {own, own + 1};
          out[i] = buffers[i % 3][0] + *cells[i & 1] + table[i % 3];
        }""")
        .run(Range.of(20), cpu().copyOf(new int[] {100}), cpu().copyOf(new int[] {300, 200}), out);
    assertThat(out.toIntArray())
        .containsExactly(tabulate(20, i -> 100 * (i % 3 + 1) + (i % 2 == 0 ? i : -i) + 5 + i % 3));
  }

  @Test
  void differentBarriersInOneGroupFailTheLaunch() {
    Kernel kernel =
        kernel(
            "kernel void k(global int *out) { if (get_local_id(0) < 3) { barrier(1); out[0] = 1; } else { barrier(1); out[1] = 1; } }");
    assertFails(
        ErrorCode.KERNEL_FAILED,
        () -> kernel.run(Range.of(8).withLocal(8), ints(2)),
        "different barriers");
  }
}

package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gantry.domain.Ability;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.LongStream;

/** Odd arguments and odd ranges, on every device. */
final class LaunchCornersTest extends OnCpu {
  private static final Source KERNELS = resource("language/launches.cl");

  @OnEveryDevice
  void structsAndVectorsOfAnySizeAreArguments(String id) {
    Device device = Devices.open(id);
    ByteBuffer mixed = ByteBuffer.allocate(96).order(ByteOrder.LITTLE_ENDIAN);
    mixed
        .putFloat(60, 1e6f)
        .putShort(68, (short) -20)
        .putLong(72, 0x0706050403020100L)
        .put(80, (byte) 1);
    Buffer out = device.allocate(ScalarType.LONG, 20);
    device
        .build(KERNELS)
        .kernel("arguments")
        .run(
            Range.of(20),
            (byte) -3,
            MemorySegment.ofArray(new byte[] {10, 20, 30}),
            MemorySegment.ofBuffer(mixed),
            (short) 50_000,
            LongStream.range(0, 16).map(i -> i << 40).toArray(),
            new byte[] {1, 2, (byte) 200},
            MemorySegment.ofArray(tabulate(300, i -> i)),
            out);
    assertThat(out.toLongArray())
        .isEqualTo(
            LongStream.range(0, 20)
                .map(i -> 296 + 10 * (1 + i % 3) + 50_200 + (15L << 40) + 999_981 + i % 8)
                .toArray());
  }

  @OnEveryDevice
  void aRequiredGroupSizeIsUsedAndNoOtherIsTaken(String id) {
    Device device = Devices.open(id);
    Kernel kernel = device.build(KERNELS).kernel("required");
    Buffer out = device.allocate(ScalarType.INT, 24);
    kernel.run(Range.of(6, 4), out);
    assertThat(out.toIntArray()).isEqualTo(tabulate(24, i -> 10 * (i / 6 % 2) + i % 3));
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> kernel.run(Range.of(6, 4).withLocal(6, 1), out),
        "requires");
  }

  @OnEveryLoweredDevice
  void groupsAtTheEdgesAreSmaller(String id) {
    Device device = Devices.open(id);
    assumeTrue(device.properties().has(Ability.NON_UNIFORM_GROUPS), "its groups have one size");
    Buffer out = device.allocate(ScalarType.INT, 35);
    device
        .build(DEFAULTS.withStandard(BuildOptions.Standard.CL3_0), KERNELS)
        .kernel("ragged")
        .run(Range.of(7, 5).withLocal(4, 2).withOffset(3, 1), out);
    assertThat(out.toIntArray())
        .isEqualTo(tabulate(35, i -> (i % 7 < 4 ? 4 : 3) * (i / 7 < 4 ? 2100 : 1100) + 43));
  }
}

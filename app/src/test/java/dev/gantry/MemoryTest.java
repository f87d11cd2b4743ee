package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

final class MemoryTest extends OnCpu {
  @OnEveryDevice
  void slicesAreFilledAndCopied(String id) {
    Buffer buffer = Devices.open(id).allocate(ScalarType.DOUBLE, 5);
    buffer.slice(1, 2).fill(1.5);
    buffer.slice(0, 2).copyTo(buffer.slice(3, 2));
    buffer.slice(5, 0).fill(9.0);
    assertThat(buffer.toDoubleArray()).containsExactly(0, 1.5, 1.5, 0, 1.5);
  }

  @OnEveryDevice
  void tooLargeABufferIsOutOfMemory(String id) {
    Device device = Devices.open(id);
    assertFails(ErrorCode.OUT_OF_MEMORY, () -> device.allocateBytes(1L << 60));
  }

  @OnEveryDevice
  void reusedMemoryIsZeroAndTheOldViewIsGone(String id) {
    Device device = Devices.open(id);
    device.pool().trim();
    Buffer first = device.allocate(MemoryKind.PINNED, ScalarType.INT, 3);
    MemorySegment view = first.segment().fill((byte) 1);
    first.close();
    assertThat(device.pool().heldBytes()).isEqualTo(12);
    Buffer second = device.allocate(MemoryKind.PINNED, ScalarType.INT, 3);
    assertThat(second.segment().address()).isEqualTo(view.address());
    assertThat(second.toIntArray()).containsOnly(0);
    assertThat(view.scope().isAlive()).isFalse();
  }

  @Test
  void thePoolKeepsToItsLimit() {
    try (Gantry own = Gantry.open()) {
      Device cpu = own.device("cpu");
      cpu.pool().setLimit(100);
      IntStream.of(40, 50, 30, 200).forEach(size -> cpu.allocateBytes(size).close());
      assertThat(cpu.pool().heldBytes()).isEqualTo(80);
      cpu.pool().setLimit(0);
      cpu.allocateBytes(1).close();
      assertThat(cpu.pool().heldBytes()).isZero();
    }
  }

  @Test
  void aSliceHasItsOwnBoundsAndClosesWithItsBuffer() {
    Buffer buffer = ints(8);
    Buffer slice = buffer.slice(2, 3);
    Kernel kernel = compile("kernel void k(global int *v) { v[get_global_id(0)] = 1; }");
    assertFails(ErrorCode.OUT_OF_BOUNDS, () -> kernel.run(Range.of(4), slice));
    kernel.run(Range.of(3), slice);
    assertThat(buffer.toIntArray()).containsExactly(0, 0, 1, 1, 1, 0, 0, 0);
    buffer.close();
    assertFails(ErrorCode.CLOSED, slice::toIntArray);
  }

  @Test
  void eachMisuseIsRefused() {
    Buffer buffer = floats(8);
    Kernel kernel = compile("kernel void k(global float4 *v) { v[0] = 1; }");
    Buffer pinned = cpu().allocate(MemoryKind.PINNED, ScalarType.FLOAT, 4);
    ErrorCode invalid = ErrorCode.INVALID_ARGUMENT;
    assertFails(invalid, () -> buffer.slice(6, 3), "slice");
    assertFails(invalid, () -> buffer.slice(-1, 1), "slice");
    assertFails(invalid, () -> buffer.fill(1.0), "a Float");
    assertFails(invalid, () -> buffer.copyTo(floats(7)), "slice");
    assertFails(invalid, () -> buffer.slice(0, 4).copyTo(buffer.slice(3, 4)), "overlapping");
    assertFails(
        invalid, () -> buffer.read(0, Arena.ofAuto().allocate(4).asReadOnly()), "read-only");
    assertFails(invalid, () -> kernel.run(Range.of(1), buffer.slice(1, 4)), "multiple of 16");
    assertFails(invalid, () -> kernel.run(Range.of(1), pinned), "pinned");
    assertFails(ErrorCode.UNSUPPORTED, buffer::address, "addresses");
    assertFails(ErrorCode.UNSUPPORTED, () -> cpu().wrap(ScalarType.INT, 4096, 1), "address");
  }
}

package dev.gantry.ports.contract;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gantry.domain.Ability;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.MemoryKind;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a device's memory must do. */
abstract class MemoryContract extends DeviceFixture {
  @Test
  final void newMemoryIsZeroEvenWhereUsedMemoryWas() {
    for (MemoryKind kind : kinds()) {
      try (DeviceMemory used = session().allocate(kind, 4001)) {
        run(new Command.Fill(used, Bytes.copyOf(new byte[] {-1})));
      }
      DeviceMemory memory = allocate(kind, 4001);
      assertThat(read(memory).toArray(JAVA_BYTE)).as("%s", kind).hasSize(4001).containsOnly(0);
    }
  }

  @Test
  final void memoryMayBeEmpty() {
    for (MemoryKind kind : kinds()) {
      assertThat(allocate(kind, 0).byteSize()).isZero();
    }
    assertThat(closedLater(memoryOf(1).slice(4, 0)).byteSize()).isZero();
  }

  @Test
  final void copiesReachAnyByteFromTheHeapAndFromNativeMemory() {
    DeviceMemory memory = allocate(MemoryKind.DEVICE, 9);
    memory.write(1, MemorySegment.ofArray(new byte[] {9, 1, 2, 3}).asSlice(1).asReadOnly());
    memory.write(5, Arena.ofAuto().allocateFrom(JAVA_BYTE, (byte) 4, (byte) 5));
    int[] into = {0, 0};
    memory.read(2, MemorySegment.ofArray(into).asSlice(4));
    assertThat(into).containsExactly(0, 0x04000302);
    assertThat(read(memory).toArray(JAVA_BYTE)).containsExactly(0, 1, 2, 3, 0, 4, 5, 0, 0);
  }

  @Test
  final void aLargeCopyArrivesWhole() {
    int[] values = counting(5_000_003);
    int[] back = new int[values.length];
    memoryOf(values).read(0, MemorySegment.ofArray(back));
    assertThat(Arrays.mismatch(back, values)).isEqualTo(-1);
  }

  @Test
  final void aSliceIsAViewThatClosesApart() {
    DeviceMemory memory = memoryOf(1, 2, 3, 4, 5);
    try (DeviceMemory slice = memory.slice(4, 12);
        DeviceMemory inner = slice.slice(4, 4)) {
      assertThat(intsOf(slice)).containsExactly(2, 3, 4);
      inner.write(0, MemorySegment.ofArray(new int[] {9}));
    }
    assertThat(intsOf(memory)).containsExactly(1, 2, 9, 4, 5);
  }

  @Test
  final void aFillRepeatsAPatternOfEverySizeWithinItsSlice() {
    for (MemoryKind kind : kinds()) {
      for (int size : new int[] {1, 2, 4, 8}) {
        DeviceMemory memory = allocate(kind, 7L * size);
        byte[] pattern = Arrays.copyOf(new byte[] {1, 2, 3, 4, 5, 6, 7, 8}, size);
        run(new Command.Fill(closedLater(memory.slice(size, 5L * size)), Bytes.copyOf(pattern)));
        byte[] expected = new byte[7 * size];
        IntStream.range(size, 6 * size).forEach(i -> expected[i] = pattern[i % size]);
        assertThat(read(memory).toArray(JAVA_BYTE)).as("%s", kind).isEqualTo(expected);
      }
    }
  }

  @Test
  final void copiesGoBetweenEveryPairOfKinds() {
    for (MemoryKind from : kinds()) {
      for (MemoryKind to : kinds()) {
        DeviceMemory source = allocate(from, 5);
        DeviceMemory destination = allocate(to, 6);
        source.write(0, MemorySegment.ofArray(new byte[] {1, 2, 3, 4, 5}));
        run(
            new Command.Copy(
                closedLater(source.slice(1, 3)), closedLater(destination.slice(2, 3))));
        assertThat(read(destination).toArray(JAVA_BYTE))
            .as("%s to %s", from, to)
            .containsExactly(0, 0, 2, 3, 4, 0);
      }
    }
  }

  @Test
  final void theHostSeesPinnedMemoryAsCopiesDo() {
    DeviceMemory pinned = allocate(MemoryKind.PINNED, 8);
    MemorySegment view = pinned.hostView().orElseThrow();
    view.set(JAVA_INT, 4, 7);
    DeviceMemory memory = memoryOf(1, 1);
    run(
        new Command.Copy(pinned, memory),
        new Command.Launch(adding(1, memory)),
        new Command.Copy(memory, pinned));
    assertThat(view.toArray(JAVA_INT)).containsExactly(1, 8);
  }

  @Test
  final void theHostSeesSharedMemoryAsKernelsDo() {
    assumeTrue(kinds().contains(MemoryKind.SHARED), "the device has no shared memory");
    DeviceMemory shared = allocate(MemoryKind.SHARED, 8);
    MemorySegment view = shared.hostView().orElseThrow();
    view.set(JAVA_INT, 4, 7);
    adding(2, shared).run();
    assertThat(view.toArray(JAVA_INT)).containsExactly(2, 9);
  }

  @Test
  final void hostMemoryIsWrappedExactlyIfTheDeviceSaysSo() {
    MemorySegment host = Arena.ofAuto().allocate(4096, 4096);
    Optional<DeviceMemory> wrapped = session().wrap(host).map(this::closedLater);
    assertThat(wrapped.isPresent()).isEqualTo(has(Ability.WRAPS_HOST_MEMORY));
    if (wrapped.isPresent()) {
      adding(3, wrapped.get()).run();
      assertThat(host.toArray(JAVA_INT)).containsOnly(3);
    }
  }

  @Test
  final void memoryHasAnAddressExactlyIfTheDeviceSaysSo() {
    DeviceMemory memory = memoryOf(1, 2);
    assertThat(memory.address().isPresent()).isEqualTo(has(Ability.DEVICE_ADDRESSES));
    if (memory.address().isPresent()) {
      try (DeviceMemory alias = session().wrap(memory.address().getAsLong(), 8).orElseThrow()) {
        adding(1, alias).run();
      }
      assertThat(intsOf(memory)).containsExactly(2, 3);
    }
  }

  private boolean has(Ability ability) {
    return session().properties().has(ability);
  }

  private List<MemoryKind> kinds() {
    return Stream.of(MemoryKind.values())
        .filter(kind -> kind != MemoryKind.SHARED || has(Ability.SHARED_MEMORY))
        .toList();
  }
}

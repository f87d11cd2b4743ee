package dev.gantry.metal;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.Size;
import dev.gantry.metal.StandInObjectiveC.Freed;
import dev.gantry.metal.StandInObjectiveC.NsError;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * A stand-in for an {@code MTLCommandQueue} and what it runs. Work runs only when it is waited for,
 * and sees only the buffers that its encoder was told of.
 */
final class StandInCommands {
  private static final int SLOTS = 31;
  private static final int MAX_UNDER_WAY = 64;

  static final class SharedBuffer implements Freed {
    private final MemorySegment onHost;
    private final MemorySegment onGpu;
    private boolean freed;

    SharedBuffer(long length) {
      onHost = Arena.ofAuto().allocate(length, 256);
      onGpu = Arena.ofAuto().allocate(length, 256);
    }

    long contents() {
      return onHost.address();
    }

    long gpuAddress() {
      return onGpu.address();
    }

    @Override
    public void dealloc() {
      freed = true;
    }
  }

  final class CommandBuffer {
    private final List<Runnable> work = new ArrayList<>();
    private Encoder encoder;
    private long status;
    private NsError error;
    private double start;
    private double end;

    Encoder computeCommandEncoder() {
      requireIdle();
      encoder = new Encoder(this);
      return encoder;
    }

    void commit() {
      requireIdle();
      status = 2;
      committed.add(this);
    }

    void waitUntilCompleted() {
      assertThat(status).as("waiting for a buffer that is not committed never ends").isPositive();
      while (committed.contains(this)) {
        committed.remove().run();
      }
    }

    long status() {
      return status;
    }

    NsError error() {
      return error;
    }

    double GPUStartTime() {
      return start;
    }

    double GPUEndTime() {
      return end;
    }

    private void run() {
      error = metal.failure;
      metal.failure = null;
      start = System.nanoTime() / 1e9;
      if (error == null) {
        work.forEach(Runnable::run);
      }
      end = System.nanoTime() / 1e9;
      status = error == null ? 4 : 5;
    }

    private void requireIdle() {
      assertThat(encoder).as("an encoder that has not ended").isNull();
      assertThat(status).as("the status before a commit").isZero();
    }
  }

  static final class Encoder implements Freed {
    private final CommandBuffer owner;
    private final Set<SharedBuffer> resident = new HashSet<>();
    private final Map<Long, MemorySegment> buffers = new HashMap<>();
    private final Map<Long, MemorySegment> locals = new HashMap<>();
    private StandInMetal.State state;

    Encoder(CommandBuffer owner) {
      this.owner = owner;
    }

    void setComputePipelineState_(StandInMetal.State value) {
      state = value;
    }

    void useResource_usage_(SharedBuffer buffer, long usage) {
      assertThat(usage).as("MTLResourceUsageRead and Write").isEqualTo(3);
      resident.add(buffer);
    }

    void setBytes_length_atIndex_(MemorySegment bytes, long length, long index) {
      assertThat(length).isBetween(1L, 4096L);
      buffers.put(index, Arena.ofAuto().allocate(length, 16).copyFrom(bytes.asSlice(0, length)));
    }

    void setBuffer_offset_atIndex_(SharedBuffer buffer, long offset, long index) {
      resident.add(buffer);
      buffers.put(index, buffer.onGpu.asSlice(offset, 1));
    }

    void setThreadgroupMemoryLength_atIndex_(long length, long index) {
      assertThat(length % 16).as("a length must be a multiple of 16").isZero();
      locals.put(index, Arena.ofAuto().allocate(length, 16));
    }

    void dispatchThreadgroups_threadsPerThreadgroup_(Size groups, Size local) {
      dispatchThreads_threadsPerThreadgroup_(
          Size.of(axis -> groups.get(axis) * local.get(axis)), local);
    }

    void dispatchThreads_threadsPerThreadgroup_(Size threads, Size local) {
      requireOpen();
      assertThat(threads.min()).isPositive();
      assertThat(local.volume()).isBetween(1L, state.maxTotalThreadsPerThreadgroup());
      assertThat(state.inputs())
          .filteredOn(MslAsCpp.Input::isBound)
          .allMatch(
              input ->
                  (input.attribute().equals("buffer") ? buffers : locals)
                      .containsKey((long) input.index()),
              "is bound");
      MslAsCpp code = state.code();
      List<SharedBuffer> seen = List.copyOf(resident);
      List<Map<Long, MemorySegment>> bound = List.of(Map.copyOf(buffers), Map.copyOf(locals));
      owner.work.add(
          () -> {
            assertThat(seen).noneMatch(buffer -> buffer.freed);
            seen.forEach(buffer -> buffer.onGpu.copyFrom(buffer.onHost));
            try (Arena arena = Arena.ofConfined()) {
              code.run(
                  tableOf(bound.getFirst(), arena),
                  tableOf(bound.getLast(), arena),
                  threads,
                  local);
            }
            seen.forEach(buffer -> buffer.onHost.copyFrom(buffer.onGpu));
            seen.forEach(buffer -> buffer.onGpu.fill((byte) 0xa5));
          });
    }

    void endEncoding() {
      requireOpen();
      owner.encoder = null;
    }

    @Override
    public void dealloc() {
      assertThat(owner.encoder).as("an encoder must end before it is freed").isNotSameAs(this);
    }

    private void requireOpen() {
      assertThat(owner.encoder).as("the open encoder").isSameAs(this);
    }

    private static MemorySegment tableOf(Map<Long, MemorySegment> slots, Arena arena) {
      MemorySegment table = arena.allocate(ADDRESS, SLOTS);
      slots.forEach((index, memory) -> table.setAtIndex(ADDRESS, index, memory));
      return table;
    }
  }

  private final StandInMetal metal;
  private final Deque<CommandBuffer> committed = new ArrayDeque<>();

  StandInCommands(StandInMetal metal) {
    this.metal = metal;
  }

  CommandBuffer commandBuffer() {
    assertThat(committed)
        .as("the buffers under way, beyond which this blocks")
        .hasSizeLessThan(MAX_UNDER_WAY);
    return new CommandBuffer();
  }
}

package dev.gantry.ports.contract;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gantry.domain.DataType;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.Fit;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Size;
import dev.gantry.domain.Target;
import dev.gantry.ports.Argument;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceRecording;
import dev.gantry.ports.DeviceRuntime;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/**
 * What every {@link DeviceRuntime} must do. Extend it in a test of your own, and give it the
 * runtime and a way to build OpenCL C for it.
 */
public abstract class DeviceRuntimeContract extends MemoryContract {
  protected DeviceRuntimeContract() {}

  @Test
  final void devicesAreNumberedAfterTheRuntime() {
    List<DeviceInfo> devices = runtime().devices();
    assertThat(devices).isNotEmpty();
    for (int i = 0; i < devices.size(); i++) {
      assertThat(devices.get(i).id()).isEqualTo(runtime().id() + (i == 0 ? "" : ":" + i));
      assertThat(devices.get(i).name()).isNotBlank();
    }
  }

  @Test
  final void theLimitsAreUsable() {
    DeviceProperties properties = session().properties();
    assertThat(properties.maxGroupSize()).isGreaterThanOrEqualTo(16);
    assertThat(properties.maxLocalSize().min()).isPositive();
    assertThat(properties.localMemoryBytes()).isGreaterThanOrEqualTo(1024);
    assertThat(Long.bitCount(properties.sliceAlignment())).isOne();
    assertThat(session().fit(session().target())).isNotEqualTo(Fit.NONE);
    assertThat(session().fit(Target.parse("hexagon"))).isEqualTo(Fit.NONE);
  }

  @Test
  final void aModuleKnowsItsKernelsAndNoOtherVariable() {
    assertThat(kernels())
        .map(KernelSignature::name)
        .containsExactlyInAnyOrder("add", "place", "reverse_groups", "take");
    assertThat(module().global("absent")).isEmpty();
  }

  @Test
  final void aRangeOfAnySizeRunsEachItemOnce() {
    for (int size : new int[] {1, 63, 1009, 70_001}) {
      DeviceMemory memory = memoryOf(new int[size + 1]);
      prepare("add", Range.of(size), new Argument.Memory(memory), value(ScalarType.INT, 5)).run();
      int[] result = intsOf(memory);
      assertThat(Arrays.stream(result, 0, size).distinct()).containsExactly(5);
      assertThat(result[size]).isZero();
    }
  }

  @Test
  final void idsFollowTheDimensionsAndTheOffset() {
    for (Range range :
        List.of(
            Range.of(5).withOffset(7),
            Range.of(6, 3).withOffset(1, 2),
            Range.of(4, 6, 2).withLocal(2, 3, 1).withOffset(1, 0, 9))) {
      Size global = range.global();
      Size offset = range.offset();
      DeviceMemory out = allocate(MemoryKind.DEVICE, global.volume() * Long.BYTES);
      prepare("place", range, new Argument.Memory(out)).run();
      assertThat(read(out).toArray(JAVA_LONG))
          .containsExactly(
              LongStream.range(0, global.volume())
                  .map(
                      i ->
                          range.dimensions() * 1_000_000_000L
                              + (i / global.x() / global.y() + offset.z()) * 1_000_000
                              + (i / global.x() % global.y() + offset.y()) * 1000
                              + (i % global.x() + offset.x()))
                  .toArray());
    }
  }

  @Test
  final void aGroupSharesLocalMemoryAcrossABarrier() {
    DeviceMemory memory = memoryOf(counting(8));
    prepare(
            "reverse_groups",
            Range.of(8).withLocal(4),
            new Argument.Memory(memory),
            new Argument.Local(16))
        .run();
    assertThat(intsOf(memory)).containsExactly(3, 2, 1, 0, 1007, 1006, 1005, 1004);
  }

  @Test
  final void argumentsOfEveryKindArrive() {
    DeviceMemory out = allocate(MemoryKind.DEVICE, 6 * Long.BYTES);
    prepare(
            "take",
            Range.of(1),
            value(ScalarType.CHAR, -3),
            value(ScalarType.LONG, 1L << 40),
            value(ScalarType.SHORT, -300),
            value(new DataType.Vector(ScalarType.FLOAT, 4), new float[] {1, 2, 3, 4}),
            value(DataType.Struct.ofBytes(16), MemorySegment.ofArray(new long[] {5, 1L << 33})),
            new Argument.Null(),
            new Argument.Memory(out))
        .run();
    assertThat(read(out).toArray(JAVA_LONG))
        .containsExactly(-3, 1L << 40, -300, 41, (1L << 33) + 5, 1);
  }

  @Test
  final void aKernelTakesAnAlignedSlice() {
    int start = (int) Math.max(session().properties().sliceAlignment() / Integer.BYTES, 1);
    DeviceMemory memory = memoryOf(new int[start + 3]);
    adding(4, closedLater(memory.slice((long) start * Integer.BYTES, 8))).run();
    assertThat(intsOf(memory)).endsWith(0, 4, 4, 0);
  }

  @Test
  final void launchesOfOneKernelKeepTheirOwnArguments() {
    DeviceMemory first = memoryOf(0);
    DeviceMemory second = memoryOf(0, 0);
    DeviceLaunch one = adding(1, first);
    DeviceLaunch ten = adding(10, second);
    one.run();
    ten.run();
    run(new Command.Launch(one), new Command.Launch(ten), new Command.Launch(one));
    assertThat(intsOf(first)).containsExactly(3);
    assertThat(intsOf(second)).containsExactly(20, 20);
  }

  @Test
  final void aQueueRunsInOrderAndReportsEachCommand() {
    DeviceMemory source = memoryOf(counting(1000));
    DeviceMemory destination = memoryOf(counting(1000));
    List<Command> commands = new ArrayList<>();
    commands.add(new Command.Fill(source, value(ScalarType.INT, 7).bytes()));
    commands.addAll(Collections.nCopies(300, new Command.Launch(adding(1, source))));
    commands.add(new Command.Copy(source, destination));
    List<Duration> times = new ArrayList<>();
    closedLater(session().openQueue()).run(commands, times::add);
    assertThat(times).hasSameSizeAs(commands).noneMatch(Duration::isNegative);
    assertThat(intsOf(destination)).containsOnly(307);
  }

  @Test
  final void aRecordingRunsOnlyWhenReplayedAndSeesNewData() {
    DeviceMemory input = allocate(MemoryKind.PINNED, 8);
    DeviceMemory work = memoryOf(0, 0);
    DeviceMemory tail = closedLater(work.slice(4, 4));
    Optional<DeviceRecording> recording =
        session()
            .record(
                List.of(
                    new Command.Copy(input, work),
                    new Command.Fill(tail, value(ScalarType.INT, 40).bytes()),
                    new Command.Launch(adding(1, work)),
                    new Command.Copy(work, input)));
    assumeTrue(recording.isPresent(), "the device makes no recordings");
    Command replay = new Command.Replay(closedLater(recording.get()));
    assertThat(intsOf(work)).containsExactly(0, 0);
    input.hostView().orElseThrow().set(JAVA_INT, 0, 5);
    List<Duration> times = new ArrayList<>();
    closedLater(session().openQueue()).run(List.of(replay, replay), times::add);
    run(replay);
    assertThat(times).hasSize(2);
    assertThat(intsOf(input)).containsExactly(8, 41);
  }

  @Test
  final void threadsShareADeviceAndAModule() throws Exception {
    Callable<int[]> task =
        () -> {
          try (DeviceMemory memory = session().allocate(MemoryKind.DEVICE, 256)) {
            DeviceLaunch launch = adding(1, memory);
            for (int i = 0; i < 10; i++) {
              launch.run();
              run(new Command.Launch(launch));
            }
            return intsOf(memory);
          }
        };
    try (ExecutorService threads = Executors.newFixedThreadPool(8)) {
      for (Future<int[]> result : threads.invokeAll(Collections.nCopies(8, task))) {
        assertThat(result.get()).containsOnly(20);
      }
    }
  }
}

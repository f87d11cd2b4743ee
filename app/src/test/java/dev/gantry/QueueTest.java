package dev.gantry;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.OutOfBoundsException;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;

final class QueueTest extends OnCpu {
  private static final Map<Device, Kernel> ADDING = new ConcurrentHashMap<>();

  private static Launch adding(int amount, Buffer buffer) {
    return ADDING
        .computeIfAbsent(
            buffer.device(),
            device ->
                device
                    .build(
                        Source.openCl(
                            "kernel void add(global int *v, int n) { v[get_global_id(0)] += n; }"))
                    .kernel())
        .bind(Range.of(buffer.byteSize() / 4), buffer, amount);
  }

  /** Stops a queue until the result is released. */
  private static Semaphore hold(CommandQueue queue) {
    var gate = new Semaphore(0);
    queue.callback(gate::acquireUninterruptibly);
    return gate;
  }

  @OnEveryDevice
  void workRunsInOrderAfterTheCallerHasGoneOn(String id) {
    Device device = Devices.open(id);
    Buffer buffer = device.allocate(ScalarType.INT, 4);
    int[] result = new int[4];
    try (CommandQueue queue = device.newQueue()) {
      Semaphore gate = hold(queue);
      queue.fill(buffer, 5);
      queue.write(buffer, 4, MemorySegment.ofArray(new int[] {20}));
      Event launch = queue.launch(adding(1, buffer));
      queue.copy(buffer.slice(1, 1), buffer.slice(3, 1));
      Event read = queue.read(buffer, 0, MemorySegment.ofArray(result));
      assertThat(launch.isDone()).isFalse();
      gate.release();
      read.await();
      assertThat(launch.deviceTime()).isBetween(Duration.ZERO, Duration.ofMinutes(1));
    }
    assertThat(result).containsExactly(6, 21, 6, 21);
  }

  @OnEveryDevice
  void aQueueWaitsForAnEventOfAnother(String id) {
    Device device = Devices.open(id);
    Buffer buffer = device.allocate(ScalarType.INT, 2);
    try (CommandQueue first = device.newQueue();
        CommandQueue second = device.newQueue()) {
      Semaphore gate = hold(first);
      second.waitFor(first.fill(buffer, 10));
      CompletableFuture<int[]> result =
          second.launch(adding(1, buffer)).future().thenApply(_ -> buffer.toIntArray());
      gate.release();
      assertThat(result.join()).containsExactly(11, 11);
    }
  }

  @OnEveryDevice
  void theCallerMayFreeItsMemoryWhileATransferIsQueued(String id) {
    Device device = Devices.open(id);
    Buffer buffer = device.allocate(ScalarType.INT, 2);
    try (CommandQueue queue = device.newQueue()) {
      Semaphore gate = hold(queue);
      Event read;
      try (Arena arena = Arena.ofShared()) {
        MemorySegment host = arena.allocateFrom(JAVA_INT, 3, 4);
        queue.write(buffer, 0, host);
        host.fill((byte) 0);
        read = queue.read(buffer, 0, host);
      }
      gate.release();
      assertFails(ErrorCode.CLOSED, read::await, "host memory");
      try (Arena arena = Arena.ofConfined()) {
        MemorySegment host = arena.allocate(JAVA_INT, 2);
        queue.read(buffer, 0, host);
        assertThat(host.toArray(JAVA_INT)).containsExactly(3, 4);
      }
    }
  }

  @OnEveryDevice
  void aRecordingTakesNewDataAtEachReplay(String id) {
    Device device = Devices.open(id);
    Buffer pinned = device.allocate(MemoryKind.PINNED, ScalarType.INT, 2);
    Buffer work = device.allocate(ScalarType.INT, 2);
    Recording recording =
        device.record(steps -> steps.copy(pinned, work).launch(adding(1, work)).copy(work, pinned));
    pinned.segment().set(JAVA_INT, 0, 10);
    recording.run();
    try (CommandQueue queue = device.newQueue()) {
      queue.replay(recording);
      queue.replay(recording);
    }
    assertThat(pinned.segment().toArray(JAVA_INT)).containsExactly(13, 3);
    work.close();
    assertFails(ErrorCode.CLOSED, recording::run);
    recording.close();
  }

  @Test
  void aFailureFailsWhatIsBehindItUntilItHasBeenHeardOf() {
    Buffer buffer = ints(1);
    Kernel faulty = compile("kernel void k(global int *v) { v[9] = 1; }");
    try (CommandQueue queue = cpu().newQueue()) {
      queue.launch(faulty, Range.of(1), buffer);
      Event skipped = queue.launch(adding(1, buffer));
      assertFails(ErrorCode.OUT_OF_BOUNDS, queue::finish);
      assertFails(ErrorCode.OUT_OF_BOUNDS, skipped::await);
      assertThatThrownBy(skipped.future()::join).hasCauseInstanceOf(OutOfBoundsException.class);
      queue.launch(adding(5, buffer)).await();
    }
    assertThat(buffer.toIntArray()).containsExactly(5);
  }

  @Test
  void closingThrowsAFailureThatNobodyHeardOf() {
    CommandQueue queue = cpu().newQueue();
    queue.callback(
        () -> {
          throw new ArithmeticException("mine");
        });
    assertThatThrownBy(queue::close).hasMessage("mine");
    queue.close();
    assertFails(ErrorCode.CLOSED, queue::finish, "queue");
  }

  @Test
  void aCallbackCannotWaitForItsOwnQueue() {
    try (CommandQueue queue = cpu().newQueue()) {
      assertFails(ErrorCode.INVALID_ARGUMENT, queue.callback(queue::finish)::await, "own queue");
    }
  }

  @Test
  void cancellingFailsWhatHasNotStarted() {
    Buffer buffer = ints(1);
    try (CommandQueue queue = cpu().newQueue()) {
      Semaphore gate = hold(queue);
      Event cancelled = queue.launch(adding(1, buffer));
      queue.cancel();
      queue.launch(adding(10, buffer));
      gate.release();
      assertFails(ErrorCode.CANCELLED, cancelled::await);
    }
    assertThat(buffer.toIntArray()).containsExactly(10);
  }

  @Test
  void closingGantryWaitsForItsQueues() {
    int[] result = new int[1];
    try (Gantry own = Gantry.open()) {
      CommandQueue queue = own.device("cpu").newQueue();
      Buffer buffer = queue.device().allocate(ScalarType.INT, 1);
      for (int i = 1; i <= 1000; i++) {
        queue.write(buffer, 0, MemorySegment.ofArray(new int[] {i}));
      }
      queue.read(buffer, 0, MemorySegment.ofArray(result));
      assertFails(ErrorCode.INVALID_ARGUMENT, () -> queue.fill(ints(1), 1), "another Gantry");
    }
    assertThat(result).containsExactly(1000);
  }

  @Test
  void aFailureReachesAWaitingQueueAndBothClose() {
    Kernel faulty = compile("kernel void k(global int *v) { v[9] = 1; }");
    assertFails(
        ErrorCode.OUT_OF_BOUNDS,
        () -> {
          try (CommandQueue first = cpu().newQueue();
              CommandQueue second = cpu().newQueue()) {
            second.waitFor(first.launch(faulty, Range.of(1), ints(1)));
            second.finish();
          }
        },
        "index 9");
  }

  @Test
  void aCloseThatIsInterruptedSaysThatItDroppedWork() {
    CommandQueue queue = cpu().newQueue();
    queue.callback(
        () -> {
          while (!Thread.interrupted()) {
            LockSupport.park();
          }
        });
    Event dropped = queue.fill(ints(1), 1);
    Thread.currentThread().interrupt();
    assertFails(ErrorCode.CANCELLED, queue::close, "interrupted");
    assertThat(Thread.interrupted()).isTrue();
    assertFails(ErrorCode.CANCELLED, dropped::await);
  }

  @Test
  void aListenerThatThrowsFailsTheQueueAndLeavesNoWaitHanging() {
    try (Gantry own = Gantry.open();
        CommandQueue queue = own.device("cpu").newQueue()) {
      Buffer buffer = queue.device().allocate(ScalarType.INT, 1 << 16);
      own.profiler()
          .timeline()
          .addListener(
              (_, _) -> {
                throw new ArithmeticException("mine");
              });
      queue.fill(buffer, 1).await();
      assertThatThrownBy(queue::finish).hasMessage("mine");
    }
  }
}

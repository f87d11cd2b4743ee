package dev.gantry;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

final class LifetimeTest extends OnCpu {
  private static final String WAITS =
      "kernel void k(volatile global int *flags) { flags[0] = 1; while (!flags[1]); flags[2] = 1; }";

  @Test
  void everythingClosesWithItsGantry() {
    Gantry gantry = Gantry.open();
    Device device = gantry.device("cpu");
    Buffer buffer = device.copyOf(new int[1]);
    MemorySegment view = buffer.segment();
    Launch launch =
        device
            .build(Source.openCl("kernel void k(global int *out) { *out = 1; }"))
            .kernel()
            .bind(Range.of(1), buffer);
    gantry.close();
    assertFails(ErrorCode.CLOSED, launch::run, "program");
    assertFails(ErrorCode.CLOSED, buffer::toIntArray, "buffer");
    assertFails(ErrorCode.CLOSED, () -> device.allocateBytes(1), "device 'cpu'");
    assertThat(view.scope().isAlive()).isFalse();
  }

  @Test
  @Timeout(60)
  void closingWaitsForARunningLaunch() throws InterruptedException {
    Buffer flags = ints(3);
    MemorySegment view = flags.segment();
    CompletableFuture<Void> launch = startAndAwait(flags, view);
    Thread closer = Thread.ofPlatform().start(flags::close);
    assertThat(closer.join(Duration.ofMillis(100))).isFalse();
    view.setAtIndex(JAVA_INT, 1, 1);
    closer.join();
    assertThat(launch).succeedsWithin(Duration.ofSeconds(30));
  }

  @Test
  @Timeout(60)
  void wrappedMemoryCannotBeFreedUnderALaunch() {
    try (Arena arena = Arena.ofShared()) {
      MemorySegment memory = arena.allocate(JAVA_INT, 3);
      Buffer flags = cpu().wrap(ScalarType.INT, memory);
      CompletableFuture<Void> launch = startAndAwait(flags, memory);
      assertThatThrownBy(arena::close).isInstanceOf(IllegalStateException.class);
      memory.setAtIndex(JAVA_INT, 1, 1);
      launch.join();
      assertThat(flags.toIntArray()).containsExactly(1, 1, 1);
    }
  }

  @Test
  void freedWrappedMemoryIsRefused() {
    Buffer flags;
    try (Arena arena = Arena.ofConfined()) {
      flags = cpu().wrap(ScalarType.INT, arena.allocate(JAVA_INT, 3));
    }
    assertFails(ErrorCode.CLOSED, () -> compile(WAITS).run(Range.of(1), flags), "wrapped");
  }

  @Test
  void manyThreadsShareAKernel() {
    Kernel kernel =
        compile("kernel void k(global int *out, int by) { out[get_global_id(0)] += by; }");
    List<CompletableFuture<int[]>> results =
        IntStream.range(0, 16)
            .mapToObj(
                by ->
                    CompletableFuture.supplyAsync(
                        () -> {
                          try (Buffer out = ints(20_000)) {
                            IntStream.range(0, 200)
                                .forEach(_ -> kernel.run(Range.of(20_000), out, by));
                            return out.toIntArray();
                          }
                        },
                        Thread::startVirtualThread))
            .toList();
    IntStream.range(0, 16).forEach(by -> assertThat(results.get(by).join()).containsOnly(200 * by));
  }

  @Test
  @Timeout(60)
  void anInterruptStopsALongLaunch() {
    Launch launch =
        compile("kernel void k(global int *out) { atomic_inc(out); }")
            .bind(Range.of(1L << 50), ints(1));
    Thread.currentThread().interrupt();
    assertFails(ErrorCode.CANCELLED, launch::run, "interrupted");
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void aBufferMayExceed2GiB() {
    long size = (1L << 31) + 100;
    try (Buffer large = cpu().allocate(ScalarType.UCHAR, size)) {
      Kernel kernel =
          compile("kernel void k(global uchar *out) { uint i = get_global_id(0); out[i] = i; }");
      kernel.run(Range.of(200).withOffset(size - 200), large);
      byte[] tail = new byte[200];
      large.read(size - 200, MemorySegment.ofArray(tail));
      assertThat(tabulate(200, i -> tail[i])).containsExactly(tabulate(200, i -> (byte) (i - 100)));
      assertFails(
          ErrorCode.OUT_OF_BOUNDS,
          () -> kernel.run(Range.of(201).withOffset(size - 200), large),
          "index " + size);
    }
  }

  @Test
  void launchesOfManyShapesShareABoundedNumberOfVariants() {
    Program program =
        cpu()
            .build(
                Source.openCl(
                    "kernel void k(global int *out) { local int n; n = get_local_size(0); barrier(1); out[get_global_id(0)] = n; }"));
    for (int size = 1; size <= 30; size++) {
      Buffer out = ints(2L * size);
      program.kernel().run(Range.of(2L * size).withLocal(size), out);
      assertThat(out.toIntArray()).containsOnly(size);
    }
    assertThat(program.report().timings())
        .filteredOn(timing -> timing.stage().equals("generate-o"))
        .hasSize(13);
  }

  private static CompletableFuture<Void> startAndAwait(Buffer flags, MemorySegment view) {
    Launch launch = compile(WAITS).bind(Range.of(1), flags);
    CompletableFuture<Void> running =
        CompletableFuture.runAsync(launch::run, task -> Thread.ofPlatform().start(task));
    while (view.get(JAVA_INT, 0) == 0) {
      LockSupport.parkNanos(100_000);
    }
    return running;
  }
}

package dev.gantry.survival;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.Launch;
import dev.gantry.OnCpu;
import dev.gantry.Program;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Phaser;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(600)
final class ResourcesTest extends OnCpu {
  private static final String ADD =
      "kernel void k(global int *out, int by) { out[get_global_id(0)] += by; }";

  /** What the process holds. Mappings are counted for kernels, since the JVM's own vary. */
  private record Held(long threads, long descriptors, long kernelMappings, long children) {
    static Held now() throws IOException {
      return new Held(
          new File("/proc/self/task").list().length,
          new File("/proc/self/fd").list().length,
          Files.readAllLines(Path.of("/proc/self/maps")).stream()
              .filter(line -> line.contains("gantry-kernel"))
              .count(),
          ProcessHandle.current().children().count());
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void threadsDescriptorsAndCodeLevelOff() throws IOException {
    cycle(20, 3);
    Held before = Held.now();

    cycle(Scale.of(200, 10_000), Scale.of(30, 1000));

    Held after = Held.now();
    assertThat(after.kernelMappings()).isEqualTo(before.kernelMappings());
    assertThat(after.children()).isLessThanOrEqualTo(before.children() + 1);
    assertThat(after.threads()).isLessThanOrEqualTo(before.threads() + 10);
    assertThat(after.descriptors()).isLessThanOrEqualTo(before.descriptors() + 15);
  }

  @Test
  void launchesThatRaceWithCloseGiveAResultOrAnException() {
    for (int round = 0; round < Scale.of(30, 1000); round++) {
      Gantry gantry = Gantry.open();
      Device device = gantry.device("cpu");
      Program program = device.build(Source.openCl(ADD));
      Buffer out = device.allocate(ScalarType.INT, 1 << 16);
      Launch launch = program.kernel().bind(Range.of(1 << 16), out, 1);
      var started = new Phaser(4);
      List<CompletableFuture<Void>> launchers =
          onThreads(
              3,
              _ -> {
                started.arrive();
                assertFails(
                    ErrorCode.CLOSED,
                    () -> Stream.generate(() -> launch).forEach(Launch::run),
                    "closed");
              });

      started.arriveAndAwaitAdvance();
      List.<Runnable>of(out::close, program::close, gantry::close).get(round % 3).run();

      launchers.forEach(CompletableFuture::join);
      gantry.close();
    }
  }

  @Test
  void sixtyFourThreadsShareADevice() {
    onThreads(
            64,
            by -> {
              try (Program program = cpu().build(Source.openCl(ADD));
                  Buffer out = ints(20_000)) {
                IntStream.range(0, 20)
                    .forEach(_ -> program.kernel().run(Range.of(20_000), out, by));
                assertThat(Arrays.stream(out.toIntArray()).distinct()).containsExactly(20 * by);
              }
            })
        .forEach(CompletableFuture::join);
  }

  @ParameterizedTest
  @ValueSource(ints = {16, 1 << 16})
  void aBoundLaunchAllocatesNothing(int size) {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    Launch launch = compile(ADD).bind(Range.of(size), ints(size), 1);
    IntStream.range(0, 1000).forEach(_ -> launch.run());

    long before = threads.getCurrentThreadAllocatedBytes();
    for (int i = 0; i < 2000; i++) {
      launch.run();
    }

    assertThat((threads.getCurrentThreadAllocatedBytes() - before) / 2000)
        .as("bytes a launch")
        .isLessThan(8);
  }

  private static void cycle(int good, int failed) {
    for (int i = 0; i < good; i++) {
      try (Program program = cpu().build(DEFAULTS.withCache(i % 50 != 0), Source.openCl(ADD));
          Buffer out = ints(100_000)) {
        program.kernel().run(Range.of(100_000), out, i);
      }
    }
    List<String> faulty =
        List.of(
            "oops",
            "void f(void); kernel void k() { f(); }",
            "kernel void k() { *(global int *) 0 = 1; }");
    for (int i = 0; i < failed; i++) {
      Source source = Source.openCl(faulty.get(i % faulty.size()));
      assertThatThrownBy(
              () -> {
                try (Program program = cpu().build(source)) {
                  program.kernel().run(Range.of(1));
                }
              })
          .isInstanceOf(GantryException.class);
    }
  }

  private static List<CompletableFuture<Void>> onThreads(int count, IntConsumer work) {
    return IntStream.range(0, count)
        .mapToObj(i -> CompletableFuture.runAsync(() -> work.accept(i), Thread.ofPlatform()::start))
        .toList();
  }
}

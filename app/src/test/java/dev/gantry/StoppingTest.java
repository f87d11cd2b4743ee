package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
final class StoppingTest extends OnCpu {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "for (;;);",
        "for (int i = 0; i != 7; i += 2) data[1]++;",
        "while (data[0] == 0) data[1]++;",
        "uint x = id; while (x != 0x7fffffff || data[0] == 0) x = x * 2; data[id] = x;",
        "for (uchar i = 0; i < 256 + data[0]; i++) data[1 + i % 2] += data[i];",
        "float x = id; for (long i = 0; i < 1L << 60; i++) x = x * x + 1; data[id] = x;",
        "float x = id; for (int i = 0; i < INT_MAX; i++) x = sin(x); data[id] = x;",
        "while (data[0] == 0) { data[1 + id]++; barrier(CLK_GLOBAL_MEM_FENCE); }",
        "if (id == 77) { again: data[2]++; if (data[0] == 0) goto again; }",
        "while (data[0] == 0) for (int i = 1; i < 500 + data[0]; i++) data[i] += id;"
      })
  void anInterruptStopsAnEndlessLoopInAWorkItem(String body) {
    Launch launch = bind(body);
    Thread caller = Thread.currentThread();
    CompletableFuture.delayedExecutor(30, TimeUnit.MILLISECONDS).execute(caller::interrupt);

    assertFails(ErrorCode.CANCELLED, launch::run, "kernel 'k' was interrupted");
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void aTimeLimitStopsOnlyALaunchThatIsLate() {
    Launch endless = bind("while (data[0] == 0);");
    assertFails(
        ErrorCode.TIMED_OUT, () -> endless.run(Duration.ofMillis(20)), "time limit of 20 ms");
    assertThat(Thread.interrupted()).isFalse();

    Buffer out = ints(1);
    compile("kernel void k(global int *out) { *out = 1; }")
        .bind(Range.of(1), out)
        .run(ChronoUnit.FOREVER.getDuration());
    assertThat(out.toIntArray()).containsExactly(1);
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> endless.run(Duration.ZERO), "positive");
  }

  @Test
  void anEndlessLoopStopsInVectorCodeAndInALibrary() {
    Source source =
        Source.openCl(
            "kernel void k(global int *data) { uint x = data[get_global_id(0)] + get_global_id(0);"
                + " while (x != 1000001) x *= 2; data[get_global_id(0)] = x; }");
    for (Program program :
        List.of(
            cpu().build(DEFAULTS.withVectorWidth(16), source),
            cpu()
                .build(
                    Source.of(
                        "k.so",
                        compiler()
                            .compile(Target.HOST, ImageKind.SHARED_LIBRARY, DEFAULTS, source)
                            .content())))) {
      Launch launch = program.kernel().bind(Range.of(64), ints(64));
      assertFails(ErrorCode.TIMED_OUT, () -> launch.run(Duration.ofMillis(10)), "kernel 'k'");
    }
  }

  @Test
  void anEndlessLoopThatCppMayAssumeToEndStops() {
    Source source =
        Source.of("k.cu", Bytes.utf8("__global__ void k(int *data) { while (data[0] == 0) {} }"));
    Launch launch = cpu().build(source).kernel().bind(Range.of(64), ints(1));

    assertFails(ErrorCode.TIMED_OUT, () -> launch.run(Duration.ofMillis(10)), "kernel 'k'");
  }

  @Test
  void loopsThatAreBoundedAnywayDoNotLookAtTheFlag(@TempDir Path dumps) throws IOException {
    compile(
            DEFAULTS.withDumpDirectory(dumps).withVectorWidth(1),
            """
            kernel void k(global float *data, int n) {
              float sum = 0;
              for (int i = 0; i < n; i++) sum += data[i];
              for (int i = 0; i < 1000; i++) sum = sum * sum + data[i * n];
              *data = sum;
            }\
            """)
        .run(Range.of(1), floats(1), 0);

    try (Stream<Path> files = Files.walk(dumps)) {
      Path code =
          files.filter(file -> file.toString().endsWith("vectorise.ll")).findFirst().orElseThrow();
      List<String> looking =
          Arrays.stream(Files.readString(code).split("\n\n", -1))
              .filter(block -> block.contains("load volatile"))
              .toList();
      assertThat(looking)
          .as("before each group, and before the first loop")
          .hasSize(2)
          .noneMatch(block -> block.startsWith("for.body:"));
    }
  }

  private static Launch bind(String body) {
    return compile(
            "kernel void k(volatile global int *data) { int id = get_global_id(0); " + body + " }")
        .bind(Range.of(128).withLocal(32), ints(1000));
  }
}

package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
final class StoppingTest extends OnCpu {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "for (;;);",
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

  private static Launch bind(String body) {
    return compile(
            "kernel void k(volatile global int *data) { int id = get_global_id(0); " + body + " }")
        .bind(Range.of(128).withLocal(32), ints(1000));
  }
}

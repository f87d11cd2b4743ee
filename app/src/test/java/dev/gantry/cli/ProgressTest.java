package dev.gantry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;

final class ProgressTest {
  private final ByteArrayOutputStream screen = new ByteArrayOutputStream();
  private final CountDownLatch asked = new CountDownLatch(1);

  @Test
  void theLineIsWipedBeforeOtherOutput() throws Exception {
    try (var progress =
        new Progress(screen, () -> true, () -> answer("building"), Duration.ofMillis(4))) {
      asked.await();
      progress.sharedWith(screen).write("42".getBytes(UTF_8));
    }

    assertThat(screen.toString(UTF_8)).matches("(gantry: building, \\d+ s\r)+ {21,}\r42");
  }

  @Test
  void nothingIsShownWithoutATerminal() throws Exception {
    try (var _ =
        new Progress(screen, () -> answer(false), () -> "building", Duration.ofMillis(4))) {
      asked.await();
    }

    assertThat(screen.size()).isZero();
  }

  private <T> T answer(T value) {
    asked.countDown();
    return value;
  }
}

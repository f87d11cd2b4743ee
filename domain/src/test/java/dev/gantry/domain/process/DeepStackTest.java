package dev.gantry.domain.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

final class DeepStackTest {
  private final DeepStack thread = new DeepStack("the compiler", "build", 1 << 20);
  private final CompletableFuture<String> build = new CompletableFuture<>();

  @AfterEach
  void letTheBuildEnd() {
    build.complete("code");
  }

  @Test
  void aBuildThatTakesTooLongFails() {
    assertThatThrownBy(() -> thread.call("k.comp", Duration.ofMillis(1), build::join))
        .hasMessage("the compiler took over 1 ms to build k.comp");
  }

  @Test
  void anInterruptEndsTheWait() {
    Thread.currentThread().interrupt();
    assertThatThrownBy(() -> thread.call("k.comp", Duration.ofHours(1), build::join))
        .hasMessage("the build of k.comp was interrupted");
    assertThat(Thread.interrupted()).isTrue();
  }
}

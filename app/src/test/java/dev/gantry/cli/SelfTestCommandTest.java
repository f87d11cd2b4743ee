package dev.gantry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.Devices;
import dev.gantry.OnEveryDevice;
import org.junit.jupiter.api.Test;

final class SelfTestCommandTest {
  @OnEveryDevice
  void everyCheckPasses(String id) {
    Devices.open(id);
    Invocation selfTest = Invocation.of("selftest --device " + id);
    assertThat(selfTest.status()).as(selfTest.err()).isZero();
    assertThat(selfTest.out())
        .containsPattern("kernel reduce +ok .* ms")
        .containsPattern("launch and wait +ok .* us")
        .containsPattern("copy pinned to device +ok .* GB/s");
  }

  @Test
  void anAbsentDeviceIsUnavailable() {
    Invocation.of("selftest --device cpu:7").assertFailed(4, "cpu:7");
  }
}

package dev.gantry.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Devices;
import dev.gantry.Gantry;
import dev.gantry.Kernel;
import dev.gantry.OnCpu;
import dev.gantry.OnEveryDevice;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.LogRecord;
import java.util.logging.Logger;

final class CallLogTest {
  /** A test double: keeps what is logged. */
  private static final class FakeHandler extends Handler {
    final List<String> lines = new CopyOnWriteArrayList<>();

    @Override
    public void publish(LogRecord entry) {
      lines.add(entry.getMessage());
    }

    @Override
    public void flush() {}

    @Override
    public void close() {}
  }

  @OnEveryDevice
  void everyCallIsLoggedAndStillWorks(String id) {
    Devices.open(id);
    Logger logger = Logger.getLogger("dev.gantry.device");
    var handler = new FakeHandler();
    logger.setUseParentHandlers(false);
    logger.addHandler(handler);
    System.setProperty(CallLog.PROPERTY, "true");
    try (Gantry gantry = Gantry.open()) {
      Device device = gantry.device(id);
      Buffer x = device.copyOf(new float[] {1, 2});
      Buffer y = device.allocate(ScalarType.FLOAT, 2);
      Kernel saxpy = device.build(OnCpu.saxpy()).kernel();
      device
          .record(steps -> steps.fill(y, 1f).launch(saxpy, Range.of(2), 2f, x, y, 2).copy(y, x))
          .run();
      assertThat(x.toFloatArray()).containsExactly(3, 5);
    } finally {
      System.clearProperty(CallLog.PROPERTY);
      logger.removeHandler(handler);
    }
    assertThat(handler.lines)
        .containsSubsequence(
            id + ": device.allocate(DEVICE, 8)",
            id + ": memory1.write(0, 8 host bytes)",
            id + ": device.close()")
        .anyMatch(line -> line.contains(".prepare(saxpy, "));
  }
}

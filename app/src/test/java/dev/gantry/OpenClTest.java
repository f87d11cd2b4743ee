package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.cli.Main;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class OpenClTest extends OnCpu {
  /** Uses the device while other threads depend on the JVM's handlers for SIGSEGV and SIGFPE. */
  static final class Trapping {
    static volatile int[] nothing;
    static volatile int zero;

    private Trapping() {}

    public static void main(String[] arguments) {
      var caught = new LongAdder();
      for (Runnable trap :
          List.<Runnable>of(
              () -> zero = nothing.length, () -> zero = nothing[1], () -> zero = 1 / zero)) {
        Thread.ofPlatform().daemon().start(() -> trapForever(trap, caught));
      }
      try (Gantry gantry = Gantry.open()) {
        Device device = gantry.device("opencl");
        Buffer values = device.copyOf(new int[] {0, 0, 7});
        Kernel kernel =
            device
                .build(
                    BuildOptions.defaults().withCache(false),
                    Source.openCl("kernel void k(global int *v) { v[1] = 9 / v[0]; v[2]++; }"))
                .kernel();
        for (int i = 0; i < 50; i++) {
          kernel.run(Range.of(1), values);
        }
        System.out.println(values.toIntArray()[2] + " " + (caught.sum() > 0));
      }
    }

    private static void trapForever(Runnable trap, LongAdder caught) {
      while (true) {
        try {
          trap.run();
        } catch (NullPointerException | ArithmeticException e) {
          caught.increment();
          LockSupport.parkNanos(200_000);
        }
      }
    }
  }

  @Test
  void theJvmsTrapsAndAKernelsDivisionByZeroWorkSideBySide(@TempDir Path folder)
      throws IOException, InterruptedException {
    Devices.open("opencl");
    var jvm = ForkedJvm.start(folder, Map.of("POCL_KERNEL_CACHE", 0), Trapping.class.getName());

    assertThat(jvm.output()).endsWith("57 true");
  }

  @Test
  void withNoDriverTheBackEndIsListedWithARemedy(@TempDir Path folder, @TempDir Path empty)
      throws IOException, InterruptedException {
    Devices.open("opencl");
    var jvm =
        ForkedJvm.start(folder, Map.of("OCL_ICD_VENDORS", empty), Main.class.getName(), "devices");

    assertThat(jvm.output())
        .containsPattern("cpu +\\S")
        .containsPattern("opencl .*unavailable.*pocl-opencl-icd");
  }

  @Test
  void anImageParameterIsRefusedByName() {
    Device device = Devices.open("opencl");
    assertFails(
        ErrorCode.UNSUPPORTED,
        () -> device.build(Source.openCl("kernel void k(read_only image2d_t i) {}")),
        "image2d_t");
  }
}

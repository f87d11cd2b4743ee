package dev.gantry.survival;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.ForkedJvm;
import dev.gantry.Gantry;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(300)
@EnabledOnOs(OS.LINUX)
final class ProcessesTest {
  private static final String MAIN = "dev.gantry.cli.Main";

  @TempDir Path folder;

  /** Uses every device, and gives the JVM's periodic check of its signal handlers time to run. */
  static final class UseEveryDevice {
    public static void main(String[] arguments) throws InterruptedException {
      try (Gantry gantry = Gantry.open()) {
        for (DeviceInfo info : gantry.devices()) {
          if (info.available()) {
            Device device = gantry.device(info.id());
            Buffer y = device.copyOf(new float[] {1});
            device
                .build(Source.of(Path.of("saxpy.cl")))
                .kernel()
                .run(Range.of(1), 2f, device.copyOf(new float[] {3}), y, 1);
            System.out.println(info.id() + " gives " + y.toFloatArray()[0]);
          }
        }
        System.out.println(
            "C gives " + gantry.load(Source.c("int f(void) { return 7; }")).function("f").call());
        Thread.sleep(200);
      }
    }
  }

  @BeforeEach
  void copyTheKernel() throws IOException {
    Files.copy(Path.of("../examples/saxpy.cl"), folder.resolve("saxpy.cl"));
  }

  @Test
  void noBackEndChangesTheSignalHandlersOfTheJvm() throws IOException, InterruptedException {
    String printed =
        ForkedJvm.start(folder, Map.of(), "-Xcheck:jni", UseEveryDevice.class.getName()).output();

    assertThat(printed)
        .contains("cpu gives 7.0", "C gives 7")
        .doesNotContainIgnoringCase("handler");
    assertThat(printed.lines().filter(line -> line.contains(" gives ")))
        .allMatch(line -> line.contains(" gives 7"));
  }

  @Test
  void processesShareAColdCacheAndUnpackTheToolsWithAnUnwritableHome()
      throws IOException, InterruptedException {
    Map<String, Path> environment =
        Map.of(
            "GANTRY_TOOLS_DIR", Files.createFile(folder.resolve("a file")).resolve("tools"),
            "GANTRY_CACHE_DIR", folder.resolve("cache"));

    String[] command =
        (MAIN
                + " run saxpy.cl --global 2 --arg a=2 --arg x=1,2 --arg y=1,1 --arg n=2"
                + " --print y")
            .split(" ", -1);
    List<ForkedJvm> racing = new ArrayList<>();
    for (int i = 0; i < Scale.of(2, 16); i++) {
      racing.add(ForkedJvm.start(folder, environment, command));
    }

    for (ForkedJvm jvm : racing) {
      assertThat(jvm.output()).isEqualTo("3.0 5.0");
    }
    try (Stream<Path> files = Files.walk(folder)) {
      assertThat(files).noneMatch(file -> file.toString().endsWith(".tmp"));
    }
  }

  @Test
  void noCompilerOrTemporaryFileOutlivesAKilledJvm() throws IOException, InterruptedException {
    Path source = Files.writeString(folder.resolve("endless.cl"), HostileInputTest.ENDLESS_MACRO);
    Process jvm =
        ForkedJvm.start(folder, Map.of(), MAIN, "run", source.toString(), "--global", "1")
            .process();
    List<ProcessHandle> children;
    try {
      while (jvm.isAlive() && jvm.children().noneMatch(ProcessesTest::isBusyClang)) {
        Thread.sleep(20);
      }
      children = jvm.children().toList();
    } finally {
      jvm.destroyForcibly().waitFor();
    }

    try {
      assertThat(children).as("clang and the worker").hasSize(2);
      // A process that has ended has no command, even before its new parent has collected it.
      while (children.stream().anyMatch(child -> child.info().command().isPresent())) {
        Thread.sleep(20);
      }
    } finally {
      children.forEach(ProcessHandle::destroyForcibly);
    }
    assertThat(ForkedJvm.temporaryFiles(folder)).isEmptyDirectory();
  }

  private static boolean isBusyClang(ProcessHandle process) {
    return process.info().command().orElse("").endsWith("clang")
        && process.info().totalCpuDuration().orElse(Duration.ZERO).toMillis() > 200;
  }
}

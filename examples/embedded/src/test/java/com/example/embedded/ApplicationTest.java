package com.example.embedded;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.inject.Injector;
import dev.gantry.Gantry;
import dev.gantry.domain.DeviceInfo;
import java.io.File;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

final class ApplicationTest {
  @Test
  void aServiceRunsItsKernelOnTheOnlyDevice() {
    Injector injector = Application.injector();
    try (Gantry gantry = injector.getInstance(Gantry.class)) {
      assertThat(injector.getInstance(Smoother.class).smooth(0, 0, 8, 0, 0))
          .containsExactly(0, 2, 4, 2, 0);
      assertThat(gantry.devices()).extracting(DeviceInfo::id).containsExactly("cpu");
    }
  }

  @Test
  void theDependenciesHoldNoOtherBackEndAndNoCommandLineLibrary() {
    assertThat(System.getProperty("java.class.path").split(File.pathSeparator, -1))
        .extracting(entry -> Path.of(entry).getFileName().toString())
        .anyMatch(jar -> jar.startsWith("gantry-adapters-llvm"))
        .noneMatch(jar -> jar.matches(".*(picocli|cuda|opencl|jocl|vulkan|metal).*"));
  }
}

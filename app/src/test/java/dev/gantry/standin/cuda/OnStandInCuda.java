package dev.gantry.standin.cuda;

import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.OnCpu;
import dev.gantry.cuda.CudaModule;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** Gives each test a fresh stand-in, and a Gantry that has the CUDA back end and no compiler. */
abstract class OnStandInCuda extends OnCpu {
  StandInDriver driver;
  Gantry cudaOnly;

  @BeforeEach
  final void plugIn() {
    driver = StandInDriver.plugIn();
    cudaOnly = Gantry.open(new CudaModule());
  }

  @AfterEach
  final void unplug() {
    if (driver != null) {
      cudaOnly.close();
      driver.close();
    }
  }

  final Device cuda() {
    return cudaOnly.device("cuda");
  }

  static Source ptxOf(BuildOptions options, Source source) {
    return compiler().compile(Target.parse("sm_90"), ImageKind.PTX, options, source).toSource();
  }
}

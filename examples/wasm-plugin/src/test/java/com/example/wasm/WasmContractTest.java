package com.example.wasm;

import dev.gantry.Gantry;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.ports.DeviceRuntime;
import dev.gantry.ports.contract.DeviceRuntimeContract;
import java.util.Set;

final class WasmContractTest extends DeviceRuntimeContract {
  @Override
  protected DeviceRuntime runtime() {
    return new WasmRuntime();
  }

  @Override
  protected Image build(Source source, Target target, Set<ImageKind> kinds) {
    try (Gantry gantry = Gantry.open()) {
      return gantry
          .compiler()
          .link(target, WasmBackend.MODULE, BuildOptions.defaults(), source)
          .image();
    }
  }
}

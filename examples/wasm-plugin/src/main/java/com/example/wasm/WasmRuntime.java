package com.example.wasm;

import dev.gantry.domain.DeviceInfo;
import dev.gantry.ports.DeviceRuntime;
import dev.gantry.ports.DeviceSession;
import java.util.List;

/** Offers one device, which needs no driver. */
final class WasmRuntime implements DeviceRuntime {
  @Override
  public String id() {
    return "wasm";
  }

  @Override
  public List<DeviceInfo> devices() {
    return List.of(new DeviceInfo(id(), "WebAssembly sandbox on Chicory", null));
  }

  @Override
  public DeviceSession open(int index) {
    return new WasmSession();
  }
}

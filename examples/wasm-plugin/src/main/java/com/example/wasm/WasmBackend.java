package com.example.wasm;

import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.ports.FileType;
import dev.gantry.ports.plugin.BackendModule;

/** What the plugin adds: the device, its linker, and the extension of its modules. */
public final class WasmBackend extends BackendModule {
  static final Target TARGET = Target.parse("wasm32-unknown-unknown");
  static final ImageKind MODULE = new ImageKind("WebAssembly module");

  @Override
  public int spiVersion() {
    return SPI_VERSION;
  }

  @Override
  protected void configure() {
    addDeviceRuntime(WasmRuntime.class);
    addStep(WasmLinker.class);
    addFileType(new FileType("wasm", MODULE));
  }
}

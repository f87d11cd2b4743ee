package com.example.wasm;

import static java.util.Objects.requireNonNull;

import com.dylibso.chicory.wasm.ChicoryException;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.binary.Manifest;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.entry.KernelLayout;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A module, translated to JVM bytecode, with the one instance in which its kernels run. */
final class WasmProgram implements DeviceModule {
  private final List<KernelSignature> kernels;
  private final Map<String, KernelLayout> layouts = new HashMap<>();
  private final Sandbox sandbox;
  private final Turns turns;

  WasmProgram(Image image, Turns turns) {
    this.turns = turns;
    kernels =
        Manifest.findIn(image.name(), image.content()).stream()
            .flatMap(manifest -> manifest.kernels().stream())
            .distinct()
            .toList();
    try {
      sandbox = new Sandbox(image.content());
      for (KernelSignature kernel : kernels) {
        long address = sandbox.addressOf(KernelLayout.layoutSymbol(kernel.name()));
        long[] numbers = sandbox.readLongs(address, KernelLayout.LENGTH);
        layouts.put(kernel.name(), KernelLayout.from(numbers));
      }
    } catch (ChicoryException e) {
      throw ErrorCode.BAD_FILE.error(
          image.name() + " is not a module for device 'wasm': " + e.getMessage(), e);
    }
  }

  @Override
  public Optional<List<KernelSignature>> kernels() {
    return Optional.of(kernels);
  }

  @Override
  public DeviceLaunch prepare(KernelSignature kernel, Range range, List<Argument> arguments) {
    var launch =
        new WasmLaunch(
            sandbox, kernel, requireNonNull(layouts.get(kernel.name())), range, arguments);
    return () -> turns.take(launch::run);
  }

  @Override
  public void close() {}
}

package dev.gantry.llvm.codegen;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Manifest;
import dev.gantry.llvm.builtins.Manifests;
import dev.gantry.llvm.gpu.SpirvNotes;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.TargetMachine;
import dev.gantry.ports.BuildContext;

/**
 * Writes a lowered module in one of the output forms, with its manifest where that form has room.
 */
record Emitter(IrModule module, TargetMachine machine, Manifest manifest, BuildContext build) {
  Bytes emit(ImageKind kind) {
    boolean asIr = kind.equals(ImageKind.TARGET_IR) || kind.equals(ImageKind.TARGET_BITCODE);
    Target.Family family = manifest.target().family();
    // The IR of a SPIR-V module is portable, and has its own metadata.
    if (family != Target.Family.SPIRV && (asIr || family != Target.Family.NVPTX)) {
      Manifests.addTo(module, manifest);
    }
    if (asIr) {
      return kind.equals(ImageKind.TARGET_IR) ? Bytes.utf8(module.toString()) : module.toBitcode();
    }
    if (family == Target.Family.CPU
        && !manifest.target().triple().matches("wasm.*|.*(darwin|macos|ios|windows).*")) {
      Initializers.toArrays(module);
    }
    if (kind.equals(ImageKind.ASSEMBLY) || kind.equals(ImageKind.PTX)) {
      String comment =
          family == Target.Family.NVPTX ? "\n// " : family == Target.Family.SPIRV ? "\n; " : null;
      return Bytes.utf8(
          machine.emitAssembly(module)
              + (comment == null ? "" : comment + manifest.format() + "\n"));
    }
    // A process can emit SPIR-V only once.
    if (family != Target.Family.SPIRV) {
      build.dump("assembly", () -> machine.emitAssembly(module.copy()));
    }
    Bytes object = machine.emitObject(module);
    return family == Target.Family.SPIRV ? SpirvNotes.withManifest(object, manifest) : object;
  }
}

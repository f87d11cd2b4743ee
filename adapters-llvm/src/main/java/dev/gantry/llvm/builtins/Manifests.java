package dev.gantry.llvm.builtins;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Identifiers;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Manifest;
import dev.gantry.domain.binary.PtxAbi;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Symbol;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Keeps a {@link Manifest} in a module, as a constant that reaches the object file. */
public final class Manifests {
  private static final String NAME = "gantry_manifest";

  private Manifests() {}

  /** Embeds a manifest in a module that will not be optimised again. */
  public static void addTo(IrModule module, Manifest manifest) {
    GlobalVariable variable =
        module.addVariable(
            NAME,
            module.context().string(manifest.format()),
            manifest.target().family() == Target.Family.AMDGPU ? 4 : 0);
    variable.makeReadOnly();
    variable.setLinkage(Symbol.Linkage.INTERNAL);
  }

  /** Removes the manifests of IR that Gantry emitted, and returns them. */
  public static List<Manifest> takeFrom(IrModule module, String file) {
    List<Manifest> found = new ArrayList<>();
    for (GlobalVariable variable : module.variables()) {
      if (variable.name().startsWith(NAME) && !variable.isUsed()) {
        found.addAll(Manifest.findIn(file, Bytes.utf8(variable.toString())));
        variable.erase();
      }
    }
    return found;
  }

  /** A kernel that is already lowered is described by its manifest, and no longer by its IR. */
  public static List<KernelSignature> overriding(
      List<KernelSignature> fromIr, List<Manifest> manifests) {
    Map<String, KernelSignature> byName = new LinkedHashMap<>();
    Stream.concat(
            fromIr.stream(), manifests.stream().flatMap(manifest -> manifest.kernels().stream()))
        .forEach(kernel -> byName.put(kernel.name(), kernel));
    return byName.values().stream()
        .filter(kernel -> !kernel.name().startsWith(Identifiers.OFFLOAD_PREFIX))
        .filter(kernel -> !PtxAbi.isPartEntry(kernel.name()))
        .toList();
  }
}

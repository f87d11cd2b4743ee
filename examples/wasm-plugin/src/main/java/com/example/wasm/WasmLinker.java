package com.example.wasm;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.dylibso.chicory.wasm.WasmWriter;
import com.dylibso.chicory.wasm.types.SectionId;
import com.google.inject.Inject;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Manifest;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.ObjectLinker;
import dev.gantry.ports.PostProcessor;
import dev.gantry.ports.entry.KernelLayout;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Links any number of wasm32 objects into a module that exports its kernels' entry points. */
final class WasmLinker implements PostProcessor {
  static final String HEAP_BASE = "__heap_base";
  static final String STACK_POINTER = "__stack_pointer";

  private static final String IMPORTS = "imports.txt";

  /** The stack comes first, so that one that overflows leaves the memory and traps. */
  private static final List<String> OPTIONS =
      List.of(
          "-flavor",
          "wasm",
          "--no-entry",
          "--stack-first",
          "-z",
          "stack-size=1048576",
          "--allow-undefined-file=" + IMPORTS,
          "--export=" + HEAP_BASE,
          "--export=" + STACK_POINTER,
          "-o",
          ObjectLinker.OUTPUT);

  private final ObjectLinker lld;

  @Inject
  WasmLinker(ObjectLinker lld) {
    this.lld = lld;
  }

  @Override
  public String name() {
    return "wasm-ld";
  }

  @Override
  public String version() {
    return lld.version() + OPTIONS + HostFunctions.names();
  }

  @Override
  public boolean supports(Target target) {
    return target.architecture().equals(WasmBackend.TARGET.architecture());
  }

  @Override
  public Set<ImageKind> accepts() {
    return Set.of(ImageKind.OBJECT);
  }

  @Override
  public ImageKind produces() {
    return WasmBackend.MODULE;
  }

  @Override
  public Image process(List<Image> objects, BuildContext context) {
    List<String> options = new ArrayList<>(OPTIONS);
    for (Image object : objects) {
      for (KernelSignature kernel : object.kernels()) {
        options.add("--export=" + KernelLayout.entrySymbol(kernel.name()));
        options.add("--export=" + KernelLayout.layoutSymbol(kernel.name()));
      }
    }
    Bytes imports = Bytes.utf8(String.join("\n", HostFunctions.names()));
    Image module = lld.link(objects, options, Map.of(IMPORTS, imports), produces(), context);
    Bytes manifest = Bytes.utf8(Manifest.of(WasmBackend.TARGET, module).format());
    return module.convertedTo(produces(), module.content().concat(customSection(manifest)));
  }

  /** lld drops the objects' manifests as unused, and a saved module needs its signatures. */
  private static Bytes customSection(Bytes content) {
    byte[] name = "gantry".getBytes(UTF_8);
    var section = new ByteArrayOutputStream();
    section.write(SectionId.CUSTOM);
    WasmWriter.writeVarUInt32(section, 1 + name.length + content.size());
    WasmWriter.writeVarUInt32(section, name.length);
    section.writeBytes(name);
    return Bytes.copyOf(section.toByteArray()).concat(content);
  }
}

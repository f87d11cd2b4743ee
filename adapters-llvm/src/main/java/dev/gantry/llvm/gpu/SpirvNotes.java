package dev.gantry.llvm.gpu;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.binary.Manifest;
import dev.gantry.domain.shader.Spirv;
import java.util.List;
import java.util.Set;

/** Adds texts to a SPIR-V binary, among its debug instructions. */
public final class SpirvNotes {
  private static final int SOURCE_EXTENSION = 4;
  private static final int STRING = 7;
  private static final int IMPORT = 11;
  private static final int MEMORY_MODEL = 14;
  private static final int EXECUTION_MODE_ID = 331;

  /** The instructions that must come before a note. */
  private static final Set<Integer> PREAMBLE =
      Set.of(
          Spirv.CAPABILITY,
          Spirv.EXTENSION,
          IMPORT,
          MEMORY_MODEL,
          Spirv.ENTRY_POINT,
          Spirv.EXECUTION_MODE,
          EXECUTION_MODE_ID,
          STRING);

  private SpirvNotes() {}

  /** A manifest for each kernel keeps within an instruction's length. */
  public static Bytes withManifest(Bytes module, Manifest manifest) {
    return with(
        module,
        manifest.kernels().stream()
            .map(kernel -> new Manifest(manifest.target(), List.of(kernel), List.of()).format())
            .toList());
  }

  public static Bytes with(Bytes module, List<String> notes) {
    Spirv code = Spirv.read(Image.of("the compiler's output", ImageKind.SPIRV, module));
    code.insertBefore(
        op -> !PREAMBLE.contains(op.code()),
        notes.stream()
            .map(note -> Spirv.Op.ofText(SOURCE_EXTENSION, note))
            .toArray(Spirv.Op[]::new));
    return code.toBytes();
  }
}

package dev.gantry.llvm.gpu;

import com.google.inject.Inject;
import dev.gantry.domain.Export;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Inspection;
import dev.gantry.domain.binary.Damage;
import dev.gantry.domain.shader.Spirv;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Inspector;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lists the entry points of SPIR-V. */
public final class SpirvInspector implements Inspector {
  /** Which operand of an entry point is its name. */
  private static final int NAME = 2;

  @Inject
  SpirvInspector() {}

  @Override
  public Optional<Inspection> inspect(Image image, BuildContext context) {
    if (!image.kind().equals(ImageKind.SPIRV)) {
      return Optional.empty();
    }
    List<Spirv.Op> entries = Spirv.read(image).all(Spirv.ENTRY_POINT);
    List<String> names =
        Damage.guard(
            image.name(),
            "SPIR-V module",
            () -> entries.stream().map(entry -> entry.text(NAME)).toList());
    Map<String, Map<String, Long>> kernels = new LinkedHashMap<>();
    names.forEach(name -> kernels.put(name, Map.of()));
    return Optional.of(
        Inspection.of(
            image.withSymbols(
                image.kernels(),
                List.of(),
                names.stream().map(name -> new Export(name, true, null)).toList()),
            kernels));
  }
}

package dev.gantry.vulkan;

import com.google.inject.Inject;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Export;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Inspection;
import dev.gantry.domain.KernelSignature;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Inspector;
import dev.gantry.ports.shader.Lwjgl;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Shows the parameters of compute shaders made elsewhere. It needs no driver. */
final class ShaderInspector implements Inspector {
  private final ShaderCompiler compiler;

  @Inject
  ShaderInspector(ShaderCompiler compiler) {
    this.compiler = compiler;
  }

  @Override
  public Optional<Inspection> inspect(Image image, BuildContext context) {
    if (image.kind().equals(ImageKind.COMPUTE_SHADER)) {
      return describe(image, compiler.compile(image, context));
    }
    return image.kind().equals(ImageKind.SPIRV) && image.kernels().isEmpty()
        ? describe(image, image)
        : Optional.empty();
  }

  private static Optional<Inspection> describe(Image input, Image code) {
    List<String> names = Reflection.entryPoints(code);
    if (names.isEmpty()) {
      return Optional.empty();
    }
    Lwjgl.configure();
    Requirements.validateForAnyDevice(code);
    return Optional.of(
        Inspection.of(
            input.withSymbols(
                names.stream().flatMap(name -> signatureOf(code, name).stream()).toList(),
                List.of(),
                names.stream().map(name -> new Export(name, true, null)).toList()),
            names.stream().collect(Collectors.toMap(name -> name, _ -> Map.of()))));
  }

  /** A shader that takes what no kernel can, such as an image, is listed by its name alone. */
  private static Optional<KernelSignature> signatureOf(Image code, String name) {
    try {
      return Optional.of(Reflection.of(code, name).signature());
    } catch (GantryException e) {
      if (e.code() != ErrorCode.UNSUPPORTED) {
        throw e;
      }
      return Optional.empty();
    }
  }
}

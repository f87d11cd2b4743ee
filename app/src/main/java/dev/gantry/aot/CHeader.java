package dev.gantry.aot;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Export;
import dev.gantry.domain.Identifiers;
import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.SymbolType;
import dev.gantry.domain.Target;
import java.util.stream.Stream;

/** Writes the C declarations of what an image exports. */
public final class CHeader {
  private CHeader() {}

  public static String of(Image image) {
    Target target = image.target();
    if (target == null || target.family() != Target.Family.CPU) {
      throw ErrorCode.INVALID_ARGUMENT.error("a C header is for code that is built for a CPU");
    }
    String declarations =
        Stream.concat(
                image.kernels().stream()
                    .filter(kernel -> Identifiers.isValid(kernel.name()))
                    .map(CHeader::declare),
                image.exports().stream()
                    .filter(export -> Identifiers.isValid(export.name()) && export.type() != null)
                    .map(CHeader::declare))
            .collect(joining("\n"));
    return Bytes.resource(CHeader.class, "header.h.in")
        .orElseThrow()
        .text()
        .replace("@DECLARATIONS@", declarations);
  }

  private static String declare(Export export) {
    SymbolType type = requireNonNull(export.type());
    return type.isPlain()
        ? "extern " + type.declare(export.name()) + ";"
        : "/* "
            + export.name()
            + " has a struct or a vector in its type; declare it as its source does. */";
  }

  private static String declare(KernelSignature kernel) {
    if (kernel.output().isPresent()) {
      return "/* " + kernel.name() + " calls printf, and so runs on a device only. */";
    }
    return Stream.concat(
            Stream.of("const gantry_range *"),
            kernel.declared().parameters().stream().map(CHeader::declare))
        .collect(joining(", ", "extern gantry_status " + kernel.name() + "(", ");"));
  }

  private static String declare(Parameter parameter) {
    String name =
        Identifiers.isValid(parameter.name())
            ? parameter.name()
            : "argument" + parameter.position();
    String element = parameter.type().scalar().map(ScalarType::inC).orElse("void");
    String size = "size_t " + name + "_bytes";
    return switch (parameter.kind()) {
      case VALUE ->
          parameter.type() instanceof ScalarType
              ? element + " " + name
              : "const " + element + " *" + name;
      case GLOBAL_BUFFER -> element + " *" + name + ", " + size;
      case CONSTANT_BUFFER -> "const " + element + " *" + name + ", " + size;
      case LOCAL_MEMORY -> size;
    };
  }
}

package dev.gantry.llvm.cuda;

import dev.gantry.domain.ScalarType;
import dev.gantry.llvm.ir.SourceType;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The type of a CUDA C kernel's parameter.
 *
 * @param declared the type as C++ spells it
 * @param element the value's type, or that of what a pointer points to, as OpenCL C spells it
 * @param size the bytes of that element
 */
record ParameterType(String declared, String element, int size) {
  private static final Pattern VECTOR =
      Pattern.compile("(u?(?:char|short|int|long)|float|double)(?:long)?(?:1|([234]))");
  private static final Map<String, String> HALVES = Map.of("__half", "half", "__half2", "half2");

  static ParameterType of(SourceType type) {
    SourceType resolved = type.resolved().orElseThrow();
    if (!resolved.isPointer() && !resolved.isReference()) {
      return ofElement(resolved);
    }
    Optional<SourceType> target = resolved.base();
    ParameterType element =
        target
            .flatMap(SourceType::resolved)
            .map(ParameterType::ofElement)
            .orElse(new ParameterType("void", "void", 1));
    return new ParameterType(
        (target.filter(SourceType::isConstant).isPresent() ? "const " : "")
            + element.declared
            + (resolved.isPointer() ? "*" : "&"),
        element.element,
        element.size);
  }

  private static ParameterType ofElement(SourceType type) {
    if (type.isArray()) {
      return ofElement(type.base().flatMap(SourceType::resolved).orElseThrow());
    }
    int size = Math.max(type.byteSize(), 1);
    if (type.isPointer()) {
      return new ParameterType(of(type).declared, "struct pointer", size);
    }
    String name = type.name();
    Matcher vector = VECTOR.matcher(name);
    return new ParameterType(
        name,
        !type.basicName().isEmpty()
            ? ofNumber(name, size)
            : vector.matches()
                ? vector.replaceFirst("$1$2")
                : HALVES.getOrDefault(name, ("struct " + name).strip()),
        size);
  }

  private static String ofNumber(String name, int size) {
    ScalarType.Family family =
        name.matches(".*([fF]loat|double).*")
            ? ScalarType.Family.FLOATING
            : name.matches("unsigned.*|bool")
                ? ScalarType.Family.UNSIGNED
                : ScalarType.Family.SIGNED;
    return ScalarType.of(family, size).map(ScalarType::toString).orElse(name);
  }
}

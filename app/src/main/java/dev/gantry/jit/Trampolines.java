package dev.gantry.jit;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.NativeType;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.stream.Stream;

/**
 * Generates the IR of {@code void trampoline(function, argv, result)}, which calls any function of
 * one type.
 */
final class Trampolines {
  static final String NAME = "trampoline";

  /** The type of a function, and of the further arguments of one call if it is variadic. */
  record Signature(
      NativeType result, List<NativeType> parameters, boolean variadic, List<NativeType> extra) {}

  private Trampolines() {}

  static Source sourceFor(Signature signature) {
    List<NativeType> all =
        Stream.concat(signature.parameters().stream(), signature.extra().stream()).toList();
    var text =
        new StringBuilder("define void @" + NAME + "(ptr %function, ptr %argv, ptr %result) {\n");
    var arguments = new StringJoiner(", ");
    for (int i = 0; i < all.size(); i++) {
      text.append(
          String.format(
              Locale.ROOT,
              "%%slot%1$d = getelementptr ptr, ptr %%argv, i64 %1$d\n%%at%1$d = load ptr, ptr %%slot%1$d\n%%value%1$d = load %2$s, ptr %%at%1$d\n",
              i,
              spell(all.get(i))));
      arguments.add(spell(all.get(i)) + extension(all.get(i)) + " %value" + i);
    }
    String result = spell(signature.result());
    String parameters =
        Stream.concat(
                signature.parameters().stream().map(Trampolines::spell),
                Stream.of("...").filter(_ -> signature.variadic()))
            .collect(joining(", "));
    String call = "call " + result + " (" + parameters + ") %function(" + arguments + ")\n";
    text.append(
        signature.result().equals(NativeType.VOID)
            ? call
            : "%returned = " + call + "store " + result + " %returned, ptr %result\n");
    return Source.llvmIr(text + "ret void\n}\n").named(NAME);
  }

  private static String spell(NativeType type) {
    return switch (type.kind()) {
      case VOID, OTHER -> "void";
      case BOOL -> "i1";
      case POINTER -> "ptr";
      case NUMBER -> type.asNumber().inIr();
    };
  }

  private static String extension(NativeType type) {
    return type.isPointer() || type.asNumber().size() >= Integer.BYTES
        ? ""
        : type.asNumber().family() == ScalarType.Family.SIGNED ? " signext" : " zeroext";
  }
}

package dev.gantry.llvm.frontend;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.SourceLocation;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** What clang printed about CUDA C that did not compile. */
record Diagnostics(String text) {
  private static final Pattern ERROR =
      Pattern.compile("(?m)^(.*?):(\\d{1,9}):\\d+: (?:fatal )?error: .*");
  private static final int MAX_SHOWN = 20;

  /** What valid CUDA C may use, by the errors that it gives here. */
  private static final Map<String, Pattern> MISSING_FEATURES =
      Map.of(
          "inline PTX",
          Pattern.compile("constraint '.*' in asm"),
          "textures or surfaces",
          Pattern.compile(
              "template named"
                  + " '(texture|surface)'|'(cuda(Texture|Surface)Object_t|(tex|surf)[123]D\\w*)'"),
          "launches from a kernel",
          Pattern.compile("reference to __global__ function .* in __(global|device)__"),
          "128-bit integers",
          Pattern.compile("128 bit size"));

  /** The first line of an error. */
  record Problem(SourceLocation place, String text) {}

  static Diagnostics of(GantryException failure) {
    return new Diagnostics(String.valueOf(failure.getMessage()));
  }

  List<Problem> errors() {
    return ERROR
        .matcher(text)
        .results()
        .map(
            error ->
                new Problem(
                    new SourceLocation(error.group(1), Integer.parseInt(error.group(2))),
                    error.group()))
        .toList();
  }

  /** Returns the failure, with the first of the errors and then a remark. */
  GantryException toException(String remark) {
    String shown =
        ERROR
            .matcher(text)
            .results()
            .skip(MAX_SHOWN)
            .findFirst()
            .map(surplus -> text.substring(0, surplus.start()) + "and more errors")
            .orElse(text);
    return MISSING_FEATURES.entrySet().stream()
        .filter(
            feature ->
                errors().stream()
                    .anyMatch(error -> feature.getValue().matcher(error.text()).find()))
        .map(Map.Entry::getKey)
        .sorted()
        .findFirst()
        .map(
            feature ->
                ErrorCode.UNSUPPORTED.error("Gantry's CUDA C has no " + feature + ":\n" + shown))
        .orElseGet(() -> ErrorCode.COMPILE_FAILED.error(shown + remark));
  }
}

package dev.gantry.llvm.frontend;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.SourceLocation;
import java.util.List;
import java.util.regex.Pattern;

/** What clang printed about a source that did not compile. */
record Diagnostics(String text) {
  private static final Pattern ERROR =
      Pattern.compile("(?m)^(.*?):(\\d{1,9}):\\d+: (?:fatal )?error: .*");
  private static final int MAX_SHOWN = 20;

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
    return ErrorCode.COMPILE_FAILED.error(shown + remark);
  }
}

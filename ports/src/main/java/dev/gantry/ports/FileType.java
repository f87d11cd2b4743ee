package dev.gantry.ports;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;

/**
 * Makes files with an extension stand for a kind of image, as inputs and as outputs.
 *
 * @param extension in lower case, without the dot
 */
public record FileType(String extension, ImageKind kind) {
  public FileType {
    if (!extension.matches("[a-z0-9_]+")) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "an extension has lower-case letters and digits, and no dot; '"
              + extension
              + "' does not");
    }
  }
}

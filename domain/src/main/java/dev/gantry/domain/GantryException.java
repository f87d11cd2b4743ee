package dev.gantry.domain;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Every failure that Gantry reports. The message names the thing at fault and what to do. */
public sealed class GantryException extends RuntimeException permits OutOfBoundsException {
  private final ErrorCode code;

  GantryException(ErrorCode code, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.code = code;
  }

  /** Describes a failed file operation, such as "read", in the user's terms. */
  public static GantryException ofFile(String action, Path file, IOException cause) {
    String reason =
        switch (cause) {
          case NoSuchFileException _ -> "no such file or folder";
          case FileAlreadyExistsException _ -> "a file is in the way";
          case AccessDeniedException _ -> "permission denied";
          case FileSystemException e when e.getReason() != null -> e.getReason();
          default -> String.valueOf(cause.getMessage());
        };
    return ErrorCode.BAD_FILE.error("cannot " + action + " " + file + ": " + reason, cause);
  }

  /** Describes a wait that was interrupted, and sets the thread's interrupt status again. */
  public static GantryException ofInterrupt(String what, InterruptedException cause) {
    Thread.currentThread().interrupt();
    return ErrorCode.CANCELLED.error(what + " was interrupted", cause);
  }

  public ErrorCode code() {
    return code;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}

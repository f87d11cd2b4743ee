package dev.gantry.domain.binary;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.NoSuchElementException;
import java.util.function.Supplier;

/** Turns the failure of a read that ran off its data into the error for a damaged file. */
public final class Damage {
  private Damage() {}

  public static <T> T guard(String file, String format, Supplier<T> reading) {
    try {
      return reading.get();
    } catch (IndexOutOfBoundsException
        | BufferUnderflowException
        | ArithmeticException
        | IllegalArgumentException
        | NoSuchElementException
        | ClassCastException e) {
      throw ErrorCode.BAD_FILE.error(
          file + " is a damaged " + format + ": it is cut short, or its tables point outside it",
          e);
    }
  }

  /** Reads a zero-terminated string. */
  public static String textAt(Bytes content, long offset) {
    ByteBuffer bytes = content.buffer();
    int start = Math.toIntExact(offset);
    int end = start;
    while (bytes.get(end) != 0) {
      end++;
    }
    return content.slice(start, end).text();
  }

  static Bytes slice(Bytes content, long offset, long size) {
    return content.slice(Math.toIntExact(offset), Math.toIntExact(Math.addExact(offset, size)));
  }
}

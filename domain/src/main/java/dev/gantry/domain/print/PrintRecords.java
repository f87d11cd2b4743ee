package dev.gantry.domain.print;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.gantry.domain.Bytes;
import java.nio.BufferUnderflowException;
import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Turns the records of a {@link PrintBuffer} into text. */
public final class PrintRecords {
  private final IntBuffer words;
  private final List<Bytes> texts;

  private PrintRecords(IntBuffer words, List<Bytes> texts) {
    this.words = words;
    this.texts = texts;
  }

  /**
   * Gives a consumer the bytes that each call printed. They are ordered by the barriers that had
   * been passed and then by work-item, so that every device and every run prints the same.
   */
  public static void print(int[] records, List<Bytes> texts, Consumer<byte[]> output) {
    List<IntBuffer> calls = new ArrayList<>();
    for (int at = 0; at < records.length; ) {
      // A launch that fails may leave room that it reserved unwritten, or a buffer overwritten.
      int length = records[at];
      boolean whole = length > PrintBuffer.HEADER_WORDS && length <= records.length - at;
      if (whole) {
        calls.add(IntBuffer.wrap(records, at, length).slice());
      }
      at += whole ? length : 1;
    }
    calls.sort(
        Comparator.<IntBuffer>comparingInt(call -> call.get(1))
            .thenComparingLong(call -> Integer.toUnsignedLong(call.get(2))));
    for (IntBuffer call : calls) {
      new PrintRecords(call.position(PrintBuffer.HEADER_WORDS), texts)
          .format()
          .ifPresent(text -> output.accept(text.getBytes(ISO_8859_1)));
    }
  }

  private Optional<String> format() {
    Deque<Printed> items = new ArrayDeque<>();
    try {
      while (words.hasRemaining()) {
        items.add(next());
      }
    } catch (BufferUnderflowException | IndexOutOfBoundsException notWhole) {
      return Optional.empty();
    }
    return items.remove() instanceof Printed.Text(String format)
        ? Optional.of(Conversions.format(PrintFormat.parse(format), items))
        : Optional.empty();
  }

  private Printed next() {
    int tag = words.get();
    int count = tag >>> PrintBuffer.ITEM_BITS;
    return switch (PrintBuffer.Item.of(tag)) {
      case UNWRITTEN -> throw new BufferUnderflowException();
      case KNOWN_TEXT -> new Printed.Text(texts.get(count).latin1());
      case TEXT ->
          new Printed.Text(
              String.join("", repeat(count, () -> Character.toString(words.get() & 0xff))));
      case BYTES -> new Printed.Integers(Byte.SIZE, repeat(count, () -> (long) (byte) words.get()));
      case SHORTS ->
          new Printed.Integers(Short.SIZE, repeat(count, () -> (long) (short) words.get()));
      case INTS -> new Printed.Integers(Integer.SIZE, repeat(count, () -> (long) words.get()));
      case LONGS -> new Printed.Integers(Long.SIZE, repeat(count, this::twoWords));
      case HALVES ->
          new Printed.Reals(
              repeat(count, () -> (double) Float.float16ToFloat((short) words.get())));
      case FLOATS ->
          new Printed.Reals(repeat(count, () -> (double) Float.intBitsToFloat(words.get())));
      case DOUBLES -> new Printed.Reals(repeat(count, () -> Double.longBitsToDouble(twoWords())));
    };
  }

  private long twoWords() {
    return Integer.toUnsignedLong(words.get()) | (long) words.get() << Integer.SIZE;
  }

  private static <T> List<T> repeat(int count, Supplier<T> next) {
    return IntStream.range(0, count).mapToObj(_ -> next.get()).toList();
  }
}

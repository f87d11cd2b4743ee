package dev.gantry.domain.print;

import java.util.List;

/**
 * The layout of the buffer that {@code printf} writes to, in 32-bit words. Stored code depends on
 * it.
 *
 * <p>Two fields are followed by a record for each call. A record has a header, and then an item for
 * the format and for each argument. An item is a tag and its data.
 */
public final class PrintBuffer {
  /** The field that counts the words which calls have asked for, those that did not fit too. */
  public static final int USED = 0;

  /** The field in which the host says how many words there are for records. */
  public static final int CAPACITY = 1;

  public static final int RECORDS = 2;

  /** A header has the record's length, the barriers passed so far, and the work-item's number. */
  public static final int HEADER_WORDS = 3;

  /** A tag holds the {@link Item}'s number in this many low bits, and a count above them. */
  public static final int ITEM_BITS = 8;

  /** What an item holds. A number's count is that of its components. */
  public enum Item {
    /** Nothing: the launch ended before the record was whole. */
    UNWRITTEN,
    /** A string that the compiler knew. The count is its position in their list. */
    KNOWN_TEXT,
    /** A string of as many bytes as the count, one to a word. */
    TEXT,
    /** Integers of 8 bits, one to a word. */
    BYTES,
    /** Integers of 16 bits, one to a word. */
    SHORTS,
    INTS,
    /** Integers of 64 bits or addresses, with the low word first. */
    LONGS,
    /** Floating-point numbers of 16 bits, one to a word. */
    HALVES,
    FLOATS,
    DOUBLES;

    private static final List<Item> BY_NUMBER = List.of(values());

    static Item of(int tag) {
      return BY_NUMBER.get(tag & ((1 << ITEM_BITS) - 1));
    }

    public int tag(int count) {
      return (count << ITEM_BITS) | BY_NUMBER.indexOf(this);
    }
  }

  private PrintBuffer() {}
}

package dev.gantry.domain.binary;

import dev.gantry.domain.Bytes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The sections and symbols of an ELF file, of either width and byte order. */
public final class ElfFile {
  private static final Bytes MAGIC = Bytes.utf8("\u007fELF");
  private static final int SYMBOL_TABLE = 2;
  private static final int NOTES = 7;
  private static final int NO_BITS = 8;
  private static final int DYNAMIC_SYMBOLS = 11;
  private static final int FUNCTION = 2;
  private static final int WEAK = 2;
  private static final Map<Integer, String> ARCHITECTURES =
      Map.of(
          3,
          "i386",
          21,
          "powerpc64le",
          22,
          "s390x",
          40,
          "arm",
          62,
          "x86_64",
          164,
          "hexagon",
          183,
          "aarch64",
          190,
          "nvptx64",
          224,
          "amdgcn",
          243,
          "riscv");

  /** A section. One that takes no room in the file has a size and no content. */
  public record Section(
      String name,
      int type,
      long size,
      long offset,
      int link,
      int info,
      long flags,
      long alignment) {}

  /**
   * A symbol, with its position in the table. In an object, its value is an offset in its section.
   */
  public record Symbol(
      String name,
      int index,
      boolean global,
      boolean weak,
      int section,
      long value,
      boolean function,
      boolean hidden) {
    public boolean defined() {
      return section != 0;
    }
  }

  private final String name;
  private final Bytes content;
  private final ByteBuffer bytes;
  private final boolean wide;
  private final List<Section> sections = new ArrayList<>();

  private ElfFile(String name, Bytes content) {
    this.name = name;
    this.content = content;
    bytes =
        content
            .buffer()
            .order(content.buffer().get(5) == 2 ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
    wide = bytes.get(4) == 2;
    long table = word(wide ? 40 : 32);
    int entrySize = half(wide ? 58 : 46);
    int count = half(wide ? 60 : 48);
    Section names =
        count == 0 ? null : section(table + (long) entrySize * half(wide ? 62 : 50), null);
    for (int i = 0; i < count; i++) {
      sections.add(section(table + (long) entrySize * i, names));
    }
  }

  /** Returns nothing if the content is not ELF at all. */
  public static Optional<ElfFile> read(String name, Bytes content) {
    return content.startsWith(MAGIC)
        ? Optional.of(Damage.guard(name, "ELF file", () -> new ElfFile(name, content)))
        : Optional.empty();
  }

  /** Returns the first part of a target triple, or nothing for a machine that it does not know. */
  public Optional<String> architecture() {
    return Optional.ofNullable(ARCHITECTURES.get(half(18)))
        .map(known -> known.equals("riscv") ? known + (wide ? 64 : 32) : known);
  }

  public int flags() {
    return bytes.getInt(wide ? 48 : 36);
  }

  public int abiVersion() {
    return bytes.get(8);
  }

  public List<Section> sections() {
    return Collections.unmodifiableList(sections);
  }

  public Bytes contentOf(Section section) {
    return section.type() == NO_BITS
        ? Bytes.EMPTY
        : guard(() -> Damage.slice(content, section.offset(), section.size()));
  }

  /** Returns the symbols of the full table, or of the dynamic one in a stripped file. */
  public List<Symbol> symbols() {
    return guard(
        () ->
            Stream.of(SYMBOL_TABLE, DYNAMIC_SYMBOLS)
                .flatMap(type -> sections.stream().filter(section -> section.type() == type))
                .findFirst()
                .map(this::symbolsIn)
                .orElse(List.of()));
  }

  /** Returns the content of each note of a type. */
  public List<Bytes> notes(int type) {
    return guard(
        () -> {
          List<Bytes> found = new ArrayList<>();
          for (Section section : sections) {
            for (long at = section.offset();
                section.type() == NOTES && at < section.offset() + section.size(); ) {
              long start = at + 12 + padded(unsigned(at));
              if (unsigned(at + 8) == type) {
                found.add(Damage.slice(content, start, unsigned(at + 4)));
              }
              at = start + padded(unsigned(at + 4));
            }
          }
          return found;
        });
  }

  private List<Symbol> symbolsIn(Section table) {
    int size = wide ? 24 : 16;
    long names = sections.get(table.link()).offset();
    List<Symbol> symbols = new ArrayList<>();
    for (int index = 1; index < table.size() / size; index++) {
      int at = Math.toIntExact(table.offset() + (long) index * size);
      int attributes = at + (wide ? 4 : 12);
      int info = Byte.toUnsignedInt(bytes.get(attributes));
      int visibility = bytes.get(attributes + 1) & 3;
      symbols.add(
          new Symbol(
              Damage.textAt(content, names + unsigned(at)),
              index,
              info >> 4 != 0,
              info >> 4 == WEAK,
              half(attributes + 2),
              word(at + (wide ? 8 : 4)),
              (info & 15) == FUNCTION,
              visibility == 1 || visibility == 2));
    }
    return symbols;
  }

  private Section section(long at, @Nullable Section names) {
    int step = wide ? 8 : 4;
    var section =
        new Section(
            names == null ? "" : Damage.textAt(content, names.offset() + unsigned(at)),
            (int) unsigned(at + 4),
            word(at + 8 + 3L * step),
            word(at + 8 + 2L * step),
            (int) unsigned(at + 8 + 4L * step),
            (int) unsigned(at + 12 + 4L * step),
            word(at + 8),
            word(at + 16 + 4L * step));
    // CUDA's own section types can have a size and no content, as shared memory does.
    if (section.type() != NO_BITS && section.type() >>> 28 == 0) {
      Objects.checkFromIndexSize(section.offset(), section.size(), content.size());
    }
    return section;
  }

  private <T> T guard(Supplier<T> reading) {
    return Damage.guard(name, "ELF file", reading);
  }

  private long word(long at) {
    return wide ? bytes.getLong(Math.toIntExact(at)) : unsigned(at);
  }

  private long unsigned(long at) {
    return Integer.toUnsignedLong(bytes.getInt(Math.toIntExact(at)));
  }

  private int half(int at) {
    return Short.toUnsignedInt(bytes.getShort(at));
  }

  private static long padded(long size) {
    return Alignment.roundUp(size, 4);
  }
}

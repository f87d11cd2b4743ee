package dev.gantry.llvm.lld;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.binary.Alignment;
import dev.gantry.domain.binary.ElfFile;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.IntStream;

/**
 * Writes the least that Linux's loader needs of an x86-64 shared library: a segment of code and
 * constants, and a writable one that ends with the dynamic tables. An address is an offset in it.
 */
@SuppressWarnings("ByteBufferBackingArray") // Every buffer here is allocated by buffer().
final class SharedObject {
  static final int PAGE = 4096;

  private static final int HEADER_SIZE = 64;
  private static final int SEGMENT_SIZE = 56;
  private static final int SEGMENTS = 4;
  private static final int ENTRY_SIZE = 24;
  private static final int PT_LOAD = 1;
  private static final int PT_DYNAMIC = 2;
  private static final int PT_GNU_STACK = 0x6474e551;
  private static final int READ_EXECUTE = 5;
  private static final int READ_WRITE = 6;
  private static final int R_X86_64_RELATIVE = 8;
  private static final int DT_HASH = 4;
  private static final int DT_STRTAB = 5;
  private static final int DT_SYMTAB = 6;
  private static final int DT_RELA = 7;
  private static final int DT_RELASZ = 8;
  private static final int DT_RELAENT = 9;
  private static final int DT_STRSZ = 10;
  private static final int DT_SYMENT = 11;

  private final ByteArrayOutputStream symbols = new ByteArrayOutputStream();
  private final ByteArrayOutputStream names = new ByteArrayOutputStream();
  private final ByteArrayOutputStream pointers = new ByteArrayOutputStream();
  private ByteBuffer file = buffer(PAGE);
  private int end = HEADER_SIZE + SEGMENTS * SEGMENT_SIZE;
  private int writable;

  SharedObject() {
    symbols.writeBytes(new byte[ENTRY_SIZE]);
    names.write(0);
  }

  /** Appends bytes, and returns their address. */
  int add(byte[] content, int alignment) {
    int address = Alignment.roundUp(end, alignment);
    end = address + content.length;
    if (end > file.capacity()) {
      file = buffer(2 * end).put(0, file.array());
    }
    file.put(address, content);
    return address;
  }

  void startWritable() {
    writable = add(new byte[0], PAGE);
  }

  void setInt(int address, int value) {
    file.putInt(address, value);
  }

  /** Has the loader store a pointer to a target, at a writable address. */
  void setPointer(int address, long target) {
    pointers.writeBytes(longs(address, R_X86_64_RELATIVE, target));
  }

  void export(ElfFile.Symbol symbol, long address) {
    int globalFunctionOrObject = symbol.function() ? 0x12 : 0x11;
    short anyDefinedSection = 1;
    symbols.writeBytes(
        buffer(ENTRY_SIZE)
            .putInt(names.size())
            .putShort((short) globalFunctionOrObject)
            .putShort(anyDefinedSection)
            .putLong(address)
            .array());
    names.writeBytes((symbol.name() + "\0").getBytes(UTF_8));
  }

  Bytes finish() {
    byte[] tags =
        longs(
            DT_HASH,
            table(hashTable()),
            DT_STRTAB,
            table(names.toByteArray()),
            DT_STRSZ,
            names.size(),
            DT_SYMTAB,
            table(symbols.toByteArray()),
            DT_SYMENT,
            ENTRY_SIZE,
            DT_RELA,
            table(pointers.toByteArray()),
            DT_RELASZ,
            pointers.size(),
            DT_RELAENT,
            ENTRY_SIZE,
            0,
            0);
    int dynamic = table(tags);
    // A 64-bit little-endian shared object for x86-64, with segments and no sections.
    file.put(HexFormat.of().parseHex("7f454c4602010100000000000000000003003e0001000000"));
    file.put(longs(0, HEADER_SIZE, 0)).putInt(0);
    file.putShort((short) HEADER_SIZE).putShort((short) SEGMENT_SIZE).putShort((short) SEGMENTS);
    file.position(HEADER_SIZE);
    segment(PT_LOAD, READ_EXECUTE, 0, writable, PAGE);
    segment(PT_LOAD, READ_WRITE, writable, end - writable, PAGE);
    segment(PT_DYNAMIC, READ_WRITE, dynamic, tags.length, Long.BYTES);
    segment(PT_GNU_STACK, READ_WRITE, 0, 0, 0);
    return Bytes.copyOf(Arrays.copyOf(file.array(), end));
  }

  /** With so few symbols, one bucket serves: a chain from the last symbol to the first. */
  private byte[] hashTable() {
    int count = symbols.size() / ENTRY_SIZE;
    ByteBuffer table =
        buffer((3 + count) * Integer.BYTES).putInt(1).putInt(count).putInt(count - 1);
    IntStream.range(0, count).forEach(symbol -> table.putInt(Math.max(symbol - 1, 0)));
    return table.array();
  }

  private int table(byte[] content) {
    return add(content, Long.BYTES);
  }

  private void segment(int type, int access, int address, int size, int alignment) {
    file.putInt(type).putInt(access).put(longs(address, address, address, size, size, alignment));
  }

  private static byte[] longs(long... values) {
    ByteBuffer bytes = buffer(values.length * Long.BYTES);
    bytes.asLongBuffer().put(values);
    return bytes.array();
  }

  private static ByteBuffer buffer(int size) {
    return ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
  }
}

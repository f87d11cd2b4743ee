package dev.gantry.cli;

import dev.gantry.Device;
import dev.gantry.LocalMemory;
import dev.gantry.data.ArrayData;
import dev.gantry.data.DataFormat;
import dev.gantry.data.Numbers;
import dev.gantry.data.RawFiles;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.DataType;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.ScalarType;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;

/** The VALUE of an {@code --arg} option, and the type to read it as. */
record ArgumentText(DataType type, String text) {
  private static final String ZEROS = "zeros:";
  private static final String LOCAL = "local:";
  private static final String TEXT = "text:";

  /** Takes off a prefix such as {@code float:}, which gives the type where the kernel does not. */
  static ArgumentText of(DataType declared, String text) {
    String[] parts = text.split(":", 2);
    Optional<ScalarType> stated = parts.length == 2 ? ScalarType.named(parts[0]) : Optional.empty();
    if (stated.isEmpty()) {
      return new ArgumentText(declared, text);
    }
    if (declared.scalar().filter(scalar -> !scalar.sharesBitsWith(stated.get())).isPresent()) {
      throw invalid("the value is marked as " + stated.get());
    }
    return new ArgumentText(
        declared instanceof DataType.Vector vector
            ? new DataType.Vector(stated.get(), vector.length(), vector.packed())
            : stated.get(),
        parts[1]);
  }

  /** Whether this is a buffer, where a pointer and one number of its size would both suit. */
  boolean isBuffer() {
    return file().isPresent()
        || text.matches("null|" + ZEROS + ".*|.*,.*")
        || type.size() != Long.BYTES;
  }

  Optional<Path> file() {
    return DataFormat.of(text).filter(_ -> !text.startsWith(TEXT)).map(_ -> DataFormat.path(text));
  }

  MemorySegment toValue() {
    if (DataFormat.of(text).equals(Optional.of(DataFormat.RAW))) {
      return RawFiles.readExactly(DataFormat.path(text), type.size());
    }
    ScalarType scalar =
        type.scalar()
            .orElseThrow(
                () ->
                    invalid(
                        type instanceof DataType.Struct struct && struct.isOpaque()
                            ? "the code does not state its type; mark the value, as in int:4 or"
                                + " float:2.5"
                            : "a struct is given as FILE.bin, with its " + type.size() + " bytes"));
    int length = type instanceof DataType.Vector vector ? vector.length() : 1;
    byte[] bytes = Numbers.parseList(scalar, text);
    if (bytes.length != length * scalar.size()) {
      throw invalid("expected " + length + " number(s), but got " + bytes.length / scalar.size());
    }
    return MemorySegment.ofArray(Arrays.copyOf(bytes, type.size()));
  }

  LocalMemory toLocalMemory() {
    if (!text.startsWith(LOCAL)) {
      throw invalid("expected local:N, with the number of elements, but got '" + text + "'");
    }
    return LocalMemory.of(countAfter(LOCAL));
  }

  /** Returns nothing for {@code null}. */
  Optional<ArrayData> toBuffer(Device device) {
    if (text.equals("null")) {
      return Optional.empty();
    }
    if (text.startsWith(TEXT) && type.size() == 1) {
      return Optional.of(
          ArrayData.flat(
              device.copyOf(
                  MemorySegment.ofArray(
                      Bytes.utf8(text.substring(TEXT.length()) + "\0").toArray())),
              type));
    }
    Optional<DataFormat> format = DataFormat.of(text);
    ArrayData data =
        format.isPresent()
            ? format.get().read(DataFormat.path(text), type, device)
            : text.startsWith(ZEROS) ? zeros(device) : list(device);
    long size = data.buffer().byteSize();
    if (type.size() > 0 && size % type.size() != 0) {
      throw invalid(
          "the data has "
              + size
              + " bytes, which is not a whole number of "
              + type
              + " elements of "
              + type.size()
              + " bytes");
    }
    return Optional.of(data);
  }

  private ArrayData zeros(Device device) {
    long count = countAfter(ZEROS);
    if (count > Long.MAX_VALUE / Math.max(type.size(), 1)) {
      throw ErrorCode.OUT_OF_MEMORY.error("cannot allocate " + count + " elements");
    }
    return ArrayData.flat(device.allocateBytes(count * type.size()), type);
  }

  private ArrayData list(Device device) {
    if (text.startsWith(LOCAL)
        || text.matches(".*(\\.[a-zA-Z]{2,}|[/\\\\].*)")
        || type.scalar().isEmpty()) {
      throw invalid(
          "expected "
              + (type.scalar().isPresent() ? "a comma list" : "a typed list such as float:1,2")
              + ", FILE.npy, FILE.bin, zeros:N or null, but got '"
              + text
              + "'");
    }
    return ArrayData.flat(
        device.copyOf(MemorySegment.ofArray(Numbers.parseList(type.scalar().orElseThrow(), text))),
        type);
  }

  private long countAfter(String prefix) {
    String digits = text.substring(prefix.length());
    if (!digits.matches("\\d{1,18}")) {
      throw invalid("expected " + prefix + "N with a whole number, but got '" + text + "'");
    }
    return Long.parseLong(digits);
  }

  private static GantryException invalid(String message) {
    return ErrorCode.INVALID_ARGUMENT.error(message);
  }
}

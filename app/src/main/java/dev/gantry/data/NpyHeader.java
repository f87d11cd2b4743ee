package dev.gantry.data;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.gantry.domain.DataType;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.binary.Alignment;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * The header of a {@code .npy} file, in format versions 1 to 3.
 *
 * @param dtype the element type as a Python literal: a string, or a list for records
 */
record NpyHeader(String dtype, boolean fortranOrder, List<Long> shape) {
  private static final String MAGIC = "\u0093NUMPY";
  private static final int MAX_LENGTH = 1 << 20;
  private static final int ALIGNMENT = 64;

  private static final Pattern DTYPE =
      Pattern.compile("['\"]descr['\"]\\s*:\\s*('[^']*'|\"[^\"]*\"|\\[.*])", Pattern.DOTALL);
  private static final Pattern ORDER =
      Pattern.compile("['\"]fortran_order['\"]\\s*:\\s*(True|False)");
  private static final Pattern SHAPE =
      Pattern.compile("['\"]shape['\"]\\s*:\\s*\\(([\\d\\s,L]*)\\)");
  private static final Pattern FIELD_TYPE =
      Pattern.compile(",\\s*('[^']*')(?:,\\s*\\(([\\d\\s,]*)\\))?\\)");

  /** Reads a header, and leaves the channel at the data. */
  static NpyHeader read(FileChannel in, Path file) throws IOException {
    String start =
        ISO_8859_1
            .decode(
                RawFiles.readFully(
                    in, ByteBuffer.allocate((int) Math.min(in.size(), MAGIC.length() + 2))))
            .toString();
    if (!start.startsWith(MAGIC) || start.length() < MAGIC.length() + 2) {
      throw bad(
          file,
          start.startsWith("PK")
              ? "is a .npz archive; save one array with numpy.save"
              : "is not a .npy file");
    }
    int version = start.charAt(MAGIC.length());
    if (version < 1 || version > 3) {
      throw bad(file, "has .npy format version " + version + "; versions 1 to 3 are supported");
    }
    ByteBuffer size =
        RawFiles.readFully(in, ByteBuffer.allocate(version == 1 ? Short.BYTES : Integer.BYTES))
            .order(ByteOrder.LITTLE_ENDIAN);
    int length = version == 1 ? Short.toUnsignedInt(size.getShort()) : size.getInt();
    if (length < 0 || length > MAX_LENGTH) {
      throw bad(file, "has a header of over " + MAX_LENGTH + " bytes");
    }
    String text =
        (version == 3 ? UTF_8 : ISO_8859_1)
            .decode(RawFiles.readFully(in, ByteBuffer.allocate(length)))
            .toString();
    Function<Pattern, String> field =
        pattern ->
            pattern
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow(() -> bad(file, "has a damaged .npy header"))
                .group(1);
    try {
      return new NpyHeader(
          field.apply(DTYPE), field.apply(ORDER).equals("True"), sizes(field.apply(SHAPE)));
    } catch (NumberFormatException e) {
      throw bad(file, "has a damaged shape in its .npy header");
    }
  }

  /** Refuses data that a kernel would misread as elements of a type. A struct takes any numbers. */
  void requireSuits(DataType element, long dataSize, Path file) {
    Optional<ScalarType> wanted = element.scalar();
    if (wanted.isPresent() && !wanted.equals(NumpyTypes.scalar(dtype))) {
      String name = NumpyTypes.name(NumpyTypes.literal(wanted.get()));
      throw bad(
          file,
          "holds "
              + NumpyTypes.name(dtype)
              + ", not "
              + name
              + "; convert it with astype('"
              + name
              + "')");
    }
    if (dtype.matches("(?s).*'\\|?O\\d*'.*")) {
      throw bad(file, "holds Python objects");
    }
    if (dtype.startsWith("[") && dtype.contains("'>")) {
      throw bad(
          file,
          "holds records with big-endian fields; convert it with astype(dtype.newbyteorder('<'))");
    }
    if (fortranOrder && shape.stream().filter(size -> size > 1).count() > 1) {
      throw bad(file, "is in Fortran order; save numpy.ascontiguousarray of it");
    }
    Optional<BigInteger> expected = itemSize().map(size -> product(shape).multiply(size));
    if (expected.filter(size -> !size.equals(BigInteger.valueOf(dataSize))).isPresent()) {
      throw bad(
          file,
          "has "
              + dataSize
              + " bytes of data, and its header describes "
              + expected.get()
              + "; it is cut short or damaged");
    }
  }

  /** Returns the size of the words whose bytes must be reversed, or 1. */
  int swappedSize() {
    return NumpyTypes.parse(dtype)
        .filter(NumpyTypes.Simple::bigEndian)
        .map(
            type ->
                switch (type.kind()) {
                  case "c" -> type.size() / 2;
                  case "U" -> Integer.BYTES;
                  default -> type.size();
                })
        .filter(size -> Integer.bitCount(size) == 1 && size <= 2 * Long.BYTES)
        .orElse(1);
  }

  String littleEndianType() {
    return swappedSize() > 1 ? dtype.replace('>', '<') : dtype;
  }

  /** Writes the lowest format version that can hold this header. */
  ByteBuffer encode() {
    String sizes =
        shape.stream()
            .map(String::valueOf)
            .collect(joining(", ", "(", shape.size() == 1 ? ",)" : ")"));
    String text =
        "{'descr': "
            + dtype
            + ", 'fortran_order': "
            + (fortranOrder ? "True" : "False")
            + ", 'shape': "
            + sizes
            + ", }";
    byte[] body = text.getBytes(UTF_8);
    int version =
        body.length != text.length() ? 3 : body.length > Character.MAX_VALUE - ALIGNMENT ? 2 : 1;
    int prefix = MAGIC.length() + 2 + (version == 1 ? Short.BYTES : Integer.BYTES);
    int total = Alignment.roundUp(prefix + body.length + 1, ALIGNMENT);
    ByteBuffer out =
        ByteBuffer.allocate(total)
            .order(ByteOrder.LITTLE_ENDIAN)
            .put(MAGIC.getBytes(ISO_8859_1))
            .put((byte) version)
            .put((byte) 0);
    out.putInt(total - prefix).position(prefix);
    return out.put(body)
        .put((" ".repeat(total - prefix - body.length - 1) + "\n").getBytes(ISO_8859_1))
        .flip();
  }

  /** Returns the size of one element, unless it is a record that holds arrays of records. */
  private Optional<BigInteger> itemSize() {
    if (!dtype.startsWith("[")) {
      return Optional.of(sizeOf(dtype));
    }
    return dtype.matches("(?s).*],\\s*\\(\\d.*")
        ? Optional.empty()
        : FIELD_TYPE
            .matcher(dtype)
            .results()
            .map(
                field ->
                    sizeOf(field.group(1))
                        .multiply(product(sizes(Objects.toString(field.group(2), "")))))
            .reduce(BigInteger::add);
  }

  private static BigInteger sizeOf(String simple) {
    return BigInteger.valueOf(NumpyTypes.parse(simple).map(NumpyTypes.Simple::size).orElse(0));
  }

  private static List<Long> sizes(String tuple) {
    return Arrays.stream(tuple.split("[\\s,L]+", -1))
        .filter(size -> !size.isEmpty())
        .map(Long::valueOf)
        .toList();
  }

  private static BigInteger product(List<Long> sizes) {
    return sizes.stream().map(BigInteger::valueOf).reduce(BigInteger.ONE, BigInteger::multiply);
  }

  private static GantryException bad(Path file, String problem) {
    return ErrorCode.BAD_FILE.error(file + " " + problem);
  }
}

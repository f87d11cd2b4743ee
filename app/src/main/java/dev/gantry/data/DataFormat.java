package dev.gantry.data;

import dev.gantry.Device;
import dev.gantry.domain.DataType;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.files.AtomicFile;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The kinds of file that hold a buffer. */
public enum DataFormat {
  NPY(".npy"),
  /** Little-endian bytes and nothing else. */
  RAW(".bin");

  private final String extension;

  DataFormat(String extension) {
    this.extension = extension;
  }

  /** Tells the format from a file's name. */
  public static Optional<DataFormat> of(String name) {
    return Arrays.stream(values())
        .filter(format -> name.toLowerCase(Locale.ROOT).endsWith(format.extension))
        .findFirst();
  }

  public static Path path(String name) {
    try {
      return Path.of(name);
    } catch (InvalidPathException e) {
      throw ErrorCode.BAD_FILE.error(
          "'" + name + "' cannot be a file name here: " + e.getReason(), e);
    }
  }

  /** Reads a file into a new buffer, for a parameter that points to elements of a type. */
  public ArrayData read(Path file, DataType element, Device device) {
    try (FileChannel in = RawFiles.open(file)) {
      if (this == RAW) {
        return ArrayData.flat(RawFiles.readRest(in, 1, device), element);
      }
      NpyHeader header = NpyHeader.read(in, file);
      header.requireSuits(element, in.size() - in.position(), file);
      return new ArrayData(
          RawFiles.readRest(in, header.swappedSize(), device),
          header.littleEndianType(),
          header.shape());
    } catch (IOException e) {
      throw GantryException.ofFile("read", file, e);
    }
  }

  /** Writes a file, whole or not at all. */
  public void write(ArrayData data, Path file) {
    try (var result = new AtomicFile(file)) {
      try (FileChannel out = FileChannel.open(result.draft(), StandardOpenOption.WRITE)) {
        if (this == NPY) {
          RawFiles.writeFully(out, new NpyHeader(data.dtype(), false, data.shape()).encode());
        }
        RawFiles.write(data.buffer(), out);
      }
      result.commit();
    } catch (IOException e) {
      throw GantryException.ofFile("write", file, e);
    }
  }
}

package dev.gantry.data;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;

/** Moves bytes between files and buffers in pieces, so that neither has a limit of 2 GiB. */
public final class RawFiles {
  static final int CHUNK = 1 << 18;

  private RawFiles() {}

  /** Reads a file that must have exactly a number of bytes. */
  public static MemorySegment readExactly(Path file, int size) {
    try (FileChannel in = open(file)) {
      if (in.size() != size) {
        throw ErrorCode.BAD_FILE.error(
            file + " has " + in.size() + " bytes, and the value has " + size);
      }
      return MemorySegment.ofArray(readFully(in, ByteBuffer.allocate(size)).array());
    } catch (IOException e) {
      throw GantryException.ofFile("read", file, e);
    }
  }

  /** Opens a file whose size is known, which that of a pipe or a folder is not. */
  static FileChannel open(Path file) throws IOException {
    if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile()) {
      throw new FileSystemException(file.toString(), null, "it is not a regular file");
    }
    return FileChannel.open(file);
  }

  /** Reads the rest of a file into a new buffer, reversing the bytes of each word of some size. */
  static Buffer readRest(FileChannel in, int swappedSize, Device device) throws IOException {
    Buffer buffer = device.allocateBytes(in.size() - in.position());
    ByteBuffer chunk = chunkFor(buffer);
    for (long at = 0; at < buffer.byteSize(); at += CHUNK) {
      readFully(in, chunk.clear().limit((int) Math.min(CHUNK, buffer.byteSize() - at)));
      for (int word = 0; swappedSize > 1 && word < chunk.limit(); word += swappedSize) {
        for (int low = word, high = word + swappedSize - 1; low < high; low++, high--) {
          byte held = chunk.get(low);
          chunk.put(low, chunk.get(high)).put(high, held);
        }
      }
      buffer.write(at, MemorySegment.ofBuffer(chunk));
    }
    return buffer;
  }

  static void write(Buffer buffer, FileChannel out) throws IOException {
    ByteBuffer chunk = chunkFor(buffer);
    for (long at = 0; at < buffer.byteSize(); at += CHUNK) {
      buffer.read(
          at,
          MemorySegment.ofBuffer(
              chunk.clear().limit((int) Math.min(CHUNK, buffer.byteSize() - at))));
      writeFully(out, chunk);
    }
  }

  /** Fills a byte buffer, and returns it ready to be read. */
  static ByteBuffer readFully(FileChannel in, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      if (in.read(bytes) < 0) {
        throw new EOFException("it ends too soon");
      }
    }
    return bytes.flip();
  }

  static void writeFully(FileChannel out, ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      out.write(bytes);
    }
  }

  private static ByteBuffer chunkFor(Buffer buffer) {
    return ByteBuffer.allocateDirect((int) Math.min(CHUNK, buffer.byteSize()));
  }
}

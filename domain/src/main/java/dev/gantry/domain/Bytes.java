package dev.gantry.domain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An immutable run of bytes, compared by content. */
public final class Bytes implements Serializable {
  private static final long serialVersionUID = 1;

  public static final Bytes EMPTY = new Bytes(new byte[0]);

  private final byte[] content;

  private Bytes(byte[] content) {
    this.content = content;
  }

  public static Bytes copyOf(byte[] content) {
    return new Bytes(content.clone());
  }

  public static Bytes utf8(String text) {
    return new Bytes(text.getBytes(UTF_8));
  }

  /** Reads a file of a class's jar, named as for {@link Class#getResource}. */
  public static Optional<Bytes> resource(Class<?> owner, String name) {
    try (InputStream in = owner.getResourceAsStream(name)) {
      return in == null ? Optional.empty() : Optional.of(new Bytes(in.readAllBytes()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static Bytes read(Path file) throws IOException {
    return new Bytes(Files.readAllBytes(file));
  }

  /** Reads a user's file, which may have at most {@link Source#MAX_SIZE} bytes. */
  public static Bytes readInput(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      if (Files.size(file) <= Source.MAX_SIZE) {
        byte[] content = in.readNBytes(Source.MAX_SIZE + 1);
        if (content.length <= Source.MAX_SIZE) {
          return new Bytes(content);
        }
      }
      throw ErrorCode.BAD_FILE.error(
          file + " is over the limit of " + (Source.MAX_SIZE >> 20) + " MiB for an input");
    } catch (IOException e) {
      throw GantryException.ofFile("read", file, e);
    }
  }

  public int size() {
    return content.length;
  }

  public byte[] toArray() {
    return content.clone();
  }

  /** Returns a read-only, little-endian view. */
  public ByteBuffer buffer() {
    return ByteBuffer.wrap(content).asReadOnlyBuffer().order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Returns the content decoded as UTF-8. */
  public String text() {
    return new String(content, UTF_8);
  }

  /** Returns a character for each byte, for searching binary content. */
  public String latin1() {
    return new String(content, ISO_8859_1);
  }

  public boolean startsWith(Bytes prefix) {
    int length = prefix.size();
    return size() >= length && Arrays.equals(content, 0, length, prefix.content, 0, length);
  }

  public Bytes slice(int from, int to) {
    Objects.checkFromToIndex(from, to, size());
    return new Bytes(Arrays.copyOfRange(content, from, to));
  }

  public Bytes concat(Bytes tail) {
    byte[] joined = Arrays.copyOf(content, size() + tail.size());
    System.arraycopy(tail.content, 0, joined, size(), tail.size());
    return new Bytes(joined);
  }

  /** Returns the SHA-256 of the content, in hexadecimal. */
  public String digest() {
    try {
      return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(content));
    } catch (NoSuchAlgorithmException e) {
      throw new AssertionError("every JDK has SHA-256", e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Bytes bytes && Arrays.equals(content, bytes.content);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(content);
  }

  @Override
  public String toString() {
    return size() + " bytes";
  }
}

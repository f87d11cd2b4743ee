package dev.gantry.domain.binary;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.SourceFormats;
import dev.gantry.domain.Target;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** Version 1 of LLVM's OffloadBinary format. A bundle is several of these, one after another. */
public final class OffloadBinary {
  private static final int MAGIC = 0xAD10FF10;
  private static final int VERSION = 1;
  private static final int HEADER_SIZE = 32;
  private static final int ENTRY_SIZE = 40;
  private static final int STRING_ENTRY_SIZE = 16;
  private static final int MAX_STRINGS = 4096;
  private static final short FOR_OPENMP = 1;

  /** The format asks for 8. More lets a loader read an ELF image in place. */
  private static final int ALIGNMENT = 16;

  private static final ImageKind UNKNOWN = new ImageKind("unknown");

  /** The kinds of image, by their number in the format. */
  private static final List<ImageKind> KINDS =
      List.of(
          UNKNOWN,
          ImageKind.OBJECT,
          ImageKind.BITCODE,
          ImageKind.CUBIN,
          ImageKind.FATBIN,
          ImageKind.PTX);

  /** An entry as it is stored, and where its image starts in that. */
  public record Stored(Bytes bytes, int imageOffset) {}

  private OffloadBinary() {}

  public static Stored write(Bundle.Entry entry) {
    int stringsStart = HEADER_SIZE + ENTRY_SIZE + STRING_ENTRY_SIZE * entry.properties().size();
    var strings = new ByteArrayOutputStream();
    ByteBuffer table =
        ByteBuffer.allocate(STRING_ENTRY_SIZE * entry.properties().size())
            .order(ByteOrder.LITTLE_ENDIAN);
    entry
        .properties()
        .forEach(
            (key, value) ->
                Stream.of(key, value)
                    .forEach(
                        text -> {
                          table.putLong((long) stringsStart + strings.size());
                          strings.writeBytes((text + "\0").getBytes(UTF_8));
                        }));
    int imageOffset = Alignment.roundUp(stringsStart + strings.size(), ALIGNMENT);
    // The CUDA driver reads PTX up to a zero, so at least one follows every image.
    int size = Alignment.roundUp(imageOffset + entry.content().size() + 1, ALIGNMENT);
    ByteBuffer out = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    out.putInt(MAGIC).putInt(VERSION).putLong(size).putLong(HEADER_SIZE).putLong(ENTRY_SIZE);
    out.putShort(
            (short)
                (KINDS.contains(entry.kind())
                    ? KINDS.indexOf(entry.kind())
                    : KINDS.indexOf(ImageKind.OBJECT)))
        .putShort(FOR_OPENMP)
        .putInt(0);
    out.putLong(HEADER_SIZE + ENTRY_SIZE)
        .putLong(entry.properties().size())
        .putLong(imageOffset)
        .putLong(entry.content().size());
    out.put(table.array()).put(strings.toByteArray()).put(imageOffset, entry.content().toArray());
    return new Stored(Bytes.copyOf(out.array()), imageOffset);
  }

  static List<Bundle.Entry> read(String name, Bytes content) {
    return Damage.guard(
        name,
        "bundle",
        () -> {
          List<Bundle.Entry> entries = new ArrayList<>();
          ByteBuffer bytes = content.buffer();
          for (int at = 0; at < content.size(); ) {
            // A linker may put zeros between the sections that it joins.
            if (bytes.get(at) == 0) {
              at++;
              continue;
            }
            if (bytes.getInt(at) != MAGIC || bytes.getLong(at + 8) < HEADER_SIZE + ENTRY_SIZE) {
              throw ErrorCode.BAD_FILE.error(
                  name + " is a damaged bundle: there is no image header at byte " + at);
            }
            if (bytes.getInt(at + 4) != VERSION) {
              throw ErrorCode.BAD_FILE.error(
                  name
                      + " is a bundle of OffloadBinary version "
                      + Integer.toUnsignedString(bytes.getInt(at + 4))
                      + ", or is damaged; version "
                      + VERSION
                      + " is supported");
            }
            Bytes one = Damage.slice(content, at, bytes.getLong(at + 8));
            entries.add(readOne(one));
            at += one.size();
          }
          return entries;
        });
  }

  private static Bundle.Entry readOne(Bytes stored) {
    ByteBuffer bytes = stored.buffer();
    int entry = Math.toIntExact(bytes.getLong(16));
    int table = Math.toIntExact(bytes.getLong(entry + 8));
    Map<String, String> properties = new HashMap<>();
    long textSize = 0;
    for (int i = 0; i < Objects.checkIndex(bytes.getLong(entry + 16), MAX_STRINGS); i++) {
      int at = table + i * STRING_ENTRY_SIZE;
      String value = Damage.textAt(stored, bytes.getLong(at + 8));
      properties.put(Damage.textAt(stored, bytes.getLong(at)), value);
      textSize = Objects.checkIndex(textSize + value.length(), 4L * stored.size());
    }
    Bytes image = Damage.slice(stored, bytes.getLong(entry + 24), bytes.getLong(entry + 32));
    int number = Short.toUnsignedInt(bytes.getShort(entry));
    ImageKind declared =
        image.size() > 0 && number < KINDS.size() && number != KINDS.indexOf(ImageKind.OBJECT)
            ? KINDS.get(number)
            : UNKNOWN;
    String triple = properties.getOrDefault("triple", "");
    ImageKind text =
        triple.startsWith("nvptx")
            ? ImageKind.PTX
            : triple.equals(Target.METAL.triple()) ? ImageKind.MSL : UNKNOWN;
    return new Bundle.Entry(
        SourceFormats.binaryKindOf(image).orElse(declared.equals(UNKNOWN) ? text : declared),
        image,
        properties);
  }
}

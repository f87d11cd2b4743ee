package dev.gantry.llvm.gpu;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.binary.Damage;
import dev.gantry.domain.binary.Manifest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Reads and extends the opening sections of a SPIR-V binary. */
public final class SpirvModule {
  private static final int HEADER_WORDS = 5;
  private static final int STRING = 7;
  private static final int ENTRY_POINT = 15;
  private static final int SOURCE_EXTENSION = 4;

  /** Capabilities, extensions, imports, the memory model, entry points and their modes. */
  private static final Set<Integer> PREAMBLE = Set.of(17, 10, 11, 14, ENTRY_POINT, 16, 331, STRING);

  private SpirvModule() {}

  /**
   * Adds a manifest among the debug instructions. One for each kernel keeps within an instruction's
   * length.
   */
  public static Bytes withText(Bytes module, Manifest manifest) {
    return withNotes(
        module,
        manifest.kernels().stream()
            .map(kernel -> new Manifest(manifest.target(), List.of(kernel), List.of()).format())
            .toList());
  }

  /** Adds texts among the debug instructions. */
  public static Bytes withNotes(Bytes module, List<String> notes) {
    int end = preambleOf(module).getLast();
    Bytes added =
        notes.stream().map(SpirvModule::sourceExtension).reduce(Bytes.EMPTY, Bytes::concat);
    return module.slice(0, end).concat(added).concat(module.slice(end, module.size()));
  }

  static List<String> entryPoints(Bytes module) {
    List<Integer> starts = preambleOf(module);
    return starts.subList(0, starts.size() - 1).stream()
        .filter(at -> module.buffer().getShort(at) == ENTRY_POINT)
        .map(at -> Damage.textAt(module, at + 3L * Integer.BYTES))
        .toList();
  }

  /** Returns the byte offset of each instruction of the preamble, and of the one after it. */
  private static List<Integer> preambleOf(Bytes module) {
    ByteBuffer words = module.buffer();
    List<Integer> starts = new ArrayList<>(List.of(HEADER_WORDS * Integer.BYTES));
    for (int at = starts.getFirst();
        at < module.size() && PREAMBLE.contains((int) words.getShort(at));
        starts.add(at)) {
      at += Math.max(1, Short.toUnsignedInt(words.getShort(at + 2))) * Integer.BYTES;
    }
    return starts;
  }

  private static Bytes sourceExtension(String text) {
    int words = 1 + text.length() / Integer.BYTES + 1;
    return Bytes.copyOf(
        ByteBuffer.allocate(words * Integer.BYTES)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(words << Short.SIZE | SOURCE_EXTENSION)
            .put(text.getBytes(UTF_8))
            .array());
  }
}

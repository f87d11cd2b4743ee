package dev.gantry.cuda;

import com.google.inject.Inject;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Inspection;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Damage;
import dev.gantry.domain.binary.ElfFile;
import dev.gantry.domain.binary.PtxAbi;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Inspector;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the architecture of a cubin, and the registers and memory of its kernels. */
final class CubinInspector implements Inspector {
  /** The records of {@code .nv.info} that give a count for a symbol. */
  private static final Map<Integer, String> COUNTS =
      Map.of(0x2f, "registers", 0x12, "privateMemory");

  private static final int SIZED_RECORD = 4;
  private static final int ABI_WITH_MOVED_ARCHITECTURE = 8;

  @Inject
  CubinInspector() {}

  @Override
  public Optional<Inspection> inspect(Image image, BuildContext context) {
    return ElfFile.read(image.name(), image.content())
        .filter(_ -> image.kind().equals(ImageKind.CUBIN))
        .map(
            elf -> {
              int architecture =
                  elf.flags() >> (elf.abiVersion() >= ABI_WITH_MOVED_ARCHITECTURE ? Byte.SIZE : 0)
                      & 0xff;
              Image described =
                  image
                      .withTarget(Target.parse("sm_" + architecture))
                      .withSymbols(
                          image.kernels(),
                          image.imports().stream()
                              .filter(needed -> !needed.symbol().startsWith(".nv."))
                              .toList(),
                          image.exports().stream()
                              .filter(
                                  export ->
                                      export.isFunction() && !PtxAbi.isPartEntry(export.name()))
                              .toList());
              return Inspection.of(
                  described, Damage.guard(image.name(), "cubin", () -> resourcesOf(elf)));
            });
  }

  /** Only a kernel has a constant bank for its parameters. */
  private static Map<String, Map<String, Long>> resourcesOf(ElfFile elf) {
    Map<String, ElfFile.Section> sections = new HashMap<>();
    elf.sections().forEach(section -> sections.put(section.name(), section));
    Map<String, Map<String, Long>> resources = new TreeMap<>();
    Map<Integer, Map<String, Long>> bySymbol = new HashMap<>();
    for (ElfFile.Symbol symbol : elf.symbols()) {
      if (symbol.function()
          && !PtxAbi.isPartEntry(symbol.name())
          && sections.containsKey(".nv.constant0." + symbol.name())) {
        Map<String, Long> counts =
            new TreeMap<>(
                Map.of(
                    "localMemory",
                    Optional.ofNullable(sections.get(".nv.shared." + symbol.name()))
                        .map(ElfFile.Section::size)
                        .orElse(0L)));
        resources.put(symbol.name(), counts);
        bySymbol.put(symbol.index(), counts);
      }
    }
    ByteBuffer records =
        Optional.ofNullable(sections.get(".nv.info"))
            .map(elf::contentOf)
            .orElse(Bytes.EMPTY)
            .buffer();
    while (records.hasRemaining()) {
      boolean sized = records.get() == SIZED_RECORD;
      String count = COUNTS.get((int) records.get());
      int size = Short.toUnsignedInt(records.getShort());
      int at = records.position();
      if (sized && count != null) {
        Optional.ofNullable(bySymbol.get(records.getInt(at)))
            .ifPresent(
                counts ->
                    counts.put(count, Integer.toUnsignedLong(records.getInt(at + Integer.BYTES))));
      }
      records.position(at + (sized ? size : 0));
    }
    return resources;
  }
}

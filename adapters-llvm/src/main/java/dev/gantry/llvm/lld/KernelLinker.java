package dev.gantry.llvm.lld;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.binary.ElfFile;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * Links the object of one compiled kernel for x86-64 Linux, in a fiftieth of the time that lld
 * takes to start. Such an object refers only to itself. For any other, the answer is to use lld.
 */
final class KernelLinker {
  private static final int PROGRAM_BITS = 1;
  private static final int RELOCATIONS = 4;
  private static final int NO_BITS = 8;
  private static final int UNWIND_TABLE = 0x70000001;
  private static final int WRITABLE = 0x1;
  private static final int LOADED = 0x2;
  private static final int THREAD_LOCAL = 0x400;
  private static final int LARGEST_SECTION = 16 << 20;

  private static final int ABSOLUTE = 1;
  private static final Set<Integer> RELATIVE = Set.of(2, 4);
  private static final Set<Integer> RELATIVE_TO_SLOT = Set.of(9, 41, 42);

  private record Relocation(
      int section, int offset, int type, ElfFile.Symbol symbol, long addend) {}

  private final ElfFile object;
  private final List<ElfFile.Symbol> symbols;
  private final List<Integer> loaded;
  private final Map<Integer, Integer> addresses = new HashMap<>();

  private KernelLinker(ElfFile object) {
    this.object = object;
    symbols = object.symbols();
    // Nothing unwinds through a kernel.
    loaded =
        IntStream.range(0, object.sections().size())
            .filter(index -> has(index, LOADED) && section(index).type() != UNWIND_TABLE)
            .boxed()
            .toList();
  }

  /** Returns the shared library, unless the object needs more than this linker does. */
  static Optional<Bytes> link(Image object) {
    return ElfFile.read(object.name(), object.content())
        .filter(elf -> elf.architecture().equals(Optional.of("x86_64")))
        .flatMap(elf -> new KernelLinker(elf).link());
  }

  private Optional<Bytes> link() {
    List<ElfFile.Symbol> exported =
        symbols.stream().filter(symbol -> symbol.global() && !symbol.hidden()).toList();
    List<Relocation> relocations = relocations();
    if (!loaded.stream().allMatch(this::isPlain)
        || !exported.stream().allMatch(symbol -> loaded.contains(symbol.section()))
        || !relocations.stream().allMatch(this::isPlain)) {
      return Optional.empty();
    }
    var library = new SharedObject();
    loaded.stream().filter(index -> !has(index, WRITABLE)).forEach(index -> place(index, library));
    library.startWritable();
    loaded.stream().filter(index -> has(index, WRITABLE)).forEach(index -> place(index, library));
    relocations.forEach(relocation -> apply(relocation, library));
    exported.forEach(symbol -> library.export(symbol, addressOf(symbol)));
    return Optional.of(library.finish());
  }

  private boolean isPlain(int index) {
    ElfFile.Section section = section(index);
    return (section.type() == PROGRAM_BITS || section.type() == NO_BITS)
        && !has(index, THREAD_LOCAL)
        && section.size() <= LARGEST_SECTION
        && section.alignment() <= SharedObject.PAGE;
  }

  private boolean isPlain(Relocation relocation) {
    return loaded.contains(relocation.symbol().section())
        && (RELATIVE.contains(relocation.type())
            || RELATIVE_TO_SLOT.contains(relocation.type())
            || (relocation.type() == ABSOLUTE && has(relocation.section(), WRITABLE)));
  }

  private List<Relocation> relocations() {
    List<Relocation> all = new ArrayList<>();
    for (ElfFile.Section table : object.sections()) {
      if (table.type() == RELOCATIONS && loaded.contains(table.info())) {
        for (ByteBuffer in = object.contentOf(table).buffer(); in.hasRemaining(); ) {
          all.add(
              new Relocation(
                  table.info(),
                  (int) in.getLong(),
                  in.getInt(),
                  symbols.get(in.getInt() - 1),
                  in.getLong()));
        }
      }
    }
    return all;
  }

  private void place(int index, SharedObject library) {
    ElfFile.Section section = section(index);
    byte[] content = Arrays.copyOf(object.contentOf(section).toArray(), (int) section.size());
    addresses.put(index, library.add(content, (int) Math.max(section.alignment(), 1)));
  }

  private void apply(Relocation relocation, SharedObject library) {
    int place = requireNonNull(addresses.get(relocation.section())) + relocation.offset();
    long target = addressOf(relocation.symbol());
    if (relocation.type() == ABSOLUTE) {
      library.setPointer(place, target + relocation.addend());
      return;
    }
    if (RELATIVE_TO_SLOT.contains(relocation.type())) {
      int slot = library.add(new byte[Long.BYTES], Long.BYTES);
      library.setPointer(slot, target);
      target = slot;
    }
    library.setInt(place, Math.toIntExact(target + relocation.addend() - place));
  }

  private long addressOf(ElfFile.Symbol symbol) {
    return requireNonNull(addresses.get(symbol.section())) + symbol.value();
  }

  private boolean has(int section, int flag) {
    return (section(section).flags() & flag) != 0;
  }

  private ElfFile.Section section(int index) {
    return object.sections().get(index);
  }
}

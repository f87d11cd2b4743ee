package dev.gantry.llvm.lld;

import static java.util.stream.Collectors.joining;

import com.google.inject.Inject;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.ElfFile;
import dev.gantry.llvm.toolchain.LlvmStep;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.PostProcessor;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Makes one object for the JIT, in which symbols mark the tables of constructors and destructors.
 * One object that has neither is passed through, without running lld.
 */
public final class ObjectMerger extends LlvmStep implements PostProcessor {
  public static final ImageKind LOADABLE = new ImageKind("object for the JIT");

  private static final String SCRIPT = "tables.ld";
  private static final Pattern OTHER_TABLES = Pattern.compile("__mod_(init|term)_func|\\.CRT\\$X");

  /** The leading zero keeps a table that has no entries from being dropped. */
  private static final String TABLE =
      """
      .gantry.%1$s : ALIGN(8) { %2$s = .; QUAD(0) KEEP(*(SORT_BY_INIT_PRIORITY(.%1$s_array.*))) KEEP(*(.%1$s_array)) %3$s = .; QUAD(0) }
      """;

  private final Lld lld;

  @Inject
  ObjectMerger(Lld lld) {
    super("merge", Set.of(ImageKind.OBJECT), LOADABLE);
    this.lld = lld;
  }

  public static String marker(String table, String end) {
    return "gantry_table_" + table + "_" + end;
  }

  public static boolean hasTables(Image merged) {
    return hasSection(merged, "\\.gantry\\.init");
  }

  @Override
  public boolean supports(Target target) {
    return target.isHost();
  }

  @Override
  public Image process(List<Image> binaries, BuildContext context) {
    for (Image object : PostProcessor.atLeastOne(binaries)) {
      requireElfToMerge(object, binaries.size());
      if (hasSection(object, "\\.t(data|bss).*")) {
        throw ErrorCode.UNSUPPORTED.error(
            object.name()
                + " has thread-local variables, which a module cannot have; pass the state, or use"
                + " gantry_user_context()");
      }
    }
    boolean asItIs =
        binaries.size() == 1 && !hasSection(binaries.getFirst(), "\\.(init|fini)_array.*");
    String script =
        Stream.of("init", "fini")
            .map(table -> TABLE.formatted(table, marker(table, "start"), marker(table, "end")))
            .collect(joining("", "SECTIONS {\n", "}\n"));
    Image merged =
        asItIs
            ? binaries.getFirst().convertedTo(LOADABLE, binaries.getFirst().content())
            : lld.link(
                binaries,
                List.of("-flavor", "gnu", "-r", "-T", SCRIPT, "--threads=1", "-o", Lld.OUTPUT),
                List.of(),
                Map.of(SCRIPT, Bytes.utf8(script)),
                LOADABLE,
                context);
    return ElfFile.read(merged.name(), merged.content())
        .map(elf -> withImportsOf(elf, merged))
        .orElse(merged);
  }

  /** lld cannot join Mach-O or COFF objects, nor mark their tables. */
  private static void requireElfToMerge(Image object, int count) {
    if (ElfFile.read(object.name(), object.content()).isEmpty()
        && (count > 1 || OTHER_TABLES.matcher(object.content().latin1()).find())) {
      throw ErrorCode.UNSUPPORTED.error(
          object.name()
              + " is not an ELF object, so it must be a module's only one, and have no constructor"
              + " or destructor");
    }
  }

  /** The code generator adds calls of its own, and optimisation removes some of the program's. */
  private static Image withImportsOf(ElfFile elf, Image merged) {
    Map<String, Image.Import> known = new HashMap<>();
    merged.imports().forEach(needed -> known.putIfAbsent(needed.symbol(), needed));
    return merged.withSymbols(
        merged.kernels(),
        elf.symbols().stream()
            .filter(
                symbol ->
                    symbol.global()
                        && !symbol.defined()
                        && !symbol.weak()
                        && !symbol.name().equals("_GLOBAL_OFFSET_TABLE_"))
            .map(
                symbol ->
                    known.getOrDefault(
                        symbol.name(),
                        new Image.Import(symbol.name(), symbol.name(), merged.name())))
            .toList(),
        merged.exports());
  }

  private static boolean hasSection(Image object, String pattern) {
    return ElfFile.read(object.name(), object.content()).stream()
        .flatMap(elf -> elf.sections().stream())
        .anyMatch(section -> section.name().matches(pattern));
  }
}

package dev.gantry.llvm.build;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.files.Folders;
import dev.gantry.domain.process.ChildJvm;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.Llvm;
import dev.gantry.llvm.toolchain.Fingerprints;
import dev.gantry.llvm.toolchain.Toolchain;
import dev.gantry.ports.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compiles the builtin library into its pieces, and writes the id of this build. */
public final class GenerateResources {
  private static final Pattern DECLARED_NAME =
      Pattern.compile("(?m)^[^#/(\\n]*\\b__ovld\\b[^(\\n]*?(\\w+)\\(");

  /** Code, the library's stamp, and the headers, of which C++'s have no extension. */
  private static final String PART_OF_BUILD =
      ".*\\.(class|jar|sha256|h|glsl|properties)|.*[/\\\\]llvm[/\\\\]cuda[/\\\\]\\w+";

  private GenerateResources() {}

  /** Takes the folder of the library's sources, and the folder of this module's classes. */
  public static void main(String[] arguments)
      throws IOException, InterruptedException, ExecutionException {
    Path sources = Path.of(arguments[0]);
    Path classes = Path.of(arguments[1]);
    Path library = classes.resolve(BuiltinLibrary.FOLDER);
    Path stamp = library.resolve("sources.sha256");
    String wanted =
        digest(
            List.of(
                sources,
                classes.resolve("dev/gantry/llvm/build"),
                classes.resolve("dev/gantry/llvm/builtins")),
            ".*\\.(cl|h|class)");
    if (!Files.exists(stamp) || !Files.readString(stamp).equals(wanted)) {
      Folders.remove(library);
      compileLibrary(
          sources,
          Files.createDirectories(classes.resolveSibling("builtin-units")),
          Files.createDirectories(library));
      writeStandardNames(library);
      Files.writeString(stamp, wanted);
    }
    List<Path> code =
        Stream.of(GenerateResources.class, Step.class, Image.class).map(ChildJvm::entryOf).toList();
    Files.writeString(classes.resolve(Fingerprints.BUILD_RESOURCE), digest(code, PART_OF_BUILD));
  }

  /** Compiled units are kept between builds, so that only the sources that changed cost time. */
  private static void compileLibrary(Path sources, Path kept, Path library)
      throws IOException, InterruptedException, ExecutionException {
    Set<Path> stale = new HashSet<>(files(kept, ".*\\.bc"));
    Map<Unit, Future<Path>> compiles = new LinkedHashMap<>();
    try (var compilers = Executors.newFixedThreadPool(Runtime.getRuntime().availableProcessors())) {
      for (Path source : files(sources, ".*\\.cl")) {
        for (Unit unit : Unit.allOf(source)) {
          compiles.put(unit, compilers.submit(() -> unit.compileIn(kept)));
        }
      }
      Llvm.load(Toolchain.libraries());
      try (var context = new Context()) {
        var pieces = new Pieces(context);
        for (var compile : compiles.entrySet()) {
          Path bitcode = compile.getValue().get();
          stale.remove(bitcode);
          pieces.add(compile.getKey(), Bytes.read(bitcode));
        }
        pieces.writeTo(library);
      }
    }
    stale.forEach(Folders::remove);
  }

  private static void writeStandardNames(Path library) throws IOException {
    String header = Files.readString(Toolchain.headers().resolve("opencl-c.h"));
    Files.write(
        library.resolve(BuiltinLibrary.STANDARD_NAMES),
        DECLARED_NAME
            .matcher(header)
            .results()
            .map(match -> match.group(1))
            .distinct()
            .sorted()
            .toList());
  }

  private static String digest(List<Path> roots, String names) throws IOException {
    var digests = new StringBuilder();
    for (Path root : roots) {
      for (Path file : files(root, names)) {
        digests.append(Bytes.read(file).digest());
      }
    }
    return Bytes.utf8(digests.toString()).digest();
  }

  private static List<Path> files(Path root, String names) throws IOException {
    try (Stream<Path> files = Files.walk(root)) {
      return files.filter(file -> file.toString().matches(names)).sorted().toList();
    }
  }
}

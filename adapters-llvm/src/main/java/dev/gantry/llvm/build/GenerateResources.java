package dev.gantry.llvm.build;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.files.Folders;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Llvm;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.toolchain.Fingerprints;
import dev.gantry.llvm.toolchain.Resources;
import dev.gantry.llvm.toolchain.Toolchain;
import dev.gantry.ports.Step;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Compiles the builtin library into its pieces, and writes the id of this build. */
public final class GenerateResources {
  private static final Pattern DECLARED_NAME =
      Pattern.compile("(?m)^[^#/(\\n]*\\b__ovld\\b[^(\\n]*?(\\w+)\\(");

  /** One compile of one source file. */
  private record Unit(Path source, String triple, Path bitcode, UnaryOperator<String> pieceOf) {
    static List<Unit> allOf(Path source, Path library) throws IOException {
      String name = String.valueOf(source.getFileName()).replace(".cl", "");
      Path bitcode = library.resolve(name + ".tmp");
      if (name.startsWith(BuiltinLibrary.PRIMITIVES)) {
        String triple = name.endsWith("amdgcn") ? "amdgcn-amd-amdhsa" : "nvptx64-nvidia-cuda";
        return List.of(new Unit(source, triple, bitcode, _ -> name + ".bc"));
      }
      var wide = new Unit(source, PortableIr.triple(Long.SIZE), bitcode, BuiltinLibrary::pieceOf);
      return !Files.readString(source).contains("size_t")
          ? List.of(wide)
          : List.of(
              wide,
              new Unit(
                  source,
                  PortableIr.triple(Integer.SIZE),
                  library.resolve(name + ".narrow.tmp"),
                  symbol -> BuiltinLibrary.NARROW + BuiltinLibrary.pieceOf(symbol)));
    }
  }

  private GenerateResources() {}

  /** Takes the folder of the library's sources, and the folder of this module's classes. */
  public static void main(String[] arguments) throws IOException, InterruptedException {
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
      compileLibrary(sources, Files.createDirectories(library));
      Files.writeString(stamp, wanted);
    }
    List<Path> code =
        Stream.of(GenerateResources.class, Step.class, Image.class)
            .map(Resources::originOf)
            .toList();
    Files.writeString(
        classes.resolve(Fingerprints.BUILD_RESOURCE), digest(code, ".*\\.(class|jar|sha256)"));
  }

  private static void compileLibrary(Path sources, Path library)
      throws IOException, InterruptedException {
    Map<Unit, Process> compilers = new LinkedHashMap<>();
    for (Path source : files(sources, ".*\\.cl")) {
      for (Unit unit : Unit.allOf(source, library)) {
        compilers.put(unit, compile(unit));
      }
    }
    Llvm.load(Toolchain.libraries());
    try (var context = new Context()) {
      Map<String, IrModule> pieces = new TreeMap<>();
      for (var compiler : compilers.entrySet()) {
        if (compiler.getValue().waitFor() != 0) {
          throw new IllegalStateException("clang failed on " + compiler.getKey().source());
        }
        split(context, compiler.getKey(), pieces);
        Files.delete(compiler.getKey().bitcode());
      }
      for (var piece : pieces.entrySet()) {
        Files.write(library.resolve(piece.getKey()), piece.getValue().toBitcode().toArray());
      }
    }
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

  private static Process compile(Unit unit) throws IOException {
    return new ProcessBuilder(
            Toolchain.clang().toString(),
            "-cc1",
            "-triple",
            unit.triple(),
            "-cl-std=CL2.0",
            "-finclude-default-header",
            "-internal-isystem",
            Toolchain.headers().toString(),
            "-O2",
            "-fno-inline-functions",
            "-fno-builtin",
            "-fwrapv",
            "-ffp-contract=on",
            "-discard-value-names",
            "-Werror",
            "-ferror-limit",
            "5",
            "-emit-llvm-bc",
            "-o",
            unit.bitcode().toString(),
            unit.source().toString())
        .inheritIO()
        .start();
  }

  /** Adds each builtin, with the helpers that it uses, to the piece that its name belongs in. */
  private static void split(Context context, Unit unit, Map<String, IrModule> pieces)
      throws IOException {
    Map<String, List<IrFunction>> byPiece = new TreeMap<>();
    IrModule whole = context.parse(Bytes.read(unit.bitcode()), "library");
    for (IrFunction function : whole.functions()) {
      if (!function.isDeclaration() && function.linkage() == Symbol.Linkage.EXTERNAL) {
        function.setLinkage(Symbol.Linkage.MERGEABLE);
        function.set(BuiltinLibrary.MARK, BuiltinLibrary.MARK);
        function.unset("target-features");
        byPiece
            .computeIfAbsent(unit.pieceOf().apply(function.name()), _ -> new ArrayList<>())
            .add(function);
      }
    }
    Bytes mergeable = whole.toBitcode();
    byPiece.forEach(
        (name, functions) -> {
          IrModule piece = pieces.computeIfAbsent(name, _ -> context.newModule(name));
          functions.stream()
              .filter(function -> piece.function(function.name()).isEmpty())
              .forEach(function -> piece.addFunction(function.name(), function.valueType()));
          piece.link(context.parseLazily(mergeable, name));
        });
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

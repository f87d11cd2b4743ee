package dev.gantry.llvm.build;

import dev.gantry.domain.Bytes;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.toolchain.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One compile of one source file of the library.
 *
 * @param pieceOf gives the file in which a function of this unit is stored
 */
record Unit(Path source, String triple, UnaryOperator<String> pieceOf) {
  private static final Pattern INCLUDE = Pattern.compile("(?m)^#include \"(.*)\"");

  /** A source that names {@code size_t} is compiled for both of its widths. */
  static List<Unit> allOf(Path source) throws IOException {
    String name = String.valueOf(source.getFileName()).replace(".cl", "");
    if (name.startsWith(BuiltinLibrary.PRIMITIVES)) {
      String triple = name.endsWith("amdgcn") ? "amdgcn-amd-amdhsa" : "nvptx64-nvidia-cuda";
      return List.of(new Unit(source, triple, _ -> name + ".bc"));
    }
    var wide = new Unit(source, PortableIr.triple(Long.SIZE), BuiltinLibrary::pieceOf);
    var narrow =
        new Unit(
            source,
            PortableIr.triple(Integer.SIZE),
            symbol -> BuiltinLibrary.NARROW + BuiltinLibrary.pieceOf(symbol));
    return Files.readString(source).contains("size_t") ? List.of(wide, narrow) : List.of(wide);
  }

  /** Returns the unit's bitcode in a folder, and compiles it unless an earlier build has. */
  Path compileIn(Path folder) throws IOException, InterruptedException {
    String key = Bytes.utf8(arguments() + textWithHeaders(source)).digest();
    Path bitcode = folder.resolve(source.getFileName() + "-" + key + ".bc");
    if (!Files.exists(bitcode)) {
      List<String> command = new ArrayList<>(arguments());
      // clang renames its output into place once it is whole.
      command.addAll(List.of("-o", bitcode.toString(), source.toString()));
      if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
        throw new IOException("clang failed on " + source);
      }
    }
    return bitcode;
  }

  private List<String> arguments() {
    return List.of(
        Toolchain.clang().toString(),
        "-cc1",
        "-triple",
        triple,
        "-cl-std=CL2.0",
        "-finclude-default-header",
        "-internal-isystem",
        Toolchain.headers().toString(),
        "-O2",
        "-fno-inline-functions",
        "-fno-builtin",
        "-fwrapv",
        "-relaxed-aliasing",
        "-ffp-contract=on",
        "-discard-value-names",
        "-Werror",
        "-Wno-atomic-alignment",
        "-ferror-limit",
        "5",
        "-emit-llvm-bc");
  }

  private static String textWithHeaders(Path file) throws IOException {
    String text = Files.readString(file);
    var whole = new StringBuilder(text);
    for (Matcher include = INCLUDE.matcher(text); include.find(); ) {
      whole.append(textWithHeaders(file.resolveSibling(include.group(1))));
    }
    return whole.toString();
  }
}

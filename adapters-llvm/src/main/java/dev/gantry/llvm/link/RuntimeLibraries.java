package dev.gantry.llvm.link;

import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Symbol;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Makes the definitions of back ends' runtime libraries rank between a program's own and the
 * builtins, and leaves no trace of those that the program does not use.
 */
final class RuntimeLibraries {
  private final Set<String> offered = new HashSet<>();
  private final Set<String> programsOwn = new HashSet<>();

  static String nameOfProgram(List<Image> inputs) {
    return Image.names(inputs.stream().filter(input -> !isOne(input)).toList());
  }

  private static boolean isOne(Image input) {
    return input.kind().equals(ImageKind.RUNTIME_LIBRARY);
  }

  /**
   * Takes each input before it is merged. Libraries come last, and the first to define a name wins.
   */
  void add(Image input, IrModule module) {
    for (Symbol symbol : module.symbols()) {
      if (symbol.isDeclaration()
          || symbol.linkage() == Symbol.Linkage.INTERNAL
          || symbol.name().startsWith("llvm.")) {
        continue;
      }
      if (isOne(input)) {
        symbol.makeWeak();
        offered.add(symbol.name());
      } else {
        programsOwn.add(symbol.name());
      }
    }
  }

  void hideIn(IrModule program) {
    if (offered.isEmpty()) {
      return;
    }
    program.symbols().stream()
        .filter(symbol -> offered.contains(symbol.name()) && !programsOwn.contains(symbol.name()))
        .forEach(symbol -> symbol.setLinkage(Symbol.Linkage.INTERNAL));
    program.runPasses("globaldce");
  }
}

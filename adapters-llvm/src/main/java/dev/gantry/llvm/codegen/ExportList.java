package dev.gantry.llvm.codegen;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Export;
import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Supplied;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Symbol;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Hides every symbol that is not on the user's list, so that it is dropped unless something uses
 * it.
 */
final class ExportList {
  private ExportList() {}

  /** Returns the program with the symbols that remain. An empty list keeps them all. */
  static Image apply(IrModule module, Image program, List<String> names) {
    if (names.isEmpty()) {
      return program;
    }
    List<String> known =
        Stream.concat(
                program.kernels().stream().map(KernelSignature::name),
                program.exports().stream().map(Export::name))
            .toList();
    for (String name : names) {
      if (!known.contains(name)) {
        throw ErrorCode.LINK_FAILED.error(
            "cannot export '"
                + name
                + "': "
                + program.name()
                + " does not define it; it defines "
                + String.join(", ", known));
      }
    }
    Set<String> supplied =
        program.kernels().stream()
            .flatMap(kernel -> kernel.parameters().stream())
            .map(
                parameter ->
                    parameter.supplied() instanceof Supplied.Variable variable
                        ? variable.symbol()
                        : "")
            .collect(Collectors.toSet());
    for (Symbol symbol : module.symbols()) {
      if (known.contains(symbol.name()) && !names.contains(symbol.name())) {
        if (supplied.contains(symbol.name())) {
          symbol.hide();
        } else {
          symbol.setLinkage(Symbol.Linkage.INTERNAL);
        }
      }
    }
    module.runPasses("globaldce");
    Set<String> remaining = module.symbols().stream().map(Symbol::name).collect(Collectors.toSet());
    return program.withSymbols(
        program.kernels().stream().filter(kernel -> names.contains(kernel.name())).toList(),
        program.imports().stream().filter(needed -> remaining.contains(needed.symbol())).toList(),
        program.exports().stream().filter(export -> names.contains(export.name())).toList());
  }
}

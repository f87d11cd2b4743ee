package dev.gantry.llvm.codegen;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Export;
import dev.gantry.domain.FunctionType;
import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.NativeType;
import dev.gantry.domain.Target;
import dev.gantry.llvm.check.Texts;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.ir.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Prepares an object for static linking: prefixes its symbols, and adds a function that finds them
 * by name.
 */
final class Registry {
  private Registry() {}

  /** Returns the program with its symbols' new names. */
  static Image add(IrModule module, Image program, String prefix) {
    if (requireNonNull(program.target()).family() != Target.Family.CPU) {
      throw ErrorCode.INVALID_ARGUMENT.error("a prefix is for CPU targets");
    }
    Set<String> offered =
        Stream.concat(
                program.kernels().stream().map(KernelSignature::name),
                program.exports().stream().map(Export::name))
            .collect(Collectors.toSet());
    Map<String, Symbol> symbols = new LinkedHashMap<>();
    for (Symbol symbol : module.symbols()) {
      if (offered.contains(symbol.name())) {
        symbols.put(symbol.name(), symbol);
      } else if (!symbol.isDeclaration() && !symbol.name().startsWith("llvm.")) {
        symbol.setLinkage(Symbol.Linkage.INTERNAL);
      }
    }
    if (symbols.containsKey("lookup")) {
      throw ErrorCode.LINK_FAILED.error(
          program.name()
              + " defines 'lookup', whose prefixed name is that of the function that finds the others; rename it");
    }
    symbols.values().forEach(symbol -> symbol.rename(""));
    module.symbols().stream()
        .filter(
            symbol ->
                symbol.name().startsWith(prefix) && symbol.linkage() == Symbol.Linkage.INTERNAL)
        .forEach(symbol -> symbol.rename(""));
    symbols.forEach((name, symbol) -> symbol.rename(prefix + name));
    addLookup(module, prefix + "lookup", symbols);

    var lookup =
        new Export(prefix + "lookup", true, FunctionType.of(NativeType.POINTER, NativeType.STRING));
    return program.withSymbols(
        program.kernels().stream()
            .map(
                kernel ->
                    new KernelSignature(
                        prefix + kernel.name(),
                        kernel.parameters(),
                        kernel.requiredLocalSize(),
                        kernel.observesGroups(),
                        kernel.needsUniformGroups()))
            .toList(),
        program.imports(),
        Stream.concat(
                program.exports().stream()
                    .map(
                        export ->
                            new Export(prefix + export.name(), export.isFunction(), export.type())),
                Stream.of(lookup))
            .toList());
  }

  private static void addLookup(IrModule module, String name, Map<String, Symbol> symbols) {
    Type pointer = module.context().pointer();
    IrFunction compare =
        module.declare(
            "strcmp", module.context().integer(Integer.SIZE).function(List.of(pointer, pointer)));
    IrFunction lookup = module.addFunction(name, pointer.function(List.of(pointer)));
    lookup.export();
    Builder builder = module.builder().atEnd(lookup.addBlock("entry"));
    var texts = new Texts(module);
    symbols.forEach(
        (plain, symbol) -> {
          Block found = builder.newBlock("found");
          Block next = builder.newBlock("next");
          builder.branch(
              builder.compare(
                  Comparison.EQUAL,
                  builder.call(
                      compare, List.of(lookup.parameters().getFirst(), texts.address(plain))),
                  0),
              found,
              next);
          builder.atEnd(found).returnValue(builder.toAddressSpaceOf(pointer, symbol));
          builder.atEnd(next);
        });
    builder.returnValue(pointer.zero());
  }
}

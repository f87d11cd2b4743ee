package dev.gantry.llvm.link;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Parameter;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Llvm;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.worker.WorkerTask;
import dev.gantry.ports.BuildContext;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Verifies and merges the inputs, adds builtins, and reads the kernels' signatures. */
public final class LinkTask implements WorkerTask {
  @Override
  public Image run(List<Image> inputs, BuildContext build) {
    try (var context = new Context()) {
      IrModule program = PortableIr.newModule(context, "program");
      var symbols = new SymbolTable();
      Map<String, List<Parameter>> parameters = new HashMap<>();
      List<IrModule> modules = new ArrayList<>();
      for (Image input : inputs) {
        IrModule module = read(context, input);
        symbols.add(module, input.name());
        parameters.putAll(
            inputs.size() == 1 ? Signatures.parameters(module) : parametersAlone(input));
        modules.add(module);
      }
      modules.forEach(program::link);
      BuiltinLibrary.linkInto(program);
      build.dump("linked", program::toString);
      return new Image(
          Image.names(inputs),
          "",
          ImageKind.LINKED_BITCODE,
          program.toBitcode(),
          Signatures.of(program, parameters),
          symbols.undefinedIn(program));
    }
  }

  /** A struct is found by name, and a shared context renames those that an earlier file has too. */
  private static Map<String, List<Parameter>> parametersAlone(Image input) {
    try (var context = new Context()) {
      return Signatures.parameters(read(context, input));
    }
  }

  private static IrModule read(Context context, Image input) {
    IrModule module = context.parse(input.content(), input.name());
    module
        .problems()
        .ifPresent(
            problems -> {
              throw ErrorCode.COMPILE_FAILED.error(input.name() + " is not valid IR: " + problems);
            });
    String architecture = module.triple().replaceFirst("-.*", "");
    if (!Set.of("", "spir64", "spirv64").contains(architecture)
        && !Llvm.hostTriple().startsWith(architecture + "-")) {
      throw ErrorCode.LINK_FAILED.error(
          input.name()
              + " is IR for "
              + module.triple()
              + "; kernels are linked from IR for spir64, the host or no target");
    }
    PortableIr.adopt(module);
    for (Symbol symbol : module.symbols()) {
      // There is no library to supply the external definition that an inline body promises.
      if (symbol.isInlineOnly()) {
        symbol.setLinkage(Symbol.Linkage.MERGEABLE);
      }
    }
    return module;
  }
}

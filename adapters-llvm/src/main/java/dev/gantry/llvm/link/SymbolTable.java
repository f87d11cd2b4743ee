package dev.gantry.llvm.link;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.MissingFeature;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.builtins.Primitive;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.ir.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Remembers which file defines and which uses each symbol, so that link errors can name them. */
final class SymbolTable {
  private record Mention(String file, Type type, boolean fromKernelCode) {}

  private final Map<String, Mention> definitions = new HashMap<>();
  private final Map<String, Mention> mentions = new HashMap<>();

  /** Adds a file's symbols, and refuses those that clash with an earlier file's. */
  void add(IrModule module, String file) {
    for (Symbol symbol : module.symbols()) {
      String name = symbol.name();
      if (symbol.linkage() == Symbol.Linkage.INTERNAL || name.startsWith("llvm.")) {
        continue;
      }
      refuseMissingTypes(symbol, file);
      var mention =
          new Mention(
              file,
              symbol.valueType(),
              symbol instanceof IrFunction function && function.hasPortableConvention());
      if (!symbol.isDeclaration() && symbol.linkage() == Symbol.Linkage.EXTERNAL) {
        Mention earlier = definitions.putIfAbsent(name, mention);
        if (earlier != null) {
          throw ErrorCode.LINK_FAILED.error(
              "duplicate symbol '"
                  + PortableIr.sourceName(name)
                  + "': it is defined in "
                  + earlier.file()
                  + " and in "
                  + file);
        }
      }
      Mention earlier = mentions.putIfAbsent(name, mention);
      if (earlier != null
          && symbol instanceof IrFunction
          && !shape(earlier.type()).endsWith("(...)")
          && !shape(mention.type()).endsWith("(...)")
          && !shape(earlier.type()).equals(shape(mention.type()))) {
        throw ErrorCode.LINK_FAILED.error(
            "function '"
                + PortableIr.sourceName(name)
                + "' has the type "
                + earlier.type()
                + " in "
                + earlier.file()
                + ", and "
                + mention.type()
                + " in "
                + file);
      }
    }
  }

  /**
   * Lists what a program uses and does not define. Builtins are expected to be there if they were
   * linked.
   */
  List<Image.Import> undefinedIn(IrModule program, boolean builtinsLinked) {
    List<Image.Import> imports = new ArrayList<>();
    for (Symbol symbol : program.symbols()) {
      String name = symbol.name();
      if (!symbol.isDeclaration()
          || !symbol.isUsed()
          || Primitive.of(name).isPresent()
          || (symbol instanceof GlobalVariable
              && symbol.type().addressSpace() == PortableIr.LOCAL_SPACE)
          || (symbol instanceof IrFunction function
              && (function.isIntrinsic() || BuiltinLibrary.isMarked(function)))) {
        continue;
      }
      Mention mention = mentions.get(name);
      String file = mention == null ? "the builtin library" : mention.file();
      boolean standard =
          (mention == null || mention.fromKernelCode()) && BuiltinLibrary.isStandard(name);
      if (standard && !builtinsLinked) {
        continue;
      }
      if (standard) {
        String builtin = PortableIr.sourceName(name);
        String use = file + " uses the builtin '" + builtin + "'";
        throw MissingFeature.named(builtin)
            .map(feature -> feature.refuse(use))
            .orElseGet(() -> ErrorCode.UNSUPPORTED.error(use + ", which Gantry does not support"));
      }
      imports.add(
          new Image.Import(
              name,
              PortableIr.sourceName(name),
              file,
              symbol instanceof IrFunction function
                  ? new ExportedSymbols(program).ofFunction(function)
                  : null));
    }
    return imports;
  }

  /** A pipe has its element's type, and is told by its qualifier. */
  private static void refuseMissingTypes(Symbol kernel, String file) {
    for (String list : List.of("kernel_arg_base_type", "kernel_arg_type_qual")) {
      for (String type : kernel.metadata(list)) {
        Optional<MissingFeature> feature = MissingFeature.named(type);
        if (feature.isPresent()) {
          throw feature
              .get()
              .refuse(
                  "kernel '" + kernel.name() + "' in " + file + " has a parameter of type " + type);
        }
      }
    }
  }

  /** Each file has its own copy of a struct type, told apart by a number after the name. */
  private static String shape(Type type) {
    return type.toString().replaceAll("\\.\\d+\\b", "");
  }
}

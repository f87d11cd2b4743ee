package dev.gantry.llvm.build;

import dev.gantry.domain.Bytes;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Symbol;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Sorts the functions of compiled units into the small files from which kernels link them. */
final class Pieces {
  private final Context context;
  private final Map<String, IrModule> byName = new TreeMap<>();

  Pieces(Context context) {
    this.context = context;
  }

  /** Adds each builtin, with the helpers that it uses, to the piece that its name belongs in. */
  void add(Unit unit, Bytes bitcode) {
    Map<String, List<IrFunction>> byPiece = new TreeMap<>();
    IrModule whole = context.parse(bitcode, "library");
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
          IrModule piece = byName.computeIfAbsent(name, context::newModule);
          functions.forEach(function -> piece.declare(function.name(), function.valueType()));
          piece.link(context.parseLazily(mergeable, name));
        });
  }

  void writeTo(Path folder) throws IOException {
    for (var piece : byName.entrySet()) {
      Files.write(folder.resolve(piece.getKey()), piece.getValue().toBitcode().toArray());
    }
  }
}

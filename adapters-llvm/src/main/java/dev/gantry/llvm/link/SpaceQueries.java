package dev.gantry.llvm.link;

import dev.gantry.llvm.analysis.Use;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Attribute;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.List;

/**
 * Answers {@code to_global}, {@code to_local} and {@code to_private}. Most devices cannot tell from
 * an address, so the program is inlined and each pointer is traced.
 */
final class SpaceQueries {
  private static final List<String> NAMES = List.of("__to_global", "__to_local", "__to_private");

  private SpaceQueries() {}

  static void answer(IrModule module) {
    if (queriesIn(module).isEmpty()) {
      return;
    }
    inlineHelpers(module);
    queriesIn(module).stream()
        .map(query -> query.block().function())
        .distinct()
        .forEach(function -> function.runPasses("sroa<modify-cfg>"));
    Builder builder = module.builder();

    queriesIn(module).forEach(query -> replace(query, builder));
  }

  private static List<Instruction> queriesIn(IrModule module) {
    return NAMES.stream()
        .flatMap(name -> module.function(name).stream())
        .flatMap(query -> query.calls().stream())
        .toList();
  }

  private static void inlineHelpers(IrModule module) {
    for (IrFunction function : module.functions()) {
      if (!function.isDeclaration()
          && !function.isKernel()
          && !BuiltinLibrary.isOutlined(function)
          && !BuiltinLibrary.isShared(function)) {
        function.remove(Attribute.OPTIMIZE_NONE);
        function.requestInlining();
      }
    }
    module.runPasses("always-inline");
    queriesIn(module).stream()
        .map(query -> query.block().function())
        .filter(function -> !function.isKernel() && !function.isUsed())
        .distinct()
        .toList()
        .forEach(IrFunction::erase);
  }

  private static void replace(Instruction query, Builder builder) {
    IrFunction function = query.block().function();
    Type type = query.type();
    Value space =
        new PointerTrace(function, builder, builder.context().integer(Integer.SIZE))
            .of(query.operand(0));
    Value pointer = new PointerTrace(function, builder, type).of(query.operand(0));
    Value matches = builder.before(query).compare(Comparison.EQUAL, space, type.addressSpace());
    if (type.addressSpace() != PortableIr.GLOBAL_SPACE) {
      replaceNullTests(query, matches, builder);
    }
    query.replaceWith(
        matches.isConstant()
            ? pointer
            : builder.before(query).select(matches, pointer, type.zero()));
  }

  /** On a GPU, the first local or private variable may have the address zero. */
  private static void replaceNullTests(Value result, Value matches, Builder builder) {
    for (Use use : Use.allOf(result)) {
      Instruction user = use.user();
      if (user.opcode() == Opcode.ADDRESS_SPACE_CAST) {
        replaceNullTests(user, matches, builder);
      } else if (user.opcode() == Opcode.ICMP && isNull(user.operand(1 - use.position()))) {
        if (user.comparison() == Comparison.EQUAL) {
          user.replaceWith(builder.before(user).not(matches));
        } else if (user.comparison() == Comparison.NOT_EQUAL) {
          user.replaceWith(matches);
        }
      }
    }
  }

  private static boolean isNull(Value pointer) {
    return pointer.opcode() == Opcode.ADDRESS_SPACE_CAST
        ? isNull(pointer.operand(0))
        : pointer.isNull();
  }
}

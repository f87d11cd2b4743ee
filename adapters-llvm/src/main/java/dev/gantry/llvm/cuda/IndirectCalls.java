package dev.gantry.llvm.cuda;

import dev.gantry.domain.Bytes;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Lets function pointers and virtual functions work where every call must be inlined. A function's
 * address becomes a number, and a call through a pointer a choice among the file's functions.
 */
final class IndirectCalls {
  /** A pointer to a member function keeps a flag in its lowest bit. */
  private static final long EVEN_NUMBERS = 0x7ffffffeL;

  private final Builder builder;
  private final Map<IrFunction, Value> numbers = new LinkedHashMap<>();

  private IndirectCalls(IrModule module) {

    builder = module.builder();
  }

  static void resolve(IrModule module) {
    List<Instruction> calls =
        module.functions().stream()
            .flatMap(function -> function.instructions(Opcode.CALL).stream())
            .filter(
                call -> calleeOf(call) instanceof Instruction || isParameter(calleeOf(call), call))
            .toList();
    if (!calls.isEmpty()) {
      var resolver = new IndirectCalls(module);
      module.functions().stream().filter(IndirectCalls::hasAddressTaken).forEach(resolver::number);
      calls.forEach(resolver::choose);
    }
  }

  private static boolean hasAddressTaken(IrFunction function) {
    return !function.isKernel()
        && function.users().stream()
            .anyMatch(
                user ->
                    !(user instanceof Instruction instruction)
                        || instruction.inputs().contains(function));
  }

  /**
   * The number comes from the name, so a pointer from another file does not pass for one of these.
   */
  private void number(IrFunction function) {
    long number =
        Long.parseLong(Bytes.utf8(function.name()).digest().substring(0, 8), 16) & EVEN_NUMBERS;
    List<Instruction> direct = function.calls();
    Stream.concat(
            function.users().stream()
                .filter(
                    user ->
                        user.isConstantExpression() && user.opcode() == Opcode.ADDRESS_SPACE_CAST),
            Stream.of(function))
        .forEach(
            address ->
                address.replaceUsesWith(
                    builder.cast(Opcode.INT_TO_PTR, builder.int64(number), address.type())));
    // The slot of a pure virtual function names one that is never defined.
    if (!function.name().startsWith("__cxa_")) {
      numbers.put(function, builder.int64(number));
    }
    direct.forEach(call -> call.setOperand(call.inputs().size(), function));
  }

  private void choose(Instruction call) {
    Block head = builder.splitBefore(call);
    head.terminator().erase();
    Value pointer = builder.atEnd(head).toInteger(calleeOf(call));
    Instruction result = call.type().isVoid() ? null : builder.variable(call.type());
    List<Type> arguments = call.inputs().stream().map(Value::type).toList();
    numbers.forEach(
        (function, number) -> {
          if (function.valueType().equals(call.type().function(arguments))) {
            Block match = builder.newBlock("call");
            Block otherwise = builder.newBlock("");
            builder.branch(builder.compare(Comparison.EQUAL, pointer, number), match, otherwise);
            Instruction direct = builder.before(call).atEnd(match).call(function, call.inputs());
            if (result != null) {
              builder.store(direct, result);
            }
            builder.jump(call.block());
            builder.atEnd(otherwise);
          }
        });
    PortableIr.trap(builder, "it called through a pointer to no function of its file");
    builder.jump(call.block());
    if (result != null) {
      call.replaceUsesWith(builder.before(call).load(result));
    }
    call.erase();
  }

  private static Value calleeOf(Instruction call) {
    return call.operands().getLast();
  }

  private static boolean isParameter(Value value, Instruction user) {
    return !value.isConstant() && user.block().function().parameters().contains(value);
  }
}

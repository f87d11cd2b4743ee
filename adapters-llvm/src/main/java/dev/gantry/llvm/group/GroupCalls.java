package dev.gantry.llvm.group;

import dev.gantry.llvm.builtins.Primitive;
import dev.gantry.llvm.ir.Attribute;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.Arrays;
import java.util.List;

/** Adds calls to the library's functions for groups, which are linked afterwards. */
record GroupCalls(Builder builder) {
  /** Waits for the lanes of the warp that come the same way. */
  static final String MEETING = "_Z11gantry_meetv";

  private static final int ALL_MEMORY = 3;

  static boolean is(Value value, String symbol) {
    return value instanceof Instruction call
        && call.callee().filter(callee -> callee.name().equals(symbol)).isPresent();
  }

  /** Gives a call a block of its own. */
  void isolate(Instruction call) {
    builder.splitBefore(call);
    builder.splitBefore(call.next());
  }

  void before(Instruction place, String symbol, Value... arguments) {
    builder.before(place);
    call(symbol, builder.context().voidType(), arguments);
  }

  /** The call comes after the variables, which must stay in the first block when it is inlined. */
  void atStartOf(IrFunction kernel, String symbol, Value... arguments) {
    before(
        kernel.entry().instructions().reversed().stream()
            .filter(instruction -> instruction.opcode() == Opcode.ALLOCA)
            .findFirst()
            .map(Instruction::next)
            .orElse(kernel.entry().instructions().getFirst()),
        symbol,
        arguments);
  }

  void barrierBefore(Instruction place) {
    before(place, Primitive.BARRIER.symbol(), builder.int32(ALL_MEMORY));
  }

  Value call(String symbol, Type result, Value... arguments) {
    IrFunction function =
        builder
            .module()
            .declare(symbol, result.function(Arrays.stream(arguments).map(Value::type).toList()));
    function.adoptPortableConvention();
    function.add(Attribute.CONVERGENT);
    return builder.call(function, List.of(arguments));
  }
}

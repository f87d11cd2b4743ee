package dev.gantry.llvm.cuda;

import dev.gantry.llvm.builtins.Primitive;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Recognises {@code blockIdx.x * blockDim.x + threadIdx.x} and {@code gridDim.x * blockDim.x}. A
 * kernel that has no other use for its blocks can then run in tiles that suit the CPU.
 */
final class GlobalIds {
  private final Builder builder;

  private GlobalIds(Builder builder) {
    this.builder = builder;
  }

  static void recognize(IrModule module) {
    var ids = new GlobalIds(module.builder());
    for (IrFunction function : module.functions()) {
      function.instructions(Opcode.ADD).forEach(ids::recognizeId);
      function.instructions(Opcode.MUL).forEach(ids::recognizeSize);
    }
  }

  /** A range may have an offset, which CUDA's ids know nothing of. */
  private void recognizeId(Instruction sum) {
    for (List<Value> terms : List.of(sum.operands(), sum.operands().reversed())) {
      Optional<Value> axis =
          axisOf(terms.getFirst(), Primitive.LOCAL_ID)
              .filter(
                  own ->
                      axisOfProduct(terms.getLast(), Primitive.GROUP_ID).equals(Optional.of(own)));
      if (axis.isPresent()) {
        builder.before(sum);
        replace(
            sum,
            builder.subtract(
                ask(Primitive.GLOBAL_ID, axis.get(), sum),
                ask(Primitive.GLOBAL_OFFSET, axis.get(), sum)));
        return;
      }
    }
  }

  private void recognizeSize(Instruction product) {
    axisOfProduct(product, Primitive.GROUP_COUNT)
        .ifPresent(
            axis -> {
              builder.before(product);
              replace(product, ask(Primitive.GLOBAL_SIZE, axis, product));
            });
  }

  /** Returns the axis along which a value multiplies the size of a block by a primitive. */
  private static Optional<Value> axisOfProduct(Value product, Primitive factor) {
    return product.opcode() != Opcode.MUL
        ? Optional.empty()
        : Stream.of(product.operands(), product.operands().reversed())
            .flatMap(
                factors ->
                    axisOf(factors.getFirst(), factor)
                        .filter(
                            axis ->
                                axisOf(factors.getLast(), Primitive.LOCAL_SIZE)
                                    .equals(Optional.of(axis)))
                        .stream())
            .findFirst();
  }

  private static Optional<Value> axisOf(Value value, Primitive primitive) {
    return value.opcode() == Opcode.TRUNC && value.type().bits() == Integer.SIZE
        ? axisOf(value.operand(0), primitive)
        : value instanceof Instruction call
                && call.callee()
                    .flatMap(callee -> Primitive.of(callee.name()))
                    .equals(Optional.of(primitive))
            ? Optional.of(call.operand(0))
            : Optional.empty();
  }

  private Value ask(Primitive primitive, Value axis, Instruction like) {
    IrModule module = builder.module();
    Type size =
        module
            .context()
            .integer(Byte.SIZE * (int) module.layout().size(module.context().pointer()));
    IrFunction function = module.declare(primitive.symbol(), size.function(List.of(axis.type())));
    function.adoptPortableConvention();
    return builder.resize(builder.call(function, List.of(axis)), like.type().bits(), false);
  }

  private static void replace(Instruction old, Value replacement) {
    old.replaceUsesWith(replacement);
    eraseIfUnused(old);
  }

  /** LLVM would keep the calls, since it does not know that they have no effect. */
  private static void eraseIfUnused(Value value) {
    if (value instanceof Instruction instruction && !value.isUsed()) {
      List<Value> inputs = instruction.inputs();
      instruction.erase();
      inputs.forEach(GlobalIds::eraseIfUnused);
    }
  }
}

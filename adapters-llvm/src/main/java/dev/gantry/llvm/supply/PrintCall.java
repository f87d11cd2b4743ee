package dev.gantry.llvm.supply;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.print.PrintFormat;
import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.analysis.InitialValue;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.List;
import java.util.Optional;

/** A call to OpenCL C's {@code printf}, or to CUDA C's. */
public record PrintCall(Instruction call) {
  private static final String NAME = "printf";

  static Optional<IrFunction> functionIn(IrModule module) {
    return module.function(NAME).filter(IrFunction::isDeclaration);
  }

  static List<PrintCall> allIn(IrFunction function) {
    return function.instructions(Opcode.CALL).stream()
        .filter(
            call ->
                call.callee()
                    .filter(callee -> callee.isDeclaration() && callee.name().equals(NAME))
                    .isPresent())
        .map(PrintCall::new)
        .toList();
  }

  /** Returns the string that a pointer is known to point to. */
  public static Optional<Bytes> knownText(Value pointer, IrModule module) {
    Address address = Address.of(pointer, module.layout());
    if (!(address.root() instanceof GlobalVariable variable)
        || variable.isDeclaration()
        || variable.mayChange()
        || !address.terms().isEmpty()) {
      return Optional.empty();
    }
    Bytes bytes = new InitialValue(variable, module).bytes();
    if (address.constant() < 0
        || address.constant() >= module.layout().size(variable.valueType())) {
      return Optional.empty();
    }
    int start = Math.min((int) address.constant(), bytes.size());
    int end = bytes.latin1().indexOf(0, start);
    return Optional.of(bytes.slice(start, end < 0 ? bytes.size() : end));
  }

  Value format() {
    return call.operand(0);
  }

  Optional<PrintFormat> knownFormat(IrModule module) {
    return knownText(format(), module).map(text -> PrintFormat.parse(text.latin1()));
  }

  /** Returns what follows the format. */
  List<Value> arguments() {
    return call.inputs().subList(1, call.inputs().size());
  }

  /** OpenCL C returns zero when all is well, and CUDA C the number of arguments. */
  Value success() {
    boolean openCl = format().type().addressSpace() == PortableIr.CONSTANT_SPACE;
    return call.type().constant(openCl ? 0 : arguments().size());
  }
}

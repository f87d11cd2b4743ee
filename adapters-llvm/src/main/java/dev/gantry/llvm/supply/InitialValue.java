package dev.gantry.llvm.supply;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Supplied;
import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/** Lays out a variable's initialiser as bytes. */
final class InitialValue {
  private final GlobalVariable variable;
  private final Builder folder;
  private final DataLayout layout;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final List<Supplied.Pointer> pointers = new ArrayList<>();

  private InitialValue(GlobalVariable variable, IrModule module) {
    this.variable = variable;
    folder = module.builder();
    layout = module.layout();
  }

  static Supplied.Variable of(GlobalVariable variable, IrModule module) {
    var value = new InitialValue(variable, module);
    value.write(variable.operand(0), 0);
    return new Supplied.Variable(
        variable.name(),
        value.layout.size(variable.valueType()),
        Bytes.copyOf(value.bytes.toByteArray()),
        value.pointers);
  }

  private void write(Value constant, long offset) {
    Type type = constant.type();
    if (constant.isNull() || constant.isUndefined()) {
      return;
    }
    if (constant.opcode() == Opcode.PTR_TO_INT || constant.opcode() == Opcode.INT_TO_PTR) {
      write(constant.operand(0), offset);
    } else if (type.isPointer()) {
      writeAddress(Address.of(constant, layout), offset);
    } else if (type.isScalar()) {
      writeNumber(constant, offset);
    } else {
      for (int index = 0, length = type.length(); index < length; index++) {
        write(
            folder.member(constant, index),
            offset
                + (type.isStruct()
                    ? layout.offset(type, index)
                    : index * layout.size(type.member(0))));
      }
    }
  }

  private void writeAddress(Address address, long offset) {
    if (address.root() instanceof GlobalVariable target && !target.isDeclaration()) {
      pointers.add(new Supplied.Pointer(offset, target.name(), address.constant()));
    } else if (!address.root().isNull()) {
      throw unsupported(address.root());
    }
  }

  private void writeNumber(Value number, long offset) {
    int size = (int) layout.size(number.type());
    Value integer =
        number.type().isFloating()
            ? folder.cast(Opcode.BITCAST, number, folder.context().integer(size * Byte.SIZE))
            : number;
    long bits =
        number.type().isBoolean() ? 1 : integer.asLong().orElseThrow(() -> unsupported(number));
    bytes.writeBytes(new byte[Math.toIntExact(offset - bytes.size())]);
    for (int index = 0; index < size; index++) {
      bytes.write((int) (bits >>> (index * Byte.SIZE)));
    }
  }

  private GantryException unsupported(Value part) {
    return ErrorCode.UNSUPPORTED.error(
        "the variable '"
            + PortableIr.sourceName(variable.name())
            + "' starts with a value that is neither a number nor the address of a variable: "
            + (part instanceof Symbol ? PortableIr.sourceName(part.name()) : part));
  }
}

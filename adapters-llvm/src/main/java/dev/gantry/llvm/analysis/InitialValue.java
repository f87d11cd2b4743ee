package dev.gantry.llvm.analysis;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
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
import java.util.OptionalLong;

/** A variable's initialiser, laid out as bytes, with the addresses that it holds listed apart. */
public final class InitialValue {
  /** Says that the 8 bytes at an offset point some distance into a variable. */
  public record Pointer(long offset, GlobalVariable target, long distance) {}

  private final GlobalVariable variable;
  private final Builder folder;
  private final DataLayout layout;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final List<Pointer> pointers = new ArrayList<>();

  public InitialValue(GlobalVariable variable, IrModule module) {
    this.variable = variable;
    folder = module.builder();
    layout = module.layout();
    write(variable.operand(0), 0);
  }

  /** Returns 64 of the bits of a number, from a position on, if they are known. */
  public static OptionalLong bitsOf(Value number, int position, Builder folder) {
    if (number.opcode() == Opcode.INT_TO_PTR) {
      return bitsOf(number.operand(0), position, folder);
    }
    Type type = number.type();
    int width =
        type.isInteger() ? type.bits() : (int) folder.module().layout().size(type) * Byte.SIZE;
    Value bits = folder.cast(Opcode.BITCAST, number, folder.context().integer(width));
    return bits.isConstantExpression()
        ? OptionalLong.empty()
        : folder.resize(folder.binary(Opcode.LSHR, bits, position), Long.SIZE, false).asLong();
  }

  /** Returns the first bytes. The rest are zero, as are those of the pointers. */
  public Bytes bytes() {
    return Bytes.copyOf(bytes.toByteArray());
  }

  public List<Pointer> pointers() {
    return List.copyOf(pointers);
  }

  private void write(Value constant, long offset) {
    Type type = constant.type();
    if (constant.isNull() || constant.isUndefined()) {
      return;
    }
    if ((constant.opcode() == Opcode.PTR_TO_INT || constant.opcode() == Opcode.INT_TO_PTR)
        && layout.size(type) == layout.size(constant.operand(0).type())) {
      write(constant.operand(0), offset);
    } else if (type.isPointer()) {
      writeAddress(Address.of(constant, layout), offset);
    } else if (type.isScalar()) {
      writeNumber(constant, offset);
    } else {
      for (int index = 0, length = type.length(); index < length; index++) {
        write(folder.member(constant, index), offset + layout.offset(type, index));
      }
    }
  }

  private void writeAddress(Address address, long offset) {
    if (address.root() instanceof GlobalVariable target && !target.isDeclaration()) {
      pointers.add(new Pointer(offset, target, address.constant()));
    } else if (!address.root().isNull()) {
      throw unsupported(address.root());
    }
  }

  private void writeNumber(Value number, long offset) {
    bytes.writeBytes(new byte[Math.toIntExact(offset - bytes.size())]);
    for (long done = 0, size = layout.accessSize(number.type()); done < size; done += Long.BYTES) {
      long bits =
          bitsOf(number, (int) done * Byte.SIZE, folder).orElseThrow(() -> unsupported(number));
      for (int index = 0; index < Math.min(size - done, Long.BYTES); index++) {
        bytes.write((int) (bits >>> (index * Byte.SIZE)));
      }
    }
  }

  private GantryException unsupported(Value part) {
    return ErrorCode.UNSUPPORTED.error(
        "the variable '"
            + variable.name()
            + "' starts with a value that is neither a number nor the address of a variable: "
            + (part instanceof Symbol ? part.name() : part));
  }
}

package dev.gantry.llvm.shader;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Source;
import dev.gantry.domain.shader.ConstantData;
import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Lays out the program-scope constants that a kernel uses, for the device to keep in a buffer. */
final class ConstantPool {
  private final Builder folder;
  private final DataLayout layout;
  private final Map<GlobalVariable, Integer> offsets = new HashMap<>();
  private final List<Integer> pointers = new ArrayList<>();
  private byte[] content = new byte[0];

  ConstantPool(IrModule module) {
    folder = module.builder();
    layout = module.layout();
  }

  int offsetOf(GlobalVariable constant) {
    Integer known = offsets.get(constant);
    if (known != null) {
      return known;
    }
    if (constant.isDeclaration() || !constant.isReadOnly()) {
      throw new Untranslatable(
          "the program-scope variable '" + constant.name() + "', which is not a constant");
    }
    int alignment = Math.max(constant.alignment(), 16);
    int offset = Math.ceilDiv(content.length, alignment) * alignment;
    long end = offset + layout.size(constant.valueType());
    if (end > Source.MAX_SIZE) {
      throw new Untranslatable(
          "over " + (Source.MAX_SIZE >> 20) + " MiB of program-scope constants");
    }
    content = Arrays.copyOf(content, (int) end);
    offsets.put(constant, offset);
    write(constant.operand(0), offset);
    return offset;
  }

  ConstantData data() {
    return new ConstantData(Bytes.copyOf(content), pointers);
  }

  /** Returns 64 of the bits of a constant number, from a position on. */
  long bitsOf(Value number, int position) {
    int width = Form.of(number.type()).bits();
    Value bits = folder.cast(Opcode.BITCAST, number, folder.context().integer(width));
    return folder
        .resize(folder.binary(Opcode.LSHR, bits, position), Long.SIZE, false)
        .asLong()
        .orElseThrow(() -> new Untranslatable("the constant " + number));
  }

  private void write(Value value, long offset) {
    Type type = value.type();
    if (value.isNull() || value.isUndefined()) {
      return;
    }
    if (type.isPointer() || value.opcode() == Opcode.PTR_TO_INT) {
      Address address = Address.of(type.isPointer() ? value : value.operand(0), layout);
      if (!(address.root() instanceof GlobalVariable target) || layout.size(type) != Long.BYTES) {
        throw new Untranslatable("the constant " + value);
      }
      write(offsetOf(target) + address.constant(), offset, Long.BYTES);
      pointers.add((int) offset);
    } else if (type.isScalar()) {
      for (int done = 0, size = (int) layout.accessSize(type); done < size; done += Long.BYTES) {
        write(bitsOf(value, done * Byte.SIZE), offset + done, Math.min(size - done, Long.BYTES));
      }
    } else {
      for (int index = 0, length = type.length(); index < length; index++) {
        write(folder.member(value, index), offset + Layouts.offsetOf(type, index, layout));
      }
    }
  }

  private void write(long bits, long offset, int size) {
    for (int i = 0; i < size; i++) {
      content[(int) offset + i] = (byte) (bits >>> (i * Byte.SIZE));
    }
  }
}

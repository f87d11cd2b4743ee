package dev.gantry.llvm.shader;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Source;
import dev.gantry.domain.binary.Alignment;
import dev.gantry.domain.shader.ConstantData;
import dev.gantry.llvm.analysis.InitialValue;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Value;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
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
    int offset = Alignment.roundUp(content.length, alignment);
    long end = offset + layout.size(constant.valueType());
    if (end > Source.MAX_SIZE) {
      throw new Untranslatable(
          "over " + (Source.MAX_SIZE >> 20) + " MiB of program-scope constants");
    }
    content = Arrays.copyOf(content, (int) end);
    offsets.put(constant, offset);
    var value = new InitialValue(constant, folder.module());
    Bytes bytes = value.bytes();
    bytes.buffer().get(content, offset, bytes.size());
    for (InitialValue.Pointer pointer : value.pointers()) {
      long address = offsetOf(pointer.target()) + pointer.distance();
      int place = offset + (int) pointer.offset();
      ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN).putLong(place, address);
      pointers.add(place);
    }
    return offset;
  }

  ConstantData data() {
    return new ConstantData(Bytes.copyOf(content), pointers);
  }

  /** Returns 64 of the bits of a constant number, from a position on. */
  long bitsOf(Value number, int position) {
    return InitialValue.bitsOf(number, position, folder)
        .orElseThrow(() -> new Untranslatable("the constant " + number));
  }
}

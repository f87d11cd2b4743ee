package dev.gantry.llvm.shader;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.binary.Alignment;
import dev.gantry.domain.shader.ShaderAbi;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Lays out a kernel's block, with a field for each fact that it turns out to read. */
final class LaunchFields {
  private record Key(ShaderAbi.Fact fact, int index) {}

  private final Code code;
  private final KernelSignature signature;
  private final Map<Key, ShaderAbi.Field> fields = new LinkedHashMap<>();
  private final Map<Integer, Scalar> loaded = new HashMap<>();
  private int size;

  LaunchFields(Code code, KernelSignature signature) {
    this.code = code;
    this.signature = signature;
  }

  /** Returns a 32-bit word of a fact. */
  Scalar word(ShaderAbi.Fact fact, int index, int word) {
    int offset = offsetOf(fact, index) + word * Integer.BYTES;
    Scalar pair = load(offset / Long.BYTES);
    return new Scalar(Form.INT, "uint(" + pair + (offset % Long.BYTES == 0 ? ")" : " >> 32)"));
  }

  /** Returns a fact that is an integer or an address, in 64 bits. */
  Scalar whole(ShaderAbi.Fact fact, int index) {
    return sizeOf(new Key(fact, index)) == Integer.BYTES
        ? new Scalar(Form.LONG, "uint64_t(" + word(fact, index, 0) + ")")
        : load(offsetOf(fact, index) / Long.BYTES);
  }

  List<ShaderAbi.Field> fields() {
    return List.copyOf(fields.values());
  }

  /** The block is read 64 bits at a time, as lavapipe pays for each read in each work-item. */
  private Scalar load(int index) {
    long beyond = (long) index * Long.BYTES - ShaderAbi.DIRECT_BYTES;
    return loaded.computeIfAbsent(
        index,
        _ ->
            code.letAtStart(
                Form.LONG,
                beyond < 0
                    ? "block.words[" + index + "]"
                    : "Overflow(block.overflow + " + beyond + "ul).word"));
  }

  private int offsetOf(ShaderAbi.Fact fact, int index) {
    return fields.computeIfAbsent(new Key(fact, index), this::append).offset();
  }

  private ShaderAbi.Field append(Key key) {
    int alignment = sizeOf(key) > Integer.BYTES ? Long.BYTES : Integer.BYTES;
    var field =
        new ShaderAbi.Field(key.fact, key.index, Alignment.roundUp(size, alignment), sizeOf(key));
    size = field.offset() + field.size();
    return field;
  }

  private int sizeOf(Key key) {
    return switch (key.fact) {
      case DIMENSIONS, ENQUEUED_LOCAL_SIZE, EXTENT -> Integer.BYTES;
      case ARGUMENT -> {
        Parameter parameter = signature.parameters().get(key.index);
        yield parameter.kind() == Parameter.Kind.VALUE
            ? parameter.type().size()
            : parameter.isBuffer() ? Long.BYTES : Integer.BYTES;
      }
      default -> Long.BYTES;
    };
  }
}

package dev.gantry.llvm.shader;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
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
  private final Map<Integer, Scalar> words = new HashMap<>();
  private final Map<Key, Scalar> wholes = new HashMap<>();
  private int size;

  LaunchFields(Code code, KernelSignature signature) {
    this.code = code;
    this.signature = signature;
  }

  /** Returns a 32-bit word of a fact. */
  Scalar word(ShaderAbi.Fact fact, int index, int word) {
    ShaderAbi.Field field = fields.computeIfAbsent(new Key(fact, index), this::append);
    return words.computeIfAbsent(
        field.offset() + word * Integer.BYTES,
        offset ->
            code.letAtStart(
                Form.INT,
                offset < ShaderAbi.DIRECT_BYTES
                    ? "block.words[" + offset / Integer.BYTES + "]"
                    : "Overflow(block.overflow + "
                        + (offset - ShaderAbi.DIRECT_BYTES)
                        + "ul).word"));
  }

  /** Returns a fact that is an integer or an address, in 64 bits. */
  Scalar whole(ShaderAbi.Fact fact, int index) {
    return wholes.computeIfAbsent(
        new Key(fact, index),
        key ->
            code.letAtStart(
                Form.LONG,
                sizeOf(key) == Integer.BYTES
                    ? "uint64_t(" + word(fact, index, 0) + ")"
                    : "packUint2x32(uvec2("
                        + word(fact, index, 0)
                        + ", "
                        + word(fact, index, 1)
                        + "))"));
  }

  List<ShaderAbi.Field> fields() {
    return List.copyOf(fields.values());
  }

  private ShaderAbi.Field append(Key key) {
    var field = new ShaderAbi.Field(key.fact, key.index, size, sizeOf(key));
    size += Math.ceilDiv(field.size(), Integer.BYTES) * Integer.BYTES;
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

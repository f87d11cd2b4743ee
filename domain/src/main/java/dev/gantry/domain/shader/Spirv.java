package dev.gantry.domain.shader;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.binary.Damage;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** A SPIR-V module as a list of instructions, which can be added to. */
public final class Spirv {
  public static final int EXTENSION = 10;
  public static final int ENTRY_POINT = 15;
  public static final int EXECUTION_MODE = 16;
  public static final int CAPABILITY = 17;
  public static final int TYPE_FLOAT = 22;
  public static final int FUNCTION = 54;

  private static final int HEADER_WORDS = 5;
  private static final int BOUND = 3;

  /** An instruction. */
  public record Op(int code, List<Integer> operands) {
    public static Op of(int code, int... operands) {
      return new Op(code, IntStream.of(operands).boxed().toList());
    }

    /** Makes an instruction whose only operand is a string. */
    public static Op ofText(int code, String text) {
      byte[] bytes = text.getBytes(UTF_8);
      int[] words = new int[bytes.length / Integer.BYTES + 1];
      ByteBuffer.wrap(Arrays.copyOf(bytes, words.length * Integer.BYTES))
          .order(ByteOrder.LITTLE_ENDIAN)
          .asIntBuffer()
          .get(words);
      return of(code, words);
    }

    public int operand(int index) {
      return operands.get(index);
    }

    public Op with(int index, int operand) {
      List<Integer> changed = new ArrayList<>(operands);
      if (index == changed.size()) {
        changed.add(operand);
      } else {
        changed.set(index, operand);
      }
      return new Op(code, changed);
    }

    /** Reads the string that starts at an operand. */
    public String text(int index) {
      return Damage.textAt(
          bytesOf(operands.stream().mapToInt(Integer::intValue).toArray()),
          (long) index * Integer.BYTES);
    }
  }

  private final int[] header = new int[HEADER_WORDS];
  private final List<Op> instructions = new ArrayList<>();

  private Spirv(IntBuffer words) {
    words.get(header);
    while (words.hasRemaining()) {
      int first = words.get();
      int[] operands =
          new int[Objects.checkIndex((first >>> Short.SIZE) - 1, words.remaining() + 1)];
      words.get(operands);
      instructions.add(Op.of(first & 0xffff, operands));
    }
  }

  public static Spirv read(Image image) {
    return Damage.guard(
        image.name(), "SPIR-V module", () -> new Spirv(image.content().buffer().asIntBuffer()));
  }

  /** Returns the minor part of its version, which is 1.0 or later. */
  public int minorVersion() {
    return header[1] >> Byte.SIZE & 0xff;
  }

  /** Returns the instructions themselves, for reading and editing. */
  public List<Op> instructions() {
    return instructions;
  }

  public List<Op> all(int code) {
    return instructions.stream().filter(op -> op.code == code).toList();
  }

  public int newId() {
    return header[BOUND]++;
  }

  /** Adds instructions before the first that passes a test. */
  public void insertBefore(Predicate<Op> first, Op... added) {
    instructions.addAll(
        (int) instructions.stream().takeWhile(first.negate()).count(), List.of(added));
  }

  public int[] words() {
    IntStream.Builder words = IntStream.builder();
    IntStream.of(header).forEach(words);
    for (Op op : instructions) {
      words.add((op.operands.size() + 1) << Short.SIZE | op.code);
      op.operands.forEach(words::add);
    }
    return words.build().toArray();
  }

  public Bytes toBytes() {
    return bytesOf(words());
  }

  private static Bytes bytesOf(int[] words) {
    ByteBuffer bytes =
        ByteBuffer.allocate(words.length * Integer.BYTES).order(ByteOrder.LITTLE_ENDIAN);
    bytes.asIntBuffer().put(words);
    return Bytes.copyOf(bytes.array());
  }
}

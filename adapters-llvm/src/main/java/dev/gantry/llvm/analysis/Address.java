package dev.gantry.llvm.analysis;

import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;

/**
 * A pointer taken apart: {@code root + constant + the sum of each term's index * scale}, in bytes.
 */
public record Address(Value root, List<Term> terms, long constant) {
  private static final int MAX_DEPTH = 6;

  /**
   * One variable part of an address.
   *
   * @param unsigned whether an index of fewer than 64 bits is extended with zeros
   * @param direct whether the program adds just this to a pointer. Since a pointer must stay within
   *     its object, the term is then no larger than the object.
   */
  public record Term(Value index, long scale, boolean unsigned, boolean direct) {
    public int bits() {
      return index.type().bits();
    }

    /** Returns the index at full width. */
    public Value widened(Builder builder) {
      return builder.resize(index, Long.SIZE, !unsigned);
    }
  }

  public static Address of(Value pointer, DataLayout layout) {
    return switch (pointer.opcode()) {
      case ADDRESS_SPACE_CAST -> of(pointer.operand(0), layout);
      case ELEMENT_POINTER -> of(pointer.operand(0), layout).indexedBy(pointer, layout);
      default -> new Address(pointer, List.of(), 0);
    };
  }

  /** Takes apart one address computation, whose root is then its own pointer operand. */
  public static Address ofStep(Instruction step, DataLayout layout) {
    return new Address(step.operand(0), List.of(), 0).indexedBy(step, layout);
  }

  /** Builds the same offset from another root. */
  public Value build(Builder builder, Value newRoot) {
    Value pointer = newRoot;
    for (Term term : terms) {
      pointer = advance(builder, pointer, term.widened(builder), term.scale());
    }
    return builder.advance(pointer, constant);
  }

  /** Returns the constant that a multiplication or a left shift multiplies its first operand by. */
  public static OptionalLong factorOf(Value product) {
    if (!(product instanceof Instruction)
        || (product.opcode() != Opcode.MUL && product.opcode() != Opcode.SHL)) {
      return OptionalLong.empty();
    }
    OptionalLong right = product.operand(1).asLong();
    return right.isPresent() && product.opcode() == Opcode.SHL
        ? OptionalLong.of(1L << right.getAsLong())
        : right;
  }

  private static Value advance(Builder builder, Value pointer, Value index, long scale) {
    return scale > 0
        ? builder.advance(pointer, index, scale)
        : builder.advance(pointer, builder.multiply(index, scale));
  }

  private Address indexedBy(Value step, DataLayout layout) {
    List<Value> operands = step.operands();
    Address sum = this;
    Type type = step.indexedType();
    for (int i = 1; i < operands.size(); i++) {
      if (i > 1 && type.isStruct()) {
        int member = (int) operands.get(i).asLong().orElseThrow();
        sum = sum.plus(layout.offset(type, member));
        type = type.member(member);
      } else {
        type = i == 1 ? type : type.member(0);
        sum = sum.plus(operands.get(i), layout.size(type), true, MAX_DEPTH);
      }
    }
    return sum;
  }

  private Address plus(long bytes) {
    return new Address(root, terms, constant + bytes);
  }

  private Address plus(Value index, long scale, boolean direct, int depth) {
    OptionalLong known = index.asLong();
    if (known.isPresent() || scale == 0) {
      return plus(known.orElse(0) * scale);
    }
    if (depth > 0 && index instanceof Instruction computed && index.type().bits() == Long.SIZE) {
      OptionalLong factor = factorOf(computed);
      if (factor.isPresent()) {
        return plus(computed.operand(0), scale * factor.getAsLong(), direct, depth - 1);
      }
      if (computed.isAddition()) {
        long addend = computed.operand(1).asLong().orElse(Long.MAX_VALUE);
        boolean stillDirect = direct && addend > Short.MIN_VALUE && addend < Short.MAX_VALUE;
        return plus(computed.operand(0), scale, stillDirect, depth - 1)
            .plus(computed.operand(1), scale, false, depth - 1);
      }
      if (computed.opcode().isExtension()) {
        return plus(new Term(computed.operand(0), scale, computed.opcode() == Opcode.ZEXT, direct));
      }
    }
    return plus(new Term(index, scale, false, direct));
  }

  private Address plus(Term term) {
    return new Address(root, Stream.concat(terms.stream(), Stream.of(term)).toList(), constant);
  }
}

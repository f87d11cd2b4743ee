package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/** Emits the instructions that have no effect, and so run in idle lanes too. */
final class Arithmetic {
  private static final Pattern ELEMENTWISE =
      Pattern.compile(
          "llvm\\.(fabs|copysign|sqrt|fma|fmuladd|floor|ceil|trunc|rint|nearbyint|round|roundeven|(min|max)(num|imum)|canonicalize"
              + "|[su]m(in|ax)|[su](add|sub)\\.sat|[su](add|sub|mul)\\.with\\.overflow|ctpop|bswap|bitreverse|fsh[lr])");

  /** Those whose second argument is a constant flag, and stays scalar. */
  private static final Set<String> WITH_FLAG =
      Set.of("llvm.abs", "llvm.ctlz", "llvm.cttz", "llvm.is.fpclass");

  private static final Set<String> CONVERTING =
      Set.of("llvm.scmp", "llvm.ucmp", "llvm.fptosi.sat", "llvm.fptoui.sat");

  private final Emission emission;
  private final Builder builder;
  private final Values values;
  private final Lanes lanes;

  Arithmetic(Emission emission) {
    this.emission = emission;
    builder = emission.builder();
    values = emission.values();
    lanes = emission.lanes();
  }

  /** Whether an instruction has a vector form. */
  static boolean widens(Instruction instruction) {
    Opcode opcode = instruction.opcode();
    boolean onNumbers = instruction.inputs().stream().allMatch(input -> input.type().isScalar());
    return switch (opcode) {
      case CALL -> {
        String name = instruction.intrinsic();
        yield onNumbers
            && (ELEMENTWISE.matcher(name).matches()
                || WITH_FLAG.contains(name)
                || CONVERTING.contains(name));
      }
      case EXTRACT_ELEMENT, INSERT_ELEMENT -> componentOf(instruction) >= 0;
      case EXTRACT_VALUE, INSERT_VALUE -> instruction.memberPath().size() == 1;
      case BITCAST, FREEZE -> true;
      case SELECT -> instruction.operand(0).type().isBoolean();
      case FNEG, ICMP, FCMP -> onNumbers;
      default -> onNumbers && (opcode.isBinary() || opcode.isCast());
    };
  }

  boolean canEmit(Instruction instruction) {
    return widens(instruction)
        || (instruction.opcode().isIntegerDivision()
            && emission.shapes().of(instruction).isUniform());
  }

  Value emit(Instruction instruction, int row) {
    Shape shape = emission.shapes().of(instruction);
    if (instruction.opcode().isIntegerDivision()) {
      return new Division(emission, instruction, row).emit();
    }
    if (!shape.isScalar()) {
      return decidesBranch(instruction) ? onMasks(instruction, row) : wide(instruction, row);
    }
    // An idle first lane may have bits in common, where the active ones have none.
    return instruction.isAddition()
        ? builder.add(
            values.get(instruction.operand(0), row), values.get(instruction.operand(1), row))
        : emission.copy(instruction, input -> values.get(input, row));
  }

  /** Whether an instruction is logic on booleans that will be needed as a mask. */
  private static boolean decidesBranch(Value logic) {
    return logic.type().isBoolean()
        && Set.of(Opcode.AND, Opcode.OR, Opcode.XOR, Opcode.SELECT).contains(logic.opcode())
        && logic.users().stream()
            .anyMatch(
                user ->
                    user.opcode() == Opcode.BRANCH
                        || user.opcode() == Opcode.PHI
                        || decidesBranch(user));
  }

  private Value onMasks(Instruction logic, int row) {
    Masks masks = emission.masks();
    List<Value> operands =
        logic.operands().stream()
            .map(
                operand ->
                    emission.shapes().of(operand).isUniform()
                        ? lanes.splat(
                            builder.resize(
                                operand.isConstant()
                                    ? values.get(operand, row)
                                    : builder.freeze(values.get(operand, row)),
                                masks.type().element().bits(),
                                true))
                        : masks.of(values.wide(operand, row)))
            .toList();
    return masks.toBooleans(
        logic.opcode() == Opcode.SELECT
            ? builder.or(
                builder.and(operands.get(0), operands.get(1)),
                builder.and(builder.not(operands.get(0)), operands.get(2)))
            : builder.binary(logic.opcode(), operands.get(0), operands.get(1)));
  }

  private Value wide(Instruction instruction, int row) {
    IntFunction<Value> operand = position -> values.wide(instruction.operand(position), row);
    return switch (instruction.opcode()) {
      case CALL -> intrinsic(instruction, row);
      case FREEZE -> operand.apply(0);
      case UI_TO_FP ->
          builder.cast(
              instruction.hasNonNegativeOperand() ? Opcode.SI_TO_FP : Opcode.UI_TO_FP,
              operand.apply(0),
              lanes.widen(instruction.type()));
      case EXTRACT_ELEMENT -> builder.member(operand.apply(0), componentOf(instruction));
      case INSERT_ELEMENT ->
          builder.withMember(operand.apply(0), componentOf(instruction), operand.apply(1));
      case EXTRACT_VALUE -> builder.member(operand.apply(0), instruction.memberPath().getFirst());
      case INSERT_VALUE ->
          builder.withMember(
              operand.apply(0), instruction.memberPath().getFirst(), operand.apply(1));
      case SELECT ->
          emission.shapes().of(instruction.operand(0)).isUniform()
              ? builder.select(
                  values.get(instruction.operand(0), row), operand.apply(1), operand.apply(2))
              : lanes.blend(operand.apply(0), operand.apply(1), operand.apply(2));
      case BITCAST -> {
        Type type = instruction.type();
        Value flat =
            builder.cast(
                Opcode.BITCAST,
                lanes.interleave(operand.apply(0)),
                type.element().vector(lanes.count() * type.length()));
        yield lanes.deinterleave(flat, type, type.length());
      }
      default ->
          builder.repeat(
              instruction,
              instruction.operands().stream().map(input -> values.wide(input, row)).toList(),
              lanes.widen(instruction.type()));
    };
  }

  private Value intrinsic(Instruction call, int row) {
    String name = call.intrinsic();
    List<Value> arguments =
        new ArrayList<>(call.inputs().stream().map(input -> values.wide(input, row)).toList());
    if (WITH_FLAG.contains(name)) {
      // Idle lanes may hold the value for which a true flag makes the result undefined.
      arguments.set(
          1, call.operand(1).type().isBoolean() ? call.operand(1).type().zero() : call.operand(1));
    }
    Type first = arguments.getFirst().type();
    List<Type> overloads =
        CONVERTING.contains(name) ? List.of(lanes.widen(call.type()), first) : List.of(first);
    return builder.withFastMathOf(
        call, builder.call(builder.module().intrinsic(name, overloads), arguments));
  }

  /**
   * Returns the component that an instruction extracts or inserts, or -1 if that is not constant.
   */
  private static int componentOf(Instruction instruction) {
    long index = instruction.operands().getLast().asLong().orElse(-1);
    return index >= 0 && index < instruction.operand(0).type().length() ? (int) index : -1;
  }
}

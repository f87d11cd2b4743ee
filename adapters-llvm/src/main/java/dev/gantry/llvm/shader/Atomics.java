package dev.gantry.llvm.shader;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.llvm.ir.Comparison;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Modifiers;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Atomic updates: GLSL's own where it has one, and else a loop that compares and swaps. */
record Atomics(Code code, Integers integers, Floats floats, Values values, Places places) {
  private static final String COMPARE_EXCHANGE = "cmpxchg";
  private static final Map<String, String> NATIVE =
      Map.of(
          "xchg",
          "atomicExchange",
          "add",
          "atomicAdd",
          "sub",
          "atomicAdd",
          "and",
          "atomicAnd",
          "or",
          "atomicOr",
          "xor",
          "atomicXor",
          "umin",
          "atomicMin",
          "umax",
          "atomicMax",
          COMPARE_EXCHANGE,
          "atomicCompSwap");

  /** Sets the results: what memory held, and for a compare-and-exchange whether it was changed. */
  void perform(Instruction atomic, List<Scalar> results) {
    String operator =
        atomic.opcode() == Opcode.COMPARE_EXCHANGE
            ? COMPARE_EXCHANGE
            : Modifiers.atomicOperator(atomic);
    List<Scalar> operands = atomic.operands().stream().skip(1).map(values::scalar).toList();
    Form form = operands.getFirst().form();
    if (form.isWide() || atomic.accessType().isVector()) {
      throw new Untranslatable("an atomic operation on " + atomic.accessType());
    }
    places.inEachRegion(
        atomic.address(),
        region ->
            code.assign(
                results.getFirst(),
                integers.reinterpret(update(atomic.address(), region, operator, operands), form)));
    if (operator.equals(COMPARE_EXCHANGE)) {
      code.assign(results.getLast(), results.getFirst() + " == " + operands.getFirst());
    }
  }

  private Scalar update(Value pointer, Region region, String operator, List<Scalar> operands) {
    Form form = operands.getFirst().form();
    int size = form.bits() / Byte.SIZE;
    UnaryOperator<Scalar> change =
        old -> integers.bitsOf(applied(operator, integers.reinterpret(old, form), operands));
    if (!(region instanceof Region.Array array)) {
      return update(
          onDevice(values.scalar(pointer), size),
          ShaderAbi.Feature.GLOBAL_LONG_ATOMICS,
          operator,
          operands,
          change);
    }
    if (size <= places.unitOf(array)) {
      return update(
          places.inArray(array, pointer, 0, size),
          ShaderAbi.Feature.LOCAL_LONG_ATOMICS,
          operator,
          operands,
          change);
    }
    // Only a private array has units that are narrower than its atomics.
    Cell low = places.inArray(array, pointer, 0, Integer.BYTES);
    Cell high = places.inArray(array, pointer, Integer.BYTES, Integer.BYTES);
    Scalar old =
        integers
            .regroup(List.of(low.read(integers), high.read(integers)), List.of(Form.LONG))
            .getFirst();
    List<Scalar> halves = integers.regroup(List.of(change.apply(old)), List.of(Form.INT, Form.INT));
    low.write(halves.getFirst(), integers);
    high.write(halves.getLast(), integers);
    return old;
  }

  private Scalar update(
      Cell cell,
      ShaderAbi.Feature ifLong,
      String operator,
      List<Scalar> operands,
      UnaryOperator<Scalar> change) {
    if (cell.contended() && cell.unit() == Long.BYTES) {
      code.need(ifLong);
    }
    String function = NATIVE.get(operator);
    if (function == null || cell.shift() != null || !cell.contended()) {
      return cell.update(change, integers);
    }
    String arguments =
        operands.stream().map(operand -> integers.bitsOf(operand).text()).collect(joining(", "));
    return code.call(
        cell.field(), function, cell.place(), (operator.equals("sub") ? "-" : "") + arguments);
  }

  private Cell onDevice(Scalar address, int size) {
    int unit = Math.max(size, Integer.BYTES);
    Scalar word = size == unit ? address : integers.binary(Opcode.AND, address, -unit);
    Scalar shift = size == unit ? null : code.let(Form.INT, "(uint(" + address + ") & 3u) * 8u");
    return new Cell(
        places.onDevice(word, ArrayVariables.typeOf(unit, code), unit, "volatile"),
        unit,
        shift,
        Form.integer(size * Byte.SIZE),
        true);
  }

  private Scalar applied(String operator, Scalar old, List<Scalar> operands) {
    Scalar operand = operands.getFirst();
    Form form = operand.form();
    return switch (operator) {
      case "xchg" -> operand;
      case COMPARE_EXCHANGE -> code.select(old + " == " + operand, operands.getLast(), old);
      case "add", "sub", "and", "or", "xor" -> integers.binary(opcodeOf(operator), old, operand);
      case "nand" -> integers.binary(Opcode.XOR, integers.binary(Opcode.AND, old, operand), -1);
      case "max" -> integers.pick(Comparison.GREATER, old, operand);
      case "min" -> integers.pick(Comparison.LESS, old, operand);
      case "umax" -> integers.pick(Comparison.UNSIGNED_GREATER, old, operand);
      case "umin" -> integers.pick(Comparison.UNSIGNED_LESS, old, operand);
      case "fadd", "fsub" -> floats.binary(opcodeOf(operator), old, operand);
      case "fmax", "fmin" ->
          floats
              .intrinsic(operator.substring(1) + "num", List.of(old, operand), form)
              .orElseThrow();
      case "uinc_wrap" ->
          code.select(
              old + " >= " + operand, form.constant(0), integers.binary(Opcode.ADD, old, 1));
      case "udec_wrap" ->
          integers.pick(Comparison.UNSIGNED_LESS, integers.binary(Opcode.ADD, old, -1), operand);
      case "usub_cond" ->
          code.select(old + " >= " + operand, integers.binary(Opcode.SUB, old, operand), old);
      default ->
          code.select(
              old + " >= " + operand, integers.binary(Opcode.SUB, old, operand), form.constant(0));
    };
  }

  private static Opcode opcodeOf(String operator) {
    return Opcode.valueOf(operator.toUpperCase(Locale.ROOT));
  }
}

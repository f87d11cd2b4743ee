package dev.gantry.llvm.shader;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Modifiers;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Translates the instructions that only compute a value, one lane at a time. */
record Computations(Code code, Integers integers, Floats floats, Values values, DataLayout layout) {
  private static final Pattern WITH_OVERFLOW = Pattern.compile("(\\w+)\\.with\\.overflow");
  private static final String REDUCTION = "vector.reduce.";

  List<Scalar> compute(Instruction instruction) {
    return switch (instruction.opcode()) {
      case FREEZE, ADDRESS_SPACE_CAST -> values.of(instruction.operand(0));
      case BITCAST ->
          integers.regroup(values.of(instruction.operand(0)), Form.allOf(instruction.type()));
      case ELEMENT_POINTER -> List.of(address(instruction));
      case EXTRACT_ELEMENT -> List.of(extracted(instruction));
      case INSERT_ELEMENT -> inserted(instruction);
      case SHUFFLE -> shuffled(instruction);
      case EXTRACT_VALUE ->
          membersOf(instruction, values.of(instruction.operand(0)), instruction.type());
      case INSERT_VALUE -> {
        List<Scalar> whole = new ArrayList<>(values.of(instruction.operand(0)));
        Value member = instruction.operand(1);
        Collections.copy(membersOf(instruction, whole, member.type()), values.of(member));
        yield whole;
      }
      case CALL -> intrinsic(instruction);
      default ->
          byLane(instruction, (operands, result) -> operation(instruction, operands, result));
    };
  }

  /** An operand that is one scalar goes to every lane. */
  private List<Scalar> byLane(
      Instruction instruction, BiFunction<List<Scalar>, Form, Scalar> operation) {
    List<List<Scalar>> operands = instruction.inputs().stream().map(values::of).toList();
    List<Form> results = Form.allOf(instruction.type());
    return IntStream.range(0, results.size())
        .mapToObj(
            lane ->
                operation.apply(
                    operands.stream().map(all -> all.get(all.size() == 1 ? 0 : lane)).toList(),
                    results.get(lane)))
        .toList();
  }

  private Scalar operation(Instruction instruction, List<Scalar> operands, Form result) {
    Opcode opcode = instruction.opcode();
    Scalar first = operands.getFirst();
    Scalar last = operands.getLast();
    return switch (opcode) {
      case FNEG -> floats.negated(first);
      case FADD, FSUB, FMUL, FDIV, FREM -> floats.binary(opcode, first, last);
      case ICMP -> integers.compare(instruction.comparison(), first, last);
      case FCMP -> floats.compare(Modifiers.floatPredicate(instruction), first, last);
      case SELECT -> code.select(first, operands.get(1), last);
      case TRUNC, ZEXT, SEXT, PTR_TO_INT, INT_TO_PTR ->
          integers.resize(first, result, opcode == Opcode.SEXT);
      case FP_TO_SI, FP_TO_UI -> floats.toInteger(first, result, opcode == Opcode.FP_TO_SI);
      case SI_TO_FP, UI_TO_FP -> floats.fromInteger(first, result, opcode == Opcode.SI_TO_FP);
      case FP_TRUNC, FP_EXT -> floats.converted(first, result);
      default -> integers.binary(opcode, first, last);
    };
  }

  private List<Scalar> intrinsic(Instruction call) {
    String name = call.intrinsic().substring("llvm.".length());
    List<Value> inputs = call.inputs();
    if (inputs.isEmpty() || call.type().isVoid()) {
      throw new Untranslatable(call.intrinsic());
    }
    Matcher checked = WITH_OVERFLOW.matcher(name);
    if (checked.matches()) {
      List<Scalar> left = values.of(inputs.getFirst());
      List<List<Scalar>> lanes =
          IntStream.range(0, left.size())
              .mapToObj(
                  lane ->
                      new IntegerIntrinsics(code, integers)
                          .withOverflow(
                              checked.group(1),
                              left.get(lane),
                              values.of(inputs.getLast()).get(lane)))
              .toList();
      return Stream.concat(lanes.stream().map(List::getFirst), lanes.stream().map(List::getLast))
          .toList();
    }
    if (name.startsWith(REDUCTION)) {
      return List.of(
          inputs.stream()
              .flatMap(input -> values.of(input).stream())
              .reduce((sum, lane) -> combined(name.substring(REDUCTION.length()), sum, lane))
              .orElseThrow());
    }
    return byLane(
        call,
        (operands, result) ->
            name.equals("is.fpclass")
                ? floats.isOfClass(operands.getFirst(), Marker.argument(call, 1))
                : intrinsic(name, operands, result));
  }

  private Scalar intrinsic(String name, List<Scalar> operands, Form result) {
    return floats
        .intrinsic(name, operands, result)
        .or(() -> new IntegerIntrinsics(code, integers).apply(name, operands, result))
        .orElseThrow(() -> new Untranslatable("llvm." + name));
  }

  private Scalar combined(String reduction, Scalar sum, Scalar lane) {
    return switch (reduction) {
      case "add", "mul", "and", "or", "xor" ->
          integers.binary(Opcode.valueOf(reduction.toUpperCase(Locale.ROOT)), sum, lane);
      case "fadd", "fmul" ->
          floats.binary(Opcode.valueOf(reduction.toUpperCase(Locale.ROOT)), sum, lane);
      case "fmin", "fmax" ->
          intrinsic(reduction.substring(1) + "num", List.of(sum, lane), sum.form());
      default -> intrinsic(reduction.replaceFirst("^f", ""), List.of(sum, lane), sum.form());
    };
  }

  private Scalar address(Instruction step) {
    if (step.type().isVector()) {
      throw new Untranslatable("arithmetic on a vector of pointers");
    }
    Address address = Address.ofStep(step, layout);
    return integers.binary(
        Opcode.ADD,
        values.plusTerms(values.scalar(address.root()), address, 1),
        address.constant());
  }

  private Scalar extracted(Instruction extraction) {
    List<Scalar> lanes = values.of(extraction.operand(0));
    Scalar found = lanes.getFirst();
    for (int lane = 1; lane < lanes.size(); lane++) {
      found = ifLane(extraction.operand(1), lane, lanes.get(lane), found);
    }
    return found;
  }

  private List<Scalar> inserted(Instruction insertion) {
    List<Scalar> lanes = values.of(insertion.operand(0));
    Scalar element = values.scalar(insertion.operand(1));
    return IntStream.range(0, lanes.size())
        .mapToObj(lane -> ifLane(insertion.operand(2), lane, element, lanes.get(lane)))
        .toList();
  }

  private Scalar ifLane(Value index, int lane, Scalar then, Scalar otherwise) {
    if (index.asLong().isPresent()) {
      return index.asLong().getAsLong() == lane ? then : otherwise;
    }
    Scalar chosen = values.scalar(index);
    return code.select(
        Integers.unsigned(chosen) + " == " + chosen.form().container().constant(lane),
        then,
        otherwise);
  }

  private List<Scalar> shuffled(Instruction shuffle) {
    List<Scalar> both =
        Stream.of(0, 1).flatMap(side -> values.of(shuffle.operand(side)).stream()).toList();
    return IntStream.range(0, shuffle.type().length())
        .mapToObj(lane -> both.get(Math.max(Modifiers.shuffleSource(shuffle, lane), 0)))
        .toList();
  }

  /** Returns a view of the scalars that an {@code extractvalue} or an {@code insertvalue} names. */
  private static List<Scalar> membersOf(Instruction instruction, List<Scalar> whole, Type member) {
    Type type = instruction.operand(0).type();
    int start = 0;
    for (int index : instruction.memberPath()) {
      for (int before = 0; before < index; before++) {
        start += Form.allOf(type.member(before)).size();
      }
      type = type.member(index);
    }
    return whole.subList(start, start + Form.allOf(member).size());
  }
}

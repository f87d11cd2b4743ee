package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.analysis.Effects;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.Optional;

/**
 * The cycles that an instruction keeps the processor busy for, in each row: a fixed part, a part
 * for each vector register, and a part for each lane.
 *
 * @param bytes the size of one lane's operand
 * @param resultBytes the size of one lane's result, or zero if the result is a scalar
 */
record InstructionCost(
    double fixed,
    double perRegister,
    double perLane,
    long bytes,
    long resultBytes,
    boolean perRow) {
  private static final double LOCKED = 20;

  static InstructionCost of(
      Instruction instruction, Shapes shapes, Machine machine, DataLayout layout, boolean scalar) {
    Shape shape = shapes.of(instruction);
    Type type =
        instruction.opcode().accessesMemory()
            ? instruction.accessType()
            : instruction.type().isVoid() || instruction.type().isBoolean()
                ? instruction.inputs().stream()
                    .findFirst()
                    .map(Value::type)
                    .orElse(instruction.type())
                : instruction.type();
    long bytes = type.isVoid() || type.isBoolean() ? Integer.BYTES : layout.accessSize(type);
    boolean inRegisters =
        !shape.isScalar()
            && !instruction.type().isVoid()
            && !feedsOnlyAddresses(instruction, shapes)
            && !isOnlyAnIndex(instruction, shapes);
    Parts parts =
        shape.isScalar() && !instruction.opcode().isAtomic()
            ? asScalar(instruction)
            : asVector(instruction, shapes, machine, layout, scalar);
    return new InstructionCost(
        parts.fixed,
        parts.perRegister,
        parts.perLane,
        bytes,
        inRegisters ? bytes : 0,
        shape.perRow());
  }

  double cycles(Gang gang, Machine machine) {
    return (fixed
            + perRegister * registersOf(bytes, gang, machine)
            + perLane * gang.lanes() * (bytes >= 16 ? crowding(gang) : 1))
        * (perRow ? gang.rows() : 1);
  }

  /** Returns how many vector registers the result fills. */
  double registers(Gang gang, Machine machine) {
    return resultBytes == 0
        ? 0
        : registersOf(resultBytes, gang, machine) * (perRow ? gang.rows() : 1);
  }

  private record Parts(double fixed, double perRegister, double perLane) {
    static final Parts FREE = new Parts(0, 0, 0);

    static Parts vector(double perRegister) {
      return new Parts(0, perRegister, 0);
    }

    static Parts serial(double perLane) {
      return new Parts(0, 0, perLane);
    }
  }

  private static double registersOf(long bytes, Gang gang, Machine machine) {
    return Math.max(1, (double) bytes * gang.lanes() / (machine.lanes() * Integer.BYTES));
  }

  private static Parts asScalar(Instruction instruction) {
    double cycles =
        switch (instruction.opcode()) {
          case LOAD -> 0.4;
          case STORE -> 0.7;
          case UDIV, SDIV, UREM, SREM -> instruction.operand(1).isConstant() ? 1 : 6;
          case CALL ->
              Marker.CHECK.marks(instruction)
                  ? 0.5
                  : Effects.isOpaqueCall(instruction) ? LOCKED : arithmetic(instruction);
          case ADD, SUB, SHL, AND, OR, SEXT, ZEXT, ICMP, BRANCH -> 0.2;
          default -> arithmetic(instruction);
        };
    return new Parts(cycles, 0, 0);
  }

  private static Parts asVector(
      Instruction instruction, Shapes shapes, Machine machine, DataLayout layout, boolean scalar) {
    if (feedsOnlyAddresses(instruction, shapes)) {
      return Parts.FREE;
    }
    if (Marker.PREFETCH.marks(instruction)) {
      return Parts.vector(0.2);
    }
    if (instruction.type().isBoolean()
        && Verdicts.canDecide(instruction, shapes)
        && instruction.users().stream()
            .allMatch(user -> user.opcode() == Opcode.BRANCH || Verdicts.canDecide(user, shapes))) {
      return new Parts(1, 0.05, 0);
    }
    if (isOnlyAnIndex(instruction, shapes)) {
      return new Parts(0.8, 0, 0);
    }
    if (Marker.CHECK.marks(instruction)) {
      return isGuessed(instruction.operand(0), shapes, layout)
          ? new Parts(0.5, 0, 0)
          : new Parts(1, 0.5, 0);
    }
    return switch (instruction.opcode()) {
      case LOAD, STORE -> access(instruction, shapes, machine, layout);
      case ATOMIC_UPDATE, COMPARE_EXCHANGE -> {
        double each = Locations.isThreadPrivate(instruction.address(), layout) ? 1.5 : LOCKED;
        yield !scalar && Atomics.combines(instruction, shapes)
            ? new Parts(each + 4, 1, 0)
            : Parts.serial(each + (scalar ? 0 : 0.3));
      }
      case BRANCH ->
          Verdicts.canDecide(instruction.operand(0), shapes)
              ? new Parts(1, 0.1, 0)
              : new Parts(1, 0.5, 0);
      case PHI -> Parts.vector(shapes.isMasked(instruction.block()) ? 0.3 : 0);
      case UDIV, SDIV, UREM, SREM ->
          instruction.type().element().bits() > Integer.SIZE
              ? Parts.serial(1)
              : Parts.vector(instruction.operand(1).isConstant() ? 2.5 : 7);
      case MUL ->
          Parts.vector(
              instruction.type().element().bits() > Integer.SIZE && !machine.predicated()
                  ? 2
                  : 0.5);
      default ->
          Arithmetic.widens(instruction)
              ? Parts.vector(arithmetic(instruction))
              : Parts.serial(Effects.isOpaqueCall(instruction) ? LOCKED : 0.5);
    };
  }

  private static double arithmetic(Instruction instruction) {
    return switch (instruction.opcode()) {
      case PHI,
          FREEZE,
          BITCAST,
          ELEMENT_POINTER,
          ADDRESS_SPACE_CAST,
          EXTRACT_ELEMENT,
          INSERT_ELEMENT,
          EXTRACT_VALUE,
          INSERT_VALUE,
          RETURN ->
          0;
      case FDIV -> 3.5;
      case CALL ->
          Marker.of(instruction).isPresent()
              ? 0
              : instruction.intrinsic().equals("llvm.sqrt") ? 5 : 0.45;
      default -> 0.35;
    };
  }

  private static Parts access(
      Instruction access, Shapes shapes, Machine machine, DataLayout layout) {
    Shape address = shapes.of(access.address());
    Optional<Element> found = Element.of(access, layout);
    boolean load = access.opcode() == Opcode.LOAD;
    if (address.isUniform() || found.isEmpty()) {
      return found.isEmpty() ? Parts.serial(3) : new Parts(1.5, 0, 0);
    }
    Element element = found.get();
    double shuffles = element.components() > 1 ? 1.5 : 0;
    double dense = (load ? 0.6 : 1) + shuffles;
    double each = (load ? (machine.predicated() ? 0.9 : 1) : 1.3) - (address.isScalar() ? 0.2 : 0);
    boolean usable =
        address.hasStride()
            && (element.isDenseAt(address.stride()) || (load && address.stride() == 0));
    if (usable) {
      return address.isScalar()
          ? Parts.vector(dense)
          : isGuessed(access.address(), shapes, layout)
              ? new Parts(1, dense, each / 32)
              : new Parts(2, dense + 0.7, each / 8);
    }
    if (load
        && element.components() == 1
        && new Patterns(shapes, machine.lanes())
            .of(Address.of(access.address(), layout), element.size())
            .isPresent()) {
      return new Parts(3, 2, each / 8);
    }
    long pitch = address.stride() / element.componentSize();
    // Under a mask, the idle lanes must first be pointed somewhere, or be stepped over.
    boolean masked = shapes.isMasked(access.block());
    return load && address.isScalar() && pitch > 0 && pitch <= Loads.MAX_PITCH && !masked
        ? Parts.vector(1.2 * pitch)
        : new Parts(0, shuffles + (masked ? (load ? 2 : 5) : 0), each);
  }

  /** An extension or a pointer that only goes into addresses is never built as a vector. */
  private static boolean feedsOnlyAddresses(Instruction instruction, Shapes shapes) {
    return instruction.opcode() == Opcode.ELEMENT_POINTER
        || instruction.opcode() == Opcode.ADDRESS_SPACE_CAST
        || (!shapes.of(instruction).isScalar()
            && instruction.opcode().isExtension()
            && instruction.users().stream()
                .allMatch(user -> user.opcode() == Opcode.ELEMENT_POINTER));
  }

  private static boolean isGuessed(Value pointer, Shapes shapes, DataLayout layout) {
    return shapes.of(pointer).hasStride() && Guesses.canGuess(Address.of(pointer, layout), shapes);
  }

  /** Whether a value is only tested by scalar code, on its way into addresses. */
  private static boolean isOnlyAnIndex(Value value, Shapes shapes) {
    return !shapes.of(value).isScalar()
        && Guesses.canGuess(value, shapes)
        && value.users().stream()
            .allMatch(
                user -> user.opcode() == Opcode.ELEMENT_POINTER || isOnlyAnIndex(user, shapes));
  }

  /**
   * Lanes that each walk along records come back to their cache lines, unless others evict them.
   */
  private static double crowding(Gang gang) {
    return 1 + Math.max(0, gang.lanes() - 8) / 8.0;
  }
}

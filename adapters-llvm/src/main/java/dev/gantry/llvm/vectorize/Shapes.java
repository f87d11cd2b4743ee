package dev.gantry.llvm.vectorize;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.analysis.Effects;
import dev.gantry.llvm.analysis.Ranges;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Predicate;

/**
 * Finds the shape of every value, and so which branches diverge.
 *
 * <p>It starts from the hope that everything is uniform, and widens shapes until nothing changes. A
 * phi where work-items that took different paths meet again is varying, whatever its operands.
 */
public final class Shapes {
  /** The annotation by which a load states the likely stride of what it reads. */
  public static final String STRIDE_HINT = "gantry.stride";

  /** Leaves room for a vector's worth of strides below the point where a 32-bit index wraps. */
  private static final long SAFE_INDEX = (1L << 31) - (1L << 24);

  private final ControlFlow flow;
  private final DataLayout layout;
  private final long largestObject;
  private final IntFunction<Shape> idAlong;
  private final Shape ownValue;
  private final Predicate<Instruction> isOwn;
  private final Ranges ranges = new Ranges();
  private final Map<Value, Shape> shapes = new HashMap<>();
  private Linearization linearization;

  private Shapes(Region region, IntFunction<Shape> idAlong, Shape ownValue) {
    this(region, idAlong, ownValue, Effects::isPerWorkItem);
  }

  private Shapes(
      Region region, IntFunction<Shape> idAlong, Shape ownValue, Predicate<Instruction> isOwn) {
    this.isOwn = isOwn;
    this.flow = region.flow();
    this.layout = region.layout();
    this.largestObject = region.largestObject();
    this.idAlong = idAlong;
    this.ownValue = ownValue;
    linearization = Linearization.merged(flow, _ -> false);
    while (widenAll()) {
      linearization = Linearization.merged(flow, this::diverges);
    }
  }

  public static Shapes within(Gang gang, Region region) {
    return new Shapes(
        region,
        axis ->
            Shape.strided(
                axis == gang.laneAxis() && gang.lanes() > 1 ? 1 : 0,
                true,
                axis == gang.rowAxis() && gang.rows() > 1),
        gang.size() == 1 ? Shape.INVARIANT : Shape.varying(gang.rows() > 1));
  }

  /** Analyses a whole work-group as one row, so that uniform means equal for all its work-items. */
  public static Shapes acrossGroup(Region region) {
    return new Shapes(
        region, axis -> Shape.strided(axis == 0 ? 1 : 0, false, false), Shape.varying(false));
  }

  /** Does the same for portable IR, given which instructions differ even for equal operands. */
  public static Shapes acrossGroup(Region region, Predicate<Instruction> isOwn) {
    return new Shapes(region, _ -> Shape.varying(false), Shape.varying(false), isOwn);
  }

  public Shape of(Value value) {
    return shapes.getOrDefault(value, Shape.INVARIANT);
  }

  /** Whether work-items may leave a block by different edges. */
  public boolean diverges(Block block) {
    Instruction branch = block.terminator();
    return branch.isConditionalBranch()
        && !of(branch.operand(0)).isInvariant()
        && Set.copyOf(flow.successors(block)).size() > 1;
  }

  /** Whether the lanes of a load or a store are likely to be neighbours in memory. */
  public boolean isDense(Instruction access) {
    Shape address = of(access.address());
    return address.hasStride()
        && Math.abs(address.stride()) == layout.accessSize(access.accessType());
  }

  /** Whether a block may run for only some of the work-items. */
  public boolean isMasked(Block block) {
    return linearization.isMasked(block);
  }

  /**
   * Whether a 32-bit index can be treated as signed, and as not wrapping between lanes. That holds
   * for every valid access when no object has that many elements; and an invalid one is checked at
   * the address that is really used.
   */
  boolean staysSmall(Address.Term term) {
    return term.direct()
        && term.bits() == Integer.SIZE
        && largestObject / Math.abs(term.scale()) <= SAFE_INDEX;
  }

  boolean isNonNegative(Value value) {
    return ranges.of(value).isNonNegative();
  }

  private boolean widenAll() {
    boolean changed = false;
    for (Block block : flow.blocks()) {
      for (Instruction instruction : block.instructions()) {
        Shape known = shapes.get(instruction);
        Shape derived = derive(instruction, block);
        Shape widened = known == null ? derived : known.join(derived);
        changed |= !widened.equals(known);
        shapes.put(instruction, widened);
      }
    }
    return changed;
  }

  private Shape derive(Instruction instruction, Block block) {
    if (instruction.opcode() == Opcode.PHI) {
      return ofPhi(instruction, block);
    }
    if (isOwn.test(instruction)) {
      return ownValue;
    }
    switch (Marker.of(instruction).orElse(null)) {
      case LOCAL_ID, GLOBAL_ID -> {
        return idAlong.apply((int) Marker.argument(instruction, 0));
      }
      case LANE -> {
        return Shape.strided(ownValue.isUniform() ? 0 : 1, true, ownValue.perRow());
      }
      case null, default -> {}
    }
    List<Shape> inputs = instruction.inputs().stream().map(this::of).toList();
    boolean perRow = inputs.stream().anyMatch(Shape::perRow);
    if (inputs.stream().allMatch(Shape::isUniform)) {
      return Shape.strided(0, true, perRow);
    }
    Type type = instruction.type();
    Shape shape =
        type.isPointer()
                || (type.isInteger() && type.bits() >= Byte.SIZE && type.bits() <= Long.SIZE)
            ? ofNumber(instruction, inputs)
            : Shape.varying(false);
    return new Shape(shape.kind(), shape.stride(), perRow);
  }

  private Shape ofPhi(Instruction phi, Block block) {
    Shape merged =
        phi.operands().stream()
            .filter(
                value ->
                    value instanceof Instruction ? shapes.containsKey(value) : !value.isUndefined())
            .map(this::of)
            .reduce(Shape::join)
            .orElse(Shape.INVARIANT);
    if (!linearization.isJoin(block)) {
      return merged;
    }
    return merged.stride() == 0
        ? ownValue
        : Shape.strided(merged.stride(), false, ownValue.perRow());
  }

  private Shape ofNumber(Instruction value, List<Shape> inputs) {
    Shape first = inputs.getFirst();
    OptionalLong factor = Address.factorOf(value);
    if (factor.isPresent()) {
      return scaled(first, factor.getAsLong());
    }
    if (value.isAddition()) {
      return sum(first, inputs.get(1));
    }
    return switch (value.opcode()) {
      case SUB -> sum(first, scaled(inputs.get(1), -1));
      case TRUNC ->
          Math.abs(first.stride()) < Byte.MAX_VALUE || value.type().bits() >= Integer.SIZE
              ? first
              : Shape.varying(false);
      case PTR_TO_INT, INT_TO_PTR, ADDRESS_SPACE_CAST ->
          isFullWidth(value) && isFullWidth(value.operand(0)) ? first : Shape.varying(false);
      case FREEZE -> first;
      case SEXT, ZEXT -> extended(value.operand(0), value.opcode() == Opcode.ZEXT);
      case ELEMENT_POINTER -> ofAddress(Address.of(value, layout));
      case SELECT ->
          first.isUniform() && inputs.get(1).stride() == inputs.get(2).stride()
              ? inputs.get(1).join(inputs.get(2))
              : dominant(inputs.subList(1, 3));
      case LOAD ->
          value.annotation(STRIDE_HINT).stream()
              .findFirst()
              .map(hint -> Shape.strided(Long.parseLong(hint), false, false))
              .orElse(Shape.varying(false));
      case CALL ->
          value.intrinsic().matches("llvm\\.([su]m(in|ax)|abs)")
              ? dominant(inputs)
              : Shape.varying(false);
      case AND -> ofMasked(value, inputs);
      case OR, XOR, UREM, SREM -> dominant(inputs);
      case MUL, SHL ->
          inputs.stream().allMatch(input -> input.hasStride() && input.stride() == 0)
              ? dominant(inputs)
              : Shape.varying(false);
      case UDIV, SDIV, LSHR, ASHR -> ofQuotient(value, first, inputs.get(1));
      default -> Shape.varying(false);
    };
  }

  private Shape ofAddress(Address address) {
    Shape total = of(address.root());
    for (Address.Term term : address.terms()) {
      Shape index =
          term.bits() == Long.SIZE || staysSmall(term)
              ? of(term.index())
              : extended(term.index(), term.unsigned());
      total = sum(total, scaled(index, term.scale()));
    }
    return total;
  }

  /** An extension keeps a stride if the value's range leaves it no room to wrap. */
  private Shape extended(Value narrow, boolean unsigned) {
    Shape shape = of(narrow);
    int bits = narrow.type().bits();
    if (bits == 1
        && !shape.isUniform()
        && narrow.opcode() == Opcode.ICMP
        && narrow.operands().stream().map(this::of).allMatch(Shape::isScalar)) {
      // A test of an id, as in x + (x != last), comes out the same except at an edge.
      return Shape.strided(0, false, false);
    }
    if (shape.isUniform() || bits == 1 || bits > Integer.SIZE) {
      return shape.isUniform() ? shape : Shape.varying(false);
    }
    Ranges.Interval range = ranges.of(narrow);
    boolean exact =
        (!unsigned || range.isNonNegative())
            && range.high() - range.low() + Math.abs(shape.stride()) * Long.SIZE < 1L << bits;
    return exact ? shape : shape.doubted();
  }

  /** Clearing the low bits of a slowly growing value tends to make it uniform. */
  private static Shape ofMasked(Instruction and, List<Shape> inputs) {
    long mask = and.operand(1).asLong().orElse(-1);
    if (!inputs.getFirst().hasStride() || (mask & 0xf) == 0xf || !inputs.get(1).isUniform()) {
      return dominant(inputs);
    }
    return (mask & 0xf) == 0 ? Shape.strided(0, false, false) : Shape.varying(false);
  }

  /** Dividing an id by the width of a row gives the row, which neighbours tend to share. */
  private static Shape ofQuotient(Instruction division, Shape dividend, Shape divisor) {
    boolean shift = division.opcode() == Opcode.LSHR || division.opcode() == Opcode.ASHR;
    long by = division.operand(1).asLong().orElse(Integer.SIZE - 1);
    long size = shift ? 1L << Math.min(by, Integer.SIZE) : by;
    if (!dividend.hasStride() || !divisor.isUniform() || size <= 0) {
      return Shape.varying(false);
    }
    return Math.abs(dividend.stride()) * 16 <= size
        ? Shape.strided(0, false, false)
        : Shape.varying(false);
  }

  /** Clamping, wrapping around and choosing mostly leave the stride of the operand that has one. */
  private static Shape dominant(List<Shape> operands) {
    if (!operands.stream().allMatch(Shape::hasStride)) {
      return Shape.varying(false);
    }
    return operands.stream()
        .filter(shape -> !shape.isUniform())
        .max(Comparator.comparingLong(shape -> Math.abs(shape.stride())))
        .map(Shape::doubted)
        .orElse(Shape.varying(false));
  }

  private static Shape sum(Shape left, Shape right) {
    return left.hasStride() && right.hasStride()
        ? Shape.strided(left.stride() + right.stride(), left.isScalar() && right.isScalar(), false)
        : Shape.varying(false);
  }

  private static Shape scaled(Shape shape, long factor) {
    boolean exact = shape.hasStride() && (shape.stride() == 0 || factor == (int) factor);
    return exact
        ? Shape.strided(shape.stride() * factor, shape.isScalar(), false)
        : Shape.varying(false);
  }

  private static boolean isFullWidth(Value value) {
    return value.type().isPointer() || value.type().bits() == Long.SIZE;
  }
}

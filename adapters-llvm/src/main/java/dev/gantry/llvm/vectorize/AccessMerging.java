package dev.gantry.llvm.vectorize;

import dev.gantry.domain.Size;
import dev.gantry.domain.SourceLocation;
import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.analysis.Effects;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.transform.SourceLines;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Merges the loads, or the stores, of neighbouring fields of one record into one access of a short
 * vector. Across work-items that becomes a few wide accesses and shuffles, in place of a gather for
 * each field.
 */
public final class AccessMerging {
  private static final int MAX_FIELDS = 8;
  private static final int WINDOW = 48;

  /** The variable part of an address. */
  private record Item(Value root, List<Address.Term> terms) {}

  private record Access(Instruction instruction, Item item, long offset, long size) {}

  private final Builder builder;
  private final Predicate<Value> isOwnObject;

  private final List<Shapes> byAxis;

  private AccessMerging(Region region, Size group, Builder builder, Predicate<Value> isOwnObject) {
    this.builder = builder;
    this.isOwnObject = isOwnObject;
    byAxis =
        IntStream.range(0, Size.DIMENSIONS)
            .filter(axis -> axis == 0 || group.get(axis) > 1)
            .mapToObj(axis -> Shapes.within(new Gang(axis, 2, axis == 0 ? 1 : 0, 1), region))
            .toList();
  }

  /**
   * Merges within each block.
   *
   * @param isOwnObject tells whether a root pointer's memory overlaps that of no other such root
   */
  public static void run(Region region, Size group, Builder builder, Predicate<Value> isOwnObject) {
    new AccessMerging(region, group, builder, isOwnObject).mergeIn(region.flow().blocks());
  }

  private void mergeIn(List<Block> blocks) {
    for (Block block : blocks) {
      // Loads move up and stores move down, so each direction is judged on the other's result.
      for (Opcode kind : List.of(Opcode.LOAD, Opcode.STORE)) {
        List<Access> run = new ArrayList<>();
        for (Instruction instruction : block.instructions()) {
          if (instruction.isPlainAccess()) {
            run.add(describe(instruction));
          } else if (Effects.ordersMemory(instruction) || instruction.isTerminator()) {
            mergeWithin(run, kind);
            run.clear();
          }
        }
      }
    }
  }

  private void mergeWithin(List<Access> accesses, Opcode kind) {
    List<List<Access>> groups = new ArrayList<>();
    Set<Access> taken = new HashSet<>();
    for (int i = 0; i < accesses.size(); i++) {
      Access first = accesses.get(i);
      if (first.instruction().opcode() != kind || taken.contains(first) || !isField(first)) {
        continue;
      }
      List<Access> window = accesses.subList(i, Math.min(i + WINDOW, accesses.size()));
      List<Access> fields =
          neighbours(first, window.stream().filter(access -> !taken.contains(access)).toList());
      if (fields.size() > 1 && canMeet(fields, window, kind)) {
        taken.addAll(fields);
        groups.add(fields);
      }
    }
    for (List<Access> fields : groups) {
      Comparator<Access> inProgramOrder = Comparator.comparingInt(accesses::indexOf);
      merge(
          fields,
          kind == Opcode.LOAD
              ? Collections.min(fields, inProgramOrder)
              : Collections.max(fields, inProgramOrder));
    }
  }

  /** Accesses that are contiguous across work-items are as good as they can be already. */
  private boolean isField(Access access) {
    Type type = access.instruction().accessType();
    return (type.isFloating() || (type.isInteger() && type.bits() == access.size() * Byte.SIZE))
        && byAxis.stream().noneMatch(shapes -> shapes.isDense(access.instruction()))
        && byAxis.stream()
            .anyMatch(shapes -> !shapes.of(access.instruction().address()).isUniform());
  }

  /**
   * Returns the unbroken run of fields of one size around the first, in the order of their offsets.
   */
  private List<Access> neighbours(Access first, List<Access> window) {
    Map<Long, Access> byOffset = new HashMap<>();
    for (Access other : window) {
      if (other.item().equals(first.item())
          && other.size() == first.size()
          && isField(other)
          && other.instruction().opcode() == first.instruction().opcode()) {
        byOffset.putIfAbsent(other.offset(), other);
      }
    }
    // A record does not reach into the next work-item's.
    Shape address = byAxis.getFirst().of(first.instruction().address());
    boolean regular = address.hasStride() && Math.abs(address.stride()) > first.size();
    long pitch = regular ? Math.abs(address.stride()) : Integer.MAX_VALUE;
    long start =
        regular ? Math.floorDiv(first.offset(), pitch) * pitch : first.offset() - pitch / 2;
    Deque<Access> fields = new ArrayDeque<>(List.of(first));
    for (long at = first.offset() - first.size();
        at >= start && fields.size() < MAX_FIELDS && byOffset.containsKey(at);
        at -= first.size()) {
      fields.addFirst(byOffset.get(at));
    }
    for (long at = first.offset() + first.size();
        at < start + pitch && fields.size() < MAX_FIELDS && byOffset.containsKey(at);
        at += first.size()) {
      fields.addLast(byOffset.get(at));
    }
    return List.copyOf(fields);
  }

  /** Whether every load can move up to the first, or every store down to the last. */
  private boolean canMeet(List<Access> fields, List<Access> window, Opcode kind) {
    int last = fields.stream().mapToInt(window::indexOf).max().orElseThrow();
    for (Access field : fields) {
      int at = window.indexOf(field);
      for (Access passed :
          kind == Opcode.LOAD ? window.subList(0, at) : window.subList(at + 1, last + 1)) {
        if ((kind == Opcode.STORE || passed.instruction().opcode() == Opcode.STORE)
            && mayOverlap(field, passed)) {
          return false;
        }
      }
    }
    return true;
  }

  private boolean mayOverlap(Access one, Access other) {
    if (one.item().equals(other.item())) {
      return one.offset() < other.offset() + other.size()
          && other.offset() < one.offset() + one.size();
    }
    Value root = one.item().root();
    Value otherRoot = other.item().root();
    return root.equals(otherRoot) || !isOwnObject.test(root) || !isOwnObject.test(otherRoot);
  }

  private void merge(List<Access> fields, Access anchor) {
    List<Instruction> parts = fields.stream().map(Access::instruction).toList();
    Type element = anchor.instruction().accessType();
    Type vector = element.vector(fields.size());
    Value address =
        builder
            .before(anchor.instruction())
            .advance(anchor.instruction().address(), fields.getFirst().offset() - anchor.offset());
    List<SourceLocation> lines =
        parts.stream().map(part -> SourceLines.of(part).getFirst()).toList();
    if (anchor.instruction().opcode() == Opcode.LOAD) {
      Instruction merged = builder.load(vector, address);
      SourceLines.set(merged, lines);
      for (int i = 0; i < parts.size(); i++) {
        parts
            .get(i)
            .replaceUsesWith(
                builder.cast(Opcode.BITCAST, builder.member(merged, i), parts.get(i).type()));
      }
    } else {
      Value data =
          builder.compose(
              vector, i -> builder.cast(Opcode.BITCAST, parts.get(i).operand(0), element));
      SourceLines.set(builder.store(data, address), lines);
    }
    parts.forEach(Instruction::erase);
  }

  /** Two valid indices that differ by a constant do so after extension too, so it is taken out. */
  private Access describe(Instruction instruction) {
    DataLayout layout = builder.module().layout();
    Address address = Address.of(instruction.address(), layout);
    List<Address.Term> terms = new ArrayList<>();
    long offset = address.constant();
    for (Address.Term term : address.terms()) {
      Value index = term.index();
      if (term.direct()
          && term.bits() == Integer.SIZE
          && index instanceof Instruction sum
          && sum.isAddition()
          && isSmall(sum.operand(1))) {
        offset += sum.operand(1).asLong().orElseThrow() * term.scale();
        index = sum.operand(0);
      }
      terms.add(new Address.Term(index, term.scale(), term.unsigned(), true));
    }
    var item = new Item(address.root(), terms);
    return new Access(instruction, item, offset, layout.accessSize(instruction.accessType()));
  }

  private static boolean isSmall(Value value) {
    return Math.abs(value.asLong().orElse(Long.MAX_VALUE)) < Short.MAX_VALUE;
  }
}

package dev.gantry.llvm.transform;

import dev.gantry.domain.SourceLocation;
import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.analysis.Effects;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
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

/**
 * Merges the loads, or the stores, of neighbouring fields of one record into one access of a short
 * vector. Across work-items that becomes a few wide accesses and shuffles, in place of a gather for
 * each field.
 */
public final class AccessMerging {
  private static final int MAX_FIELDS = 8;
  private static final int WINDOW = 48;

  /**
   * The variable part of an address.
   *
   * @param pitch the least distance between two addresses that it can give
   */
  private record Item(Value root, List<Address.Term> terms, long pitch) {}

  private record Access(Instruction instruction, Item item, long offset, long size) {}

  private final Builder builder;
  private final Predicate<Value> isOwnObject;

  /** Takes the test of whether a root pointer's memory overlaps that of no other such root. */
  public AccessMerging(Builder builder, Predicate<Value> isOwnObject) {
    this.builder = builder;
    this.isOwnObject = isOwnObject;
  }

  public void run(IrFunction function) {
    for (Block block : function.blocks()) {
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

  private static boolean isField(Access access) {
    Type type = access.instruction().accessType();
    return (type.isFloating() || (type.isInteger() && type.bits() == access.size() * Byte.SIZE))
        && access.item().pitch() > access.size();
  }

  /**
   * Returns the unbroken run of fields of one size around the first, in the order of their offsets.
   */
  private static List<Access> neighbours(Access first, List<Access> window) {
    Map<Long, Access> byOffset = new HashMap<>();
    for (Access other : window) {
      if (other.item().equals(first.item())
          && other.size() == first.size()
          && isField(other)
          && other.instruction().opcode() == first.instruction().opcode()) {
        byOffset.putIfAbsent(other.offset(), other);
      }
    }
    long pitch = first.item().pitch();
    long start = Math.floorDiv(first.offset(), pitch) * pitch;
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
    long pitch = Long.MAX_VALUE;
    for (Address.Term term : address.terms()) {
      Value index = term.index();
      if (term.direct()
          && term.bits() == Integer.SIZE
          && Math.abs(term.scale()) > 0
          && index instanceof Instruction sum
          && sum.isAddition()
          && isSmall(sum.operand(1))) {
        offset += sum.operand(1).asLong().orElseThrow() * term.scale();
        index = sum.operand(0);
      }
      terms.add(new Address.Term(index, term.scale(), term.unsigned(), true));
      pitch = Math.min(pitch, Math.abs(term.scale() * granularity(index, 4)));
    }
    var item = new Item(address.root(), terms, terms.isEmpty() ? 0 : pitch);
    return new Access(instruction, item, offset, layout.accessSize(instruction.accessType()));
  }

  private static boolean isSmall(Value value) {
    return Math.abs(value.asLong().orElse(Long.MAX_VALUE)) < Short.MAX_VALUE;
  }

  /** Returns a number that an index is likely always a multiple of, apart from a constant. */
  private static long granularity(Value index, int depth) {
    if (depth == 0 || !(index instanceof Instruction computed)) {
      return index.isConstant() ? Integer.MAX_VALUE : 1;
    }
    if (computed.isAddition()) {
      return Math.min(
          granularity(computed.operand(0), depth - 1), granularity(computed.operand(1), depth - 1));
    }
    return Math.abs(
        Address.factorOf(computed)
            .orElse(
                computed.opcode() == Opcode.MUL
                    ? Math.max(
                        granularity(computed.operand(0), depth - 1),
                        granularity(computed.operand(1), depth - 1))
                    : 1));
  }
}

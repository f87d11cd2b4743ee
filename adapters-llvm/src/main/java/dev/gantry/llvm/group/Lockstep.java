package dev.gantry.llvm.group;

import dev.gantry.llvm.analysis.Address;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Block;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Supports the CUDA C that relies on a warp's threads moving in step, and marks the shared memory
 * that they exchange through as {@code volatile}. They meet wherever a read and a write could
 * otherwise pass each other.
 */
final class Lockstep {
  private Lockstep() {}

  /** Returns the functions that make a volatile access, or call one that does. */
  static Set<IrFunction> candidatesIn(IrModule module) {
    List<IrFunction> direct =
        module.functions().stream()
            .filter(
                function ->
                    !BuiltinLibrary.isMarked(function)
                        && function.instructions().stream().anyMatch(Lockstep::isVolatile))
            .toList();
    Set<IrFunction> candidates = new HashSet<>(direct);
    candidates.addAll(IrFunction.usersOf(direct));
    return candidates;
  }

  /** Takes a kernel whose calls are inlined, and what adds a meeting before an instruction. */
  static void addMeetings(IrFunction kernel, DataLayout layout, Consumer<Instruction> meetBefore) {
    for (Block block : kernel.blocks()) {
      Instruction previous = null;
      for (Instruction access : block.instructions()) {
        if (isVolatile(access) && mayBeShared(access.address(), layout, new HashSet<>())) {
          if (previous == null
              || previous.opcode() == Opcode.STORE
              || access.opcode() == Opcode.STORE) {
            meetBefore.accept(access);
          }
          previous = access;
        }
      }
      if (previous != null) {
        meetBefore.accept(previous.next());
      }
    }
  }

  private static boolean isVolatile(Instruction access) {
    return (access.opcode() == Opcode.LOAD || access.opcode() == Opcode.STORE)
        && !access.isPlainAccess()
        && !access.isOrdered();
  }

  private static boolean mayBeShared(Value pointer, DataLayout layout, Set<Value> seen) {
    Value root = Address.of(pointer, layout).root();
    return seen.add(root)
        && switch (root.opcode()) {
          case PHI, SELECT ->
              root.operands().stream()
                  .anyMatch(
                      source -> source.type().isPointer() && mayBeShared(source, layout, seen));
          case LOAD, INT_TO_PTR -> true;
          default -> root.type().addressSpace() == PortableIr.LOCAL_SPACE;
        };
  }
}

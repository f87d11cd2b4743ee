package dev.gantry.llvm.transform;

import dev.gantry.domain.SourceLocation;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import java.util.ArrayList;
import java.util.List;

/**
 * Keeps the source line of each memory access through optimisation. LLVM drops an instruction's
 * location when it hoists it, and other metadata when it rewrites it, so both are used.
 */
public final class SourceLines {
  private static final String ANNOTATION = "gantry.lines";

  private SourceLines() {}

  public static void record(IrFunction function) {
    for (Instruction instruction : function.instructions()) {
      if (instruction.opcode().accessesMemory() || BulkMemory.is(instruction)) {
        set(instruction, List.of(instruction.location()));
      }
    }
  }

  /** Returns the line of an access; of one that was merged from several, the line of each part. */
  public static List<SourceLocation> of(Instruction access) {
    List<SourceLocation> own = recorded(access);
    if (own.getFirst().isKnown() || !access.opcode().accessesMemory()) {
      return own;
    }
    // An access that LLVM created stands for others of the same address, or feeds the code that
    // did.
    return List.of(nearby(List.of(access.address(), access), 4));
  }

  static Instruction copy(Instruction from, Instruction to) {
    set(to, of(from));
    return to;
  }

  public static void set(Instruction access, List<SourceLocation> lines) {
    access.annotate(
        ANNOTATION, lines.stream().map(line -> line.line() + ":" + line.file()).toList());
  }

  private static List<SourceLocation> recorded(Instruction instruction) {
    List<String> texts = instruction.annotation(ANNOTATION);
    return texts.isEmpty()
        ? List.of(instruction.location())
        : texts.stream()
            .map(text -> text.split(":", 2))
            .map(parts -> new SourceLocation(parts[1], Integer.parseInt(parts[0])))
            .toList();
  }

  private static SourceLocation nearby(List<Value> values, int distance) {
    List<Value> related = new ArrayList<>();
    for (Value value : values) {
      if (value instanceof Instruction instruction) {
        SourceLocation line = recorded(instruction).getFirst();
        if (line.isKnown()) {
          return line;
        }
        related.addAll(instruction.users());
        related.addAll(
            instruction.opcode() == Opcode.PHI || instruction.opcode() == Opcode.STORE
                ? instruction.operands()
                : List.of());
      }
    }
    return distance == 0 || related.isEmpty()
        ? SourceLocation.UNKNOWN
        : nearby(related, distance - 1);
  }
}

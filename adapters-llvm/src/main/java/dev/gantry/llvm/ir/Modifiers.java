package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMAtomicOrderingMonotonic;
import static org.bytedeco.llvm.global.LLVM.LLVMGetAsString;
import static org.bytedeco.llvm.global.LLVM.LLVMGetAtomicRMWBinOp;
import static org.bytedeco.llvm.global.LLVM.LLVMGetCmpXchgSuccessOrdering;
import static org.bytedeco.llvm.global.LLVM.LLVMGetFCmpPredicate;
import static org.bytedeco.llvm.global.LLVM.LLVMGetMaskValue;
import static org.bytedeco.llvm.global.LLVM.LLVMGetOrdering;
import static org.bytedeco.llvm.global.LLVM.LLVMSetCmpXchgFailureOrdering;
import static org.bytedeco.llvm.global.LLVM.LLVMSetCmpXchgSuccessOrdering;
import static org.bytedeco.llvm.global.LLVM.LLVMSetOrdering;

import java.util.List;
import org.bytedeco.javacpp.SizeTPointer;

/** The parts of IR that only a translation to another language needs. */
public final class Modifiers {
  /** In the order of {@code LLVMAtomicRMWBinOp}. */
  private static final List<String> ATOMIC_OPERATORS =
      List.of(
          "xchg",
          "add",
          "sub",
          "and",
          "nand",
          "or",
          "xor",
          "max",
          "min",
          "umax",
          "umin",
          "fadd",
          "fsub",
          "fmax",
          "fmin",
          "uinc_wrap",
          "udec_wrap",
          "usub_cond",
          "usub_sat");

  private Modifiers() {}

  /**
   * Returns the outcomes for which a floating-point comparison holds, as a sum of 1 for equal, 2
   * for greater, 4 for less and 8 for unordered.
   */
  public static int floatPredicate(Instruction comparison) {
    return LLVMGetFCmpPredicate(comparison.ref);
  }

  /** Returns the lane that a shuffle picks for one of its own, or a negative number for any. */
  public static int shuffleSource(Instruction shuffle, int lane) {
    return LLVMGetMaskValue(shuffle.ref, lane);
  }

  /** Returns the operation of an atomic update, as IR spells it. */
  public static String atomicOperator(Instruction update) {
    return ATOMIC_OPERATORS.get(LLVMGetAtomicRMWBinOp(update.ref));
  }

  /** Returns the text of a constant array of bytes that ends in a zero. */
  public static String textOf(Value string) {
    try (var length = new SizeTPointer(1)) {
      return Native.text(LLVMGetAsString(string.ref, length), length.get() - 1);
    }
  }

  /** Makes an atomic update or exchange order nothing but itself. */
  public static void relax(Instruction atomic) {
    if (atomic.opcode() == Opcode.COMPARE_EXCHANGE) {
      LLVMSetCmpXchgFailureOrdering(atomic.ref, LLVMAtomicOrderingMonotonic);
      LLVMSetCmpXchgSuccessOrdering(atomic.ref, LLVMAtomicOrderingMonotonic);
    } else {
      LLVMSetOrdering(atomic.ref, LLVMAtomicOrderingMonotonic);
    }
  }

  /** Whether an access also orders other accesses, as one that acquires or releases does. */
  public static boolean synchronises(Instruction access) {
    int ordering =
        access.opcode() == Opcode.COMPARE_EXCHANGE
            ? LLVMGetCmpXchgSuccessOrdering(access.ref)
            : LLVMGetOrdering(access.ref);
    return ordering > LLVMAtomicOrderingMonotonic;
  }
}

package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpAdd;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpAnd;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpFAdd;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpMax;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpMin;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpOr;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpSub;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpUMax;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpUMin;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpXchg;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMWBinOpXor;

import java.util.Arrays;

/** What an atomic update does to the value in memory. */
public enum AtomicOperation {
  EXCHANGE(LLVMAtomicRMWBinOpXchg),
  ADD(LLVMAtomicRMWBinOpAdd),
  SUB(LLVMAtomicRMWBinOpSub),
  AND(LLVMAtomicRMWBinOpAnd),
  OR(LLVMAtomicRMWBinOpOr),
  XOR(LLVMAtomicRMWBinOpXor),
  SMAX(LLVMAtomicRMWBinOpMax),
  SMIN(LLVMAtomicRMWBinOpMin),
  UMAX(LLVMAtomicRMWBinOpUMax),
  UMIN(LLVMAtomicRMWBinOpUMin),
  FADD(LLVMAtomicRMWBinOpFAdd),
  OTHER(-1);

  final int code;

  AtomicOperation(int code) {
    this.code = code;
  }

  static AtomicOperation of(int code) {
    return Arrays.stream(values())
        .filter(operation -> operation.code == code)
        .findFirst()
        .orElse(OTHER);
  }

  /** Whether a series of these may be done in any order, and combined. */
  public boolean commutes() {
    return this != EXCHANGE && this != OTHER;
  }

  /** Returns the operand that changes nothing. */
  public Value identity(Type type) {
    return switch (this) {
      case FADD -> type.constant(-0.0);
      case AND, UMIN -> type.constant(-1);
      case SMAX -> type.constant(-1L << (type.bits() - 1));
      case SMIN -> type.constant(~(-1L << (type.bits() - 1)));
      default -> type.zero();
    };
  }
}

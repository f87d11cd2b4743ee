package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMIntEQ;
import static org.bytedeco.llvm.global.LLVM.LLVMIntNE;
import static org.bytedeco.llvm.global.LLVM.LLVMIntSGE;
import static org.bytedeco.llvm.global.LLVM.LLVMIntSGT;
import static org.bytedeco.llvm.global.LLVM.LLVMIntSLE;
import static org.bytedeco.llvm.global.LLVM.LLVMIntSLT;
import static org.bytedeco.llvm.global.LLVM.LLVMIntUGE;
import static org.bytedeco.llvm.global.LLVM.LLVMIntUGT;
import static org.bytedeco.llvm.global.LLVM.LLVMIntULE;
import static org.bytedeco.llvm.global.LLVM.LLVMIntULT;

import java.util.Arrays;

/** The predicates of an integer comparison. */
public enum Comparison {
  EQUAL(LLVMIntEQ),
  NOT_EQUAL(LLVMIntNE),
  UNSIGNED_GREATER(LLVMIntUGT),
  UNSIGNED_AT_LEAST(LLVMIntUGE),
  UNSIGNED_LESS(LLVMIntULT),
  UNSIGNED_AT_MOST(LLVMIntULE),
  GREATER(LLVMIntSGT),
  AT_LEAST(LLVMIntSGE),
  LESS(LLVMIntSLT),
  AT_MOST(LLVMIntSLE);

  final int code;

  Comparison(int code) {
    this.code = code;
  }

  static Comparison of(int code) {
    return Arrays.stream(values())
        .filter(comparison -> comparison.code == code)
        .findFirst()
        .orElseThrow();
  }

  /** Returns the comparison that holds exactly when this one does not. */
  public Comparison negated() {
    return switch (this) {
      case EQUAL -> NOT_EQUAL;
      case NOT_EQUAL -> EQUAL;
      case UNSIGNED_GREATER -> UNSIGNED_AT_MOST;
      case UNSIGNED_AT_LEAST -> UNSIGNED_LESS;
      case UNSIGNED_LESS -> UNSIGNED_AT_LEAST;
      case UNSIGNED_AT_MOST -> UNSIGNED_GREATER;
      case GREATER -> AT_MOST;
      case AT_LEAST -> LESS;
      case LESS -> AT_LEAST;
      case AT_MOST -> GREATER;
    };
  }

  /** Returns the comparison that gives the same answer with its operands exchanged. */
  public Comparison swapped() {
    return switch (this) {
      case EQUAL, NOT_EQUAL -> this;
      case UNSIGNED_GREATER -> UNSIGNED_LESS;
      case UNSIGNED_AT_LEAST -> UNSIGNED_AT_MOST;
      case UNSIGNED_LESS -> UNSIGNED_GREATER;
      case UNSIGNED_AT_MOST -> UNSIGNED_AT_LEAST;
      case GREATER -> LESS;
      case AT_LEAST -> AT_MOST;
      case LESS -> GREATER;
      case AT_MOST -> AT_LEAST;
    };
  }

  public boolean isSigned() {
    return this == GREATER || this == AT_LEAST || this == LESS || this == AT_MOST;
  }

  /** Whether it holds when the first operand is less than the second. */
  public boolean holdsWhenLess() {
    return this == LESS
        || this == AT_MOST
        || this == UNSIGNED_LESS
        || this == UNSIGNED_AT_MOST
        || this == NOT_EQUAL;
  }
}

package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMAShr;
import static org.bytedeco.llvm.global.LLVM.LLVMAdd;
import static org.bytedeco.llvm.global.LLVM.LLVMAddrSpaceCast;
import static org.bytedeco.llvm.global.LLVM.LLVMAlloca;
import static org.bytedeco.llvm.global.LLVM.LLVMAnd;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicCmpXchg;
import static org.bytedeco.llvm.global.LLVM.LLVMAtomicRMW;
import static org.bytedeco.llvm.global.LLVM.LLVMBitCast;
import static org.bytedeco.llvm.global.LLVM.LLVMBr;
import static org.bytedeco.llvm.global.LLVM.LLVMCall;
import static org.bytedeco.llvm.global.LLVM.LLVMExtractElement;
import static org.bytedeco.llvm.global.LLVM.LLVMExtractValue;
import static org.bytedeco.llvm.global.LLVM.LLVMFAdd;
import static org.bytedeco.llvm.global.LLVM.LLVMFCmp;
import static org.bytedeco.llvm.global.LLVM.LLVMFDiv;
import static org.bytedeco.llvm.global.LLVM.LLVMFMul;
import static org.bytedeco.llvm.global.LLVM.LLVMFNeg;
import static org.bytedeco.llvm.global.LLVM.LLVMFPExt;
import static org.bytedeco.llvm.global.LLVM.LLVMFPToSI;
import static org.bytedeco.llvm.global.LLVM.LLVMFPToUI;
import static org.bytedeco.llvm.global.LLVM.LLVMFPTrunc;
import static org.bytedeco.llvm.global.LLVM.LLVMFRem;
import static org.bytedeco.llvm.global.LLVM.LLVMFSub;
import static org.bytedeco.llvm.global.LLVM.LLVMFence;
import static org.bytedeco.llvm.global.LLVM.LLVMFreeze;
import static org.bytedeco.llvm.global.LLVM.LLVMGetElementPtr;
import static org.bytedeco.llvm.global.LLVM.LLVMICmp;
import static org.bytedeco.llvm.global.LLVM.LLVMInsertElement;
import static org.bytedeco.llvm.global.LLVM.LLVMInsertValue;
import static org.bytedeco.llvm.global.LLVM.LLVMIntToPtr;
import static org.bytedeco.llvm.global.LLVM.LLVMLShr;
import static org.bytedeco.llvm.global.LLVM.LLVMLoad;
import static org.bytedeco.llvm.global.LLVM.LLVMMul;
import static org.bytedeco.llvm.global.LLVM.LLVMOr;
import static org.bytedeco.llvm.global.LLVM.LLVMPHI;
import static org.bytedeco.llvm.global.LLVM.LLVMPtrToInt;
import static org.bytedeco.llvm.global.LLVM.LLVMRet;
import static org.bytedeco.llvm.global.LLVM.LLVMSDiv;
import static org.bytedeco.llvm.global.LLVM.LLVMSExt;
import static org.bytedeco.llvm.global.LLVM.LLVMSIToFP;
import static org.bytedeco.llvm.global.LLVM.LLVMSRem;
import static org.bytedeco.llvm.global.LLVM.LLVMSelect;
import static org.bytedeco.llvm.global.LLVM.LLVMShl;
import static org.bytedeco.llvm.global.LLVM.LLVMShuffleVector;
import static org.bytedeco.llvm.global.LLVM.LLVMStore;
import static org.bytedeco.llvm.global.LLVM.LLVMSub;
import static org.bytedeco.llvm.global.LLVM.LLVMSwitch;
import static org.bytedeco.llvm.global.LLVM.LLVMTrunc;
import static org.bytedeco.llvm.global.LLVM.LLVMUDiv;
import static org.bytedeco.llvm.global.LLVM.LLVMUIToFP;
import static org.bytedeco.llvm.global.LLVM.LLVMURem;
import static org.bytedeco.llvm.global.LLVM.LLVMUnreachable;
import static org.bytedeco.llvm.global.LLVM.LLVMXor;
import static org.bytedeco.llvm.global.LLVM.LLVMZExt;

import java.util.Arrays;
import java.util.EnumSet;
import java.util.Set;

/** The kinds of instruction that Gantry tells apart. */
public enum Opcode {
  RETURN(LLVMRet),
  BRANCH(LLVMBr),
  SWITCH(LLVMSwitch),
  UNREACHABLE(LLVMUnreachable),
  FNEG(LLVMFNeg),
  ADD(LLVMAdd),
  FADD(LLVMFAdd),
  SUB(LLVMSub),
  FSUB(LLVMFSub),
  MUL(LLVMMul),
  FMUL(LLVMFMul),
  UDIV(LLVMUDiv),
  SDIV(LLVMSDiv),
  FDIV(LLVMFDiv),
  UREM(LLVMURem),
  SREM(LLVMSRem),
  FREM(LLVMFRem),
  SHL(LLVMShl),
  LSHR(LLVMLShr),
  ASHR(LLVMAShr),
  AND(LLVMAnd),
  OR(LLVMOr),
  XOR(LLVMXor),
  ALLOCA(LLVMAlloca),
  LOAD(LLVMLoad),
  STORE(LLVMStore),
  ELEMENT_POINTER(LLVMGetElementPtr),
  TRUNC(LLVMTrunc),
  ZEXT(LLVMZExt),
  SEXT(LLVMSExt),
  FP_TO_UI(LLVMFPToUI),
  FP_TO_SI(LLVMFPToSI),
  UI_TO_FP(LLVMUIToFP),
  SI_TO_FP(LLVMSIToFP),
  FP_TRUNC(LLVMFPTrunc),
  FP_EXT(LLVMFPExt),
  PTR_TO_INT(LLVMPtrToInt),
  INT_TO_PTR(LLVMIntToPtr),
  BITCAST(LLVMBitCast),
  ADDRESS_SPACE_CAST(LLVMAddrSpaceCast),
  ICMP(LLVMICmp),
  FCMP(LLVMFCmp),
  PHI(LLVMPHI),
  CALL(LLVMCall),
  SELECT(LLVMSelect),
  EXTRACT_ELEMENT(LLVMExtractElement),
  INSERT_ELEMENT(LLVMInsertElement),
  SHUFFLE(LLVMShuffleVector),
  EXTRACT_VALUE(LLVMExtractValue),
  INSERT_VALUE(LLVMInsertValue),
  FREEZE(LLVMFreeze),
  FENCE(LLVMFence),
  COMPARE_EXCHANGE(LLVMAtomicCmpXchg),
  ATOMIC_UPDATE(LLVMAtomicRMW),
  /** An instruction that kernels have no use for, such as one for exceptions. */
  OTHER(0),
  /** Not an instruction. */
  NONE(0);

  private static final Opcode[] BY_CODE = new Opcode[128];
  private static final Set<Opcode> BINARY = EnumSet.range(ADD, XOR);
  private static final Set<Opcode> CASTS = EnumSet.range(TRUNC, ADDRESS_SPACE_CAST);

  static {
    Arrays.fill(BY_CODE, OTHER);
    for (Opcode opcode : values()) {
      BY_CODE[opcode.code] = opcode;
    }
  }

  final int code;

  Opcode(int code) {
    this.code = code;
  }

  static Opcode of(int code) {
    return BY_CODE[code];
  }

  public boolean isBinary() {
    return BINARY.contains(this);
  }

  public boolean isCast() {
    return CASTS.contains(this);
  }

  public boolean isExtension() {
    return this == SEXT || this == ZEXT;
  }

  public boolean isIntegerDivision() {
    return this == UDIV || this == SDIV || this == UREM || this == SREM;
  }

  public boolean isAtomic() {
    return this == COMPARE_EXCHANGE || this == ATOMIC_UPDATE;
  }

  public boolean accessesMemory() {
    return this == LOAD || this == STORE || isAtomic();
  }
}

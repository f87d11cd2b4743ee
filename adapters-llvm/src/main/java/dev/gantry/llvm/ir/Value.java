package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMConstIntGetSExtValue;
import static org.bytedeco.llvm.global.LLVM.LLVMConstantExprValueKind;
import static org.bytedeco.llvm.global.LLVM.LLVMConstantIntValueKind;
import static org.bytedeco.llvm.global.LLVM.LLVMFunctionValueKind;
import static org.bytedeco.llvm.global.LLVM.LLVMGetAlignment;
import static org.bytedeco.llvm.global.LLVM.LLVMGetConstOpcode;
import static org.bytedeco.llvm.global.LLVM.LLVMGetDebugLocFilename;
import static org.bytedeco.llvm.global.LLVM.LLVMGetDebugLocLine;
import static org.bytedeco.llvm.global.LLVM.LLVMGetFirstUse;
import static org.bytedeco.llvm.global.LLVM.LLVMGetGEPSourceElementType;
import static org.bytedeco.llvm.global.LLVM.LLVMGetMDKindIDInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMGetMDNodeNumOperands;
import static org.bytedeco.llvm.global.LLVM.LLVMGetMDString;
import static org.bytedeco.llvm.global.LLVM.LLVMGetNumOperands;
import static org.bytedeco.llvm.global.LLVM.LLVMGetOperand;
import static org.bytedeco.llvm.global.LLVM.LLVMGetTypeContext;
import static org.bytedeco.llvm.global.LLVM.LLVMGetUser;
import static org.bytedeco.llvm.global.LLVM.LLVMGetValueKind;
import static org.bytedeco.llvm.global.LLVM.LLVMGetValueName2;
import static org.bytedeco.llvm.global.LLVM.LLVMGlobalVariableValueKind;
import static org.bytedeco.llvm.global.LLVM.LLVMInstructionValueKind;
import static org.bytedeco.llvm.global.LLVM.LLVMIsConstant;
import static org.bytedeco.llvm.global.LLVM.LLVMIsNull;
import static org.bytedeco.llvm.global.LLVM.LLVMIsUndef;
import static org.bytedeco.llvm.global.LLVM.LLVMMDNodeInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMMDStringInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMPrintValueToString;
import static org.bytedeco.llvm.global.LLVM.LLVMReplaceAllUsesWith;
import static org.bytedeco.llvm.global.LLVM.LLVMSetValueName2;
import static org.bytedeco.llvm.global.LLVM.LLVMTypeOf;

import dev.gantry.domain.SourceLocation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.OptionalLong;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMValueRef;
import org.bytedeco.llvm.global.LLVM;

/** Anything that can be an operand. Constants and arguments are plain values. */
public sealed class Value extends Handle<LLVMValueRef> permits Instruction, Symbol {
  Value(LLVMValueRef ref) {
    super(ref);
  }

  static Value of(LLVMValueRef ref) {
    return switch (LLVMGetValueKind(ref)) {
      case LLVMInstructionValueKind -> new Instruction(ref);
      case LLVMFunctionValueKind -> new IrFunction(ref);
      case LLVMGlobalVariableValueKind -> new GlobalVariable(ref);
      default -> new Value(ref);
    };
  }

  public Type type() {
    return new Type(LLVMTypeOf(ref));
  }

  public String name() {
    try (var length = new SizeTPointer(1)) {
      return Native.text(LLVMGetValueName2(ref, length), length.get());
    }
  }

  public void rename(String name) {
    LLVMSetValueName2(ref, name, Native.length(name));
  }

  public boolean isConstant() {
    return LLVMIsConstant(ref) != 0;
  }

  public boolean isNull() {
    return LLVMIsNull(ref) != 0;
  }

  /** Whether this is undef or poison. */
  public boolean isUndefined() {
    return LLVMIsUndef(ref) != 0;
  }

  public boolean isConstantExpression() {
    return LLVMGetValueKind(ref) == LLVMConstantExprValueKind;
  }

  /** Returns the sign-extended value, if this is an integer constant of at most 64 bits. */
  public OptionalLong asLong() {
    return LLVMGetValueKind(ref) == LLVMConstantIntValueKind && type().bits() <= Long.SIZE
        ? OptionalLong.of(LLVMConstIntGetSExtValue(ref))
        : OptionalLong.empty();
  }

  /** Returns what an instruction or a constant expression does; other values have {@code NONE}. */
  public Opcode opcode() {
    return isConstantExpression() ? Opcode.of(LLVMGetConstOpcode(ref)) : Opcode.NONE;
  }

  public Value operand(int index) {
    return of(LLVMGetOperand(ref, index));
  }

  /** Returns the operands of an instruction or a constant. */
  public List<Value> operands() {
    return Native.indexed(LLVMGetNumOperands(ref), this::operand);
  }

  /** Returns the type that an address computation indexes into. */
  public Type indexedType() {
    return new Type(LLVMGetGEPSourceElementType(ref));
  }

  /** Returns the instructions and constants that use this value, each once. */
  public List<Value> users() {
    return List.copyOf(
        new LinkedHashSet<>(
            Native.walk(LLVMGetFirstUse(ref), LLVM::LLVMGetNextUse, use -> of(LLVMGetUser(use)))));
  }

  public boolean isUsed() {
    return LLVMGetFirstUse(ref) != null;
  }

  public void replaceUsesWith(Value replacement) {
    LLVMReplaceAllUsesWith(ref, replacement.ref);
  }

  /** Returns the alignment of a variable or a memory access, in bytes. */
  public int alignment() {
    return LLVMGetAlignment(ref);
  }

  @Override
  public String toString() {
    return Native.take(LLVMPrintValueToString(ref)).strip();
  }

  LLVMContextRef contextRef() {
    return LLVMGetTypeContext(LLVMTypeOf(ref));
  }

  int metadataKind(String name) {
    return LLVMGetMDKindIDInContext(contextRef(), name, name.length());
  }

  /** Returns the file and line of an instruction or a symbol. */
  public SourceLocation location() {
    int line = LLVMGetDebugLocLine(ref);
    if (line <= 0) {
      return SourceLocation.UNKNOWN;
    }
    int[] length = new int[1];
    return new SourceLocation(Native.text(LLVMGetDebugLocFilename(ref, length), length[0]), line);
  }

  /** Reads a metadata node whose operands are strings and integers. */
  static List<String> metadataTexts(LLVMValueRef node) {
    return Native.indexed(
        LLVMGetMDNodeNumOperands(node),
        index -> {
          LLVMValueRef operand = LLVMGetOperand(node, index);
          if (operand == null) {
            return "";
          }
          OptionalLong number = of(operand).asLong();
          int[] length = new int[1];
          return number.isPresent()
              ? String.valueOf(number.getAsLong())
              : Native.text(LLVMGetMDString(operand, length), length[0]);
        });
  }

  Value node(List<Value> operands) {
    return new Value(
        Native.withArray(
            operands, array -> LLVMMDNodeInContext(contextRef(), array, operands.size())));
  }

  Value metadataString(String text) {
    return new Value(LLVMMDStringInContext(contextRef(), text, Native.length(text)));
  }
}

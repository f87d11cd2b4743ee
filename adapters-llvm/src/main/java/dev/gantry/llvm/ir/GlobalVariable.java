package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMDeleteGlobal;
import static org.bytedeco.llvm.global.LLVM.LLVMIsExternallyInitialized;
import static org.bytedeco.llvm.global.LLVM.LLVMIsGlobalConstant;
import static org.bytedeco.llvm.global.LLVM.LLVMSetAlignment;
import static org.bytedeco.llvm.global.LLVM.LLVMSetGlobalConstant;

import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** A variable or a constant at program scope. As a value, it is its address. */
public final class GlobalVariable extends Symbol {
  GlobalVariable(LLVMValueRef ref) {
    super(ref);
  }

  public boolean isReadOnly() {
    return LLVMIsGlobalConstant(ref) != 0;
  }

  /** Whether the program can write it, or the host, as it can CUDA C's {@code __constant__}. */
  public boolean mayChange() {
    return !isReadOnly() || LLVMIsExternallyInitialized(ref) != 0;
  }

  /** Takes a variable that is not a declaration. */
  public Value initializer() {
    return operand(0);
  }

  public void setAlignment(int bytes) {
    LLVMSetAlignment(ref, bytes);
  }

  public void makeReadOnly() {
    LLVMSetGlobalConstant(ref, 1);
  }

  @Override
  public void erase() {
    LLVMDeleteGlobal(ref);
  }
}

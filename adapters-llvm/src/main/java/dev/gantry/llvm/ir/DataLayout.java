package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMABISizeOfType;
import static org.bytedeco.llvm.global.LLVM.LLVMOffsetOfElement;
import static org.bytedeco.llvm.global.LLVM.LLVMStoreSizeOfType;

import org.bytedeco.llvm.LLVM.LLVMTargetDataRef;

/** The sizes and offsets of types in a module. */
public final class DataLayout extends Handle<LLVMTargetDataRef> {
  DataLayout(LLVMTargetDataRef ref) {
    super(ref);
  }

  /** Returns the distance between neighbours in an array. */
  public long size(Type type) {
    return LLVMABISizeOfType(ref, type.ref);
  }

  /** Returns how many bytes a load or a store touches. */
  public long accessSize(Type type) {
    return LLVMStoreSizeOfType(ref, type.ref);
  }

  public long offset(Type struct, int member) {
    return LLVMOffsetOfElement(ref, struct.ref, member);
  }
}

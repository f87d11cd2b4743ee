package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMABISizeOfType;
import static org.bytedeco.llvm.global.LLVM.LLVMByteOrder;
import static org.bytedeco.llvm.global.LLVM.LLVMOffsetOfElement;
import static org.bytedeco.llvm.global.LLVM.LLVMStoreSizeOfType;

import java.util.List;
import java.util.stream.Stream;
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

  /** Returns where a member of a struct, an array or a vector starts. */
  public long offset(Type whole, int member) {
    return whole.isStruct()
        ? LLVMOffsetOfElement(ref, whole.ref, member)
        : member * size(whole.member(0));
  }

  /** Whether two layouts have the same byte order, and put the basic types at the same offsets. */
  public boolean agreesWith(DataLayout other, Context context) {
    return LLVMByteOrder(ref) == LLVMByteOrder(other.ref)
        && Stream.of(
                context.pointer(),
                context.integer(16),
                context.integer(32),
                context.integer(64),
                context.doubleType())
            .map(type -> Type.struct(context, List.of(context.integer(8), type)))
            .allMatch(pair -> size(pair) == other.size(pair));
  }
}

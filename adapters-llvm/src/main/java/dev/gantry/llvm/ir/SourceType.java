package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMDITypeGetSizeInBits;
import static org.bytedeco.llvm.global.LLVM.LLVMGetDINodeTag;
import static org.bytedeco.llvm.global.LLVM.LLVMGetMDNodeNumOperands;
import static org.bytedeco.llvm.global.LLVM.LLVMGetMDString;
import static org.bytedeco.llvm.global.LLVM.LLVMGetOperand;
import static org.bytedeco.llvm.global.LLVM.LLVMGetSubprogram;
import static org.bytedeco.llvm.global.LLVM.LLVMMetadataAsValue;
import static org.bytedeco.llvm.global.LLVM.LLVMValueAsMetadata;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** A type as a module's debug information describes it, which tells more than its IR does. */
public final class SourceType extends Handle<LLVMValueRef> {
  private static final int POINTER = 0x0f;
  private static final int ARRAY = 0x01;
  private static final int REFERENCE = 0x10;
  private static final int NAMESPACE = 0x39;
  private static final int BASIC = 0x24;
  private static final int CONSTANT = 0x26;

  /** Enumerations, typedefs, and the const, volatile, restrict and atomic qualifiers. */
  private static final Set<Integer> TRANSPARENT = Set.of(0x04, 0x16, CONSTANT, 0x35, 0x37, 0x47);

  private static final int SCOPE_OPERAND = 1;
  private static final int NAME_OPERAND = 2;
  private static final int BASE_OPERAND = 3;
  private static final int SUBPROGRAM_TYPE_OPERAND = 4;

  private SourceType(LLVMValueRef ref) {
    super(ref);
  }

  /**
   * Returns a function's result and parameter types, with nothing for void; or no list if it has
   * none.
   */
  public static List<Optional<SourceType>> signatureOf(IrFunction function) {
    return Optional.ofNullable(LLVMGetSubprogram(function.ref))
        .map(subprogram -> LLVMMetadataAsValue(function.contextRef(), subprogram))
        .flatMap(subprogram -> operand(subprogram, SUBPROGRAM_TYPE_OPERAND))
        .flatMap(type -> operand(type, BASE_OPERAND))
        .map(
            list ->
                Native.indexed(
                    LLVMGetMDNodeNumOperands(list),
                    index -> operand(list, index).map(SourceType::new)))
        .orElse(List.of());
  }

  /** Returns a function's name in the source, with its namespaces and template arguments. */
  public static String nameOf(IrFunction function) {
    return Optional.ofNullable(LLVMGetSubprogram(function.ref))
        .map(
            subprogram ->
                new SourceType(LLVMMetadataAsValue(function.contextRef(), subprogram)).name())
        .orElse(function.name());
  }

  /** Returns the name with its namespaces, of which an anonymous one adds nothing. */
  public String name() {
    String scope =
        operand(ref, SCOPE_OPERAND)
            .map(SourceType::new)
            .filter(outer -> outer.tag() == NAMESPACE)
            .map(SourceType::name)
            .orElse("");
    int[] length = new int[1];
    String own =
        operand(ref, NAME_OPERAND)
            .map(text -> Native.text(LLVMGetMDString(text, length), length[0]))
            .orElse("");
    return scope.isEmpty() || own.isEmpty() ? scope + own : scope + "::" + own;
  }

  public boolean isReference() {
    return tag() == REFERENCE;
  }

  public boolean isArray() {
    return tag() == ARRAY;
  }

  /** Looks through typedefs and qualifiers. A qualified void gives nothing. */
  public Optional<SourceType> resolved() {
    return TRANSPARENT.contains(tag()) ? base().flatMap(SourceType::resolved) : Optional.of(this);
  }

  public boolean isPointer() {
    return tag() == POINTER;
  }

  public boolean isConstant() {
    return tag() == CONSTANT
        || (TRANSPARENT.contains(tag()) && base().filter(SourceType::isConstant).isPresent());
  }

  /** Returns what a pointer points to. */
  public Optional<SourceType> base() {
    return operand(ref, BASE_OPERAND).map(SourceType::new);
  }

  /** Returns the name of a number type, such as {@code unsigned int}, or else nothing. */
  public String basicName() {
    return tag() == BASIC ? name() : "";
  }

  public int byteSize() {
    return (int) (LLVMDITypeGetSizeInBits(LLVMValueAsMetadata(ref)) / Byte.SIZE);
  }

  private int tag() {
    return LLVMGetDINodeTag(LLVMValueAsMetadata(ref));
  }

  private static Optional<LLVMValueRef> operand(LLVMValueRef node, int index) {
    return index < LLVMGetMDNodeNumOperands(node)
        ? Optional.ofNullable(LLVMGetOperand(node, index))
        : Optional.empty();
  }
}

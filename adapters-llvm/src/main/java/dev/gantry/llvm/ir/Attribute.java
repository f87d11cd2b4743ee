package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMCreateEnumAttribute;
import static org.bytedeco.llvm.global.LLVM.LLVMGetEnumAttributeKindForName;

import java.util.Set;
import org.bytedeco.llvm.LLVM.LLVMAttributeRef;
import org.bytedeco.llvm.LLVM.LLVMContextRef;

/** The attributes of functions and parameters that Gantry reads or sets. */
public enum Attribute {
  ALIGNMENT("align", 1),
  ALWAYS_INLINE("alwaysinline", 0),
  BY_VALUE("byval", 0),
  CONVERGENT("convergent", 0),
  MUST_PROGRESS("mustprogress", 0),
  NO_ALIAS("noalias", 0),
  NO_DUPLICATE("noduplicate", 0),
  NO_INLINE("noinline", 0),
  NO_MERGE("nomerge", 0),
  NO_UNWIND("nounwind", 0),
  NULL_IS_VALID("null_pointer_is_valid", 0),
  OPTIMIZE_NONE("optnone", 0),
  READ_ONLY("readonly", 0),
  SIGN_EXTENDED("signext", 0),
  SPECULATABLE("speculatable", 0),
  STRUCT_RESULT("sret", 0),
  ZERO_EXTENDED("zeroext", 0),
  WILL_RETURN("willreturn", 0),
  NO_MEMORY("memory", 0),
  /** Has an effect, but not on any memory that the program can see. */
  HIDDEN_MEMORY("memory", 0b1100);

  static final Set<Attribute> OF_CALLING_CONVENTION =
      Set.of(BY_VALUE, ALIGNMENT, STRUCT_RESULT, SIGN_EXTENDED, ZERO_EXTENDED);

  private final String spelling;
  private final long value;

  Attribute(String spelling, long value) {
    this.spelling = spelling;
    this.value = value;
  }

  int kind() {
    return LLVMGetEnumAttributeKindForName(spelling, spelling.length());
  }

  LLVMAttributeRef create(LLVMContextRef context) {
    return LLVMCreateEnumAttribute(context, kind(), value);
  }
}

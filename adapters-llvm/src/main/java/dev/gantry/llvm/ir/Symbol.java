package dev.gantry.llvm.ir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.LLVMAvailableExternallyLinkage;
import static org.bytedeco.llvm.global.LLVM.LLVMCommonLinkage;
import static org.bytedeco.llvm.global.LLVM.LLVMDLLExportStorageClass;
import static org.bytedeco.llvm.global.LLVM.LLVMDefaultStorageClass;
import static org.bytedeco.llvm.global.LLVM.LLVMDefaultVisibility;
import static org.bytedeco.llvm.global.LLVM.LLVMDisposeValueMetadataEntries;
import static org.bytedeco.llvm.global.LLVM.LLVMExternalLinkage;
import static org.bytedeco.llvm.global.LLVM.LLVMGetGlobalParent;
import static org.bytedeco.llvm.global.LLVM.LLVMGetLinkage;
import static org.bytedeco.llvm.global.LLVM.LLVMGetSection;
import static org.bytedeco.llvm.global.LLVM.LLVMGetTarget;
import static org.bytedeco.llvm.global.LLVM.LLVMGetVisibility;
import static org.bytedeco.llvm.global.LLVM.LLVMGlobalCopyAllMetadata;
import static org.bytedeco.llvm.global.LLVM.LLVMGlobalGetValueType;
import static org.bytedeco.llvm.global.LLVM.LLVMGlobalSetMetadata;
import static org.bytedeco.llvm.global.LLVM.LLVMHiddenVisibility;
import static org.bytedeco.llvm.global.LLVM.LLVMInternalLinkage;
import static org.bytedeco.llvm.global.LLVM.LLVMIsDeclaration;
import static org.bytedeco.llvm.global.LLVM.LLVMLinkOnceODRLinkage;
import static org.bytedeco.llvm.global.LLVM.LLVMMetadataAsValue;
import static org.bytedeco.llvm.global.LLVM.LLVMPrivateLinkage;
import static org.bytedeco.llvm.global.LLVM.LLVMSetComdat;
import static org.bytedeco.llvm.global.LLVM.LLVMSetDLLStorageClass;
import static org.bytedeco.llvm.global.LLVM.LLVMSetLinkage;
import static org.bytedeco.llvm.global.LLVM.LLVMSetSection;
import static org.bytedeco.llvm.global.LLVM.LLVMSetVisibility;
import static org.bytedeco.llvm.global.LLVM.LLVMValueAsMetadata;
import static org.bytedeco.llvm.global.LLVM.LLVMValueMetadataEntriesGetKind;
import static org.bytedeco.llvm.global.LLVM.LLVMValueMetadataEntriesGetMetadata;
import static org.bytedeco.llvm.global.LLVM.LLVMWeakAnyLinkage;
import static org.bytedeco.llvm.global.LLVM.LLVMWeakODRLinkage;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.LLVM.LLVMMetadataRef;
import org.bytedeco.llvm.LLVM.LLVMValueMetadataEntry;
import org.bytedeco.llvm.LLVM.LLVMValueRef;

/** A function or a global variable. */
public abstract sealed class Symbol extends Value permits IrFunction, GlobalVariable {
  /** Who can see a symbol, and what the linker does when two share a name. */
  public enum Linkage {
    /** Visible to all, and may be defined only once. */
    EXTERNAL,
    /** Visible to all, gives way to another definition, and is dropped if unused. */
    MERGEABLE,
    /** Visible in its own module only. */
    INTERNAL
  }

  Symbol(LLVMValueRef ref) {
    super(ref);
  }

  public boolean isDeclaration() {
    return LLVMIsDeclaration(ref) != 0;
  }

  /** Returns the type of the function, or of the variable's content. */
  public Type valueType() {
    return new Type(LLVMGlobalGetValueType(ref));
  }

  public Linkage linkage() {
    return switch (LLVMGetLinkage(ref)) {
      case LLVMExternalLinkage -> Linkage.EXTERNAL;
      case LLVMInternalLinkage, LLVMPrivateLinkage -> Linkage.INTERNAL;
      default -> Linkage.MERGEABLE;
    };
  }

  /** Whether this is the body of a C {@code inline} function, which no linker may rely on. */
  public boolean isInlineOnly() {
    return LLVMGetLinkage(ref) == LLVMAvailableExternallyLinkage;
  }

  public void setLinkage(Linkage linkage) {
    LLVMSetVisibility(ref, LLVMDefaultVisibility);
    LLVMSetDLLStorageClass(ref, LLVMDefaultStorageClass);
    LLVMSetComdat(ref, null);
    LLVMSetLinkage(
        ref,
        switch (linkage) {
          case EXTERNAL -> LLVMExternalLinkage;
          case MERGEABLE -> LLVMLinkOnceODRLinkage;
          case INTERNAL -> LLVMInternalLinkage;
        });
  }

  /** Makes this definition give way to an external one, and win over a mergeable one. */
  public void makeWeak() {
    setLinkage(Linkage.EXTERNAL);
    LLVMSetLinkage(ref, LLVMWeakAnyLinkage);
  }

  public String section() {
    BytePointer section = LLVMGetSection(ref);
    return section == null ? "" : section.getString(UTF_8);
  }

  public void setSection(String name) {
    LLVMSetSection(ref, name);
  }

  /** Whether code outside the finished binary can use it. */
  public boolean isExported() {
    int linkage = LLVMGetLinkage(ref);
    return (linkage == LLVMExternalLinkage
            || linkage == LLVMWeakAnyLinkage
            || linkage == LLVMWeakODRLinkage
            || linkage == LLVMCommonLinkage)
        && LLVMGetVisibility(ref) != LLVMHiddenVisibility;
  }

  /** Keeps the symbol within the binary that its object is linked into. */
  public void hide() {
    LLVMSetVisibility(ref, LLVMHiddenVisibility);
  }

  /** Makes the symbol visible outside a shared library, on Windows too. */
  public void export() {
    setLinkage(Linkage.EXTERNAL);
    if (LLVMGetTarget(LLVMGetGlobalParent(ref)).getString().contains("windows")) {
      LLVMSetDLLStorageClass(ref, LLVMDLLExportStorageClass);
    }
  }

  /** Returns the strings and integers of a metadata attachment, or nothing if there is none. */
  public List<String> metadata(String name) {
    LLVMMetadataRef node = attachments().get(metadataKind(name));
    return node == null ? List.of() : metadataTexts(LLVMMetadataAsValue(contextRef(), node));
  }

  public void setMetadata(String name, List<String> texts) {
    List<Value> strings = texts.stream().map(this::metadataString).toList();
    LLVMGlobalSetMetadata(ref, metadataKind(name), LLVMValueAsMetadata(node(strings).ref));
  }

  /** Takes over the metadata of a symbol that has no debug information, or is to be erased. */
  public void copyMetadataFrom(Symbol other) {
    other.attachments().forEach((kind, node) -> LLVMGlobalSetMetadata(ref, kind, node));
  }

  private Map<Integer, LLVMMetadataRef> attachments() {
    try (var count = new SizeTPointer(1)) {
      LLVMValueMetadataEntry entries = LLVMGlobalCopyAllMetadata(ref, count);
      Map<Integer, LLVMMetadataRef> nodes = new TreeMap<>();
      for (int i = 0; i < count.get(); i++) {
        nodes.put(
            LLVMValueMetadataEntriesGetKind(entries, i),
            LLVMValueMetadataEntriesGetMetadata(entries, i));
      }
      LLVMDisposeValueMetadataEntries(entries);
      return nodes;
    }
  }

  /** Removes a symbol that nothing uses. */
  public abstract void erase();
}

package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMGetDefaultTargetTriple;
import static org.bytedeco.llvm.global.LLVM.LLVMGetHostCPUFeatures;
import static org.bytedeco.llvm.global.LLVM.LLVMGetHostCPUName;
import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllAsmParsers;
import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllAsmPrinters;
import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllTargetInfos;
import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllTargetMCs;
import static org.bytedeco.llvm.global.LLVM.LLVMInitializeAllTargets;
import static org.bytedeco.llvm.global.LLVM.LLVMIntrinsicGetName;
import static org.bytedeco.llvm.global.LLVM.LLVMLookupIntrinsicID;

import java.nio.file.Path;
import java.util.List;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.SizeTPointer;
import org.bytedeco.llvm.global.LLVM;

/** Loads the LLVM library into this process, and answers questions about it and the host. */
public final class Llvm {
  private static volatile boolean spent;

  private Llvm() {}

  /**
   * Loads the unpacked libraries in order. JavaCPP's own loader is bypassed: it is slower, and
   * would unpack a second copy.
   */
  public static synchronized void load(List<Path> libraries) {
    System.setProperty("org.bytedeco.javacpp.loadLibraries", "false");
    System.setProperty("org.bytedeco.javacpp.noPointerGC", "true");
    System.setProperty("org.bytedeco.javacpp.maxBytes", "0");
    System.setProperty("org.bytedeco.javacpp.maxPhysicalBytes", "0");
    libraries.forEach(library -> System.load(library.toString()));
    LLVMInitializeAllTargetInfos();
    LLVMInitializeAllTargets();
    LLVMInitializeAllTargetMCs();
    LLVMInitializeAllAsmPrinters();
    LLVMInitializeAllAsmParsers();
  }

  /** Whether LLVM holds state in this process that would corrupt a later compile. */
  public static boolean isSpent() {
    return spent;
  }

  static void markSpent() {
    spent = true;
  }

  /** Returns a class from each jar of the binding, without initialising any. */
  public static List<Class<?>> bindingClasses() {
    return List.of(LLVM.class, Pointer.class);
  }

  public static String hostTriple() {
    return Native.take(LLVMGetDefaultTargetTriple());
  }

  public static String hostCpu() {
    return Native.take(LLVMGetHostCPUName());
  }

  public static String hostFeatures() {
    return Native.take(LLVMGetHostCPUFeatures());
  }

  /**
   * Lists the intrinsics. The C API has no count of them, but numbers them in the order of their
   * names.
   */
  public static List<String> intrinsicNames() {
    String last = "llvm.xcore.zext";
    try (var length = new SizeTPointer(1)) {
      return Native.indexed(
          LLVMLookupIntrinsicID(last, last.length()),
          index -> Native.text(LLVMIntrinsicGetName(index + 1, length), length.get()));
    }
  }
}

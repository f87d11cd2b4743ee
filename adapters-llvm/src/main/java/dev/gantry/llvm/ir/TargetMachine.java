package dev.gantry.llvm.ir;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.bytedeco.llvm.global.LLVM.LLVMAssemblyFile;
import static org.bytedeco.llvm.global.LLVM.LLVMCodeModelDefault;
import static org.bytedeco.llvm.global.LLVM.LLVMCopyStringRepOfTargetData;
import static org.bytedeco.llvm.global.LLVM.LLVMCreatePassBuilderOptions;
import static org.bytedeco.llvm.global.LLVM.LLVMCreateTargetDataLayout;
import static org.bytedeco.llvm.global.LLVM.LLVMCreateTargetMachine;
import static org.bytedeco.llvm.global.LLVM.LLVMDisposeErrorMessage;
import static org.bytedeco.llvm.global.LLVM.LLVMDisposePassBuilderOptions;
import static org.bytedeco.llvm.global.LLVM.LLVMDisposeTargetData;
import static org.bytedeco.llvm.global.LLVM.LLVMDisposeTargetMachine;
import static org.bytedeco.llvm.global.LLVM.LLVMGetErrorMessage;
import static org.bytedeco.llvm.global.LLVM.LLVMGetTargetFromTriple;
import static org.bytedeco.llvm.global.LLVM.LLVMObjectFile;
import static org.bytedeco.llvm.global.LLVM.LLVMPassBuilderOptionsSetSLPVectorization;
import static org.bytedeco.llvm.global.LLVM.LLVMRelocPIC;
import static org.bytedeco.llvm.global.LLVM.LLVMRunPasses;
import static org.bytedeco.llvm.global.LLVM.LLVMTargetMachineEmitToMemoryBuffer;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Target;
import java.util.function.Function;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.llvm.LLVM.LLVMErrorRef;
import org.bytedeco.llvm.LLVM.LLVMMemoryBufferRef;
import org.bytedeco.llvm.LLVM.LLVMPassBuilderOptionsRef;
import org.bytedeco.llvm.LLVM.LLVMTargetDataRef;
import org.bytedeco.llvm.LLVM.LLVMTargetMachineRef;
import org.bytedeco.llvm.LLVM.LLVMTargetRef;
import org.jspecify.annotations.Nullable;

/** A code generator for one processor. */
public final class TargetMachine extends Handle<LLVMTargetMachineRef> {
  private final String triple;

  private TargetMachine(LLVMTargetMachineRef ref, String triple) {
    super(ref);
    this.triple = triple;
  }

  /** Creates a machine for position-independent code, which lives as long as the context. */
  public static TargetMachine create(Context context, Target target, int optimization) {
    var found = new LLVMTargetRef();
    var message = new BytePointer();
    try (var triple = new BytePointer(target.triple(), UTF_8)) {
      if (LLVMGetTargetFromTriple(triple, found, message) != 0) {
        throw ErrorCode.UNSUPPORTED.error("target " + target + ": " + Native.take(message));
      }
    }
    LLVMTargetMachineRef machine =
        LLVMCreateTargetMachine(
            found,
            target.triple(),
            target.cpu(),
            target.features(),
            optimization,
            LLVMRelocPIC,
            LLVMCodeModelDefault);
    context.onClose(() -> LLVMDisposeTargetMachine(machine));
    return new TargetMachine(machine, target.triple());
  }

  /** Gives a module this machine's triple and data layout. */
  public void adopt(IrModule module) {
    LLVMTargetDataRef layout = LLVMCreateTargetDataLayout(ref);
    module.retarget(triple, Native.take(LLVMCopyStringRepOfTargetData(layout)));
    LLVMDisposeTargetData(layout);
  }

  /** Runs a pipeline, in the syntax of {@code opt -passes}, with this machine's costs. */
  public void runPasses(IrModule module, String pipeline) {
    runPasses(pipeline, options -> LLVMRunPasses(module.ref, pipeline, ref, options));
  }

  public Bytes emitObject(IrModule module) {
    return emit(module, LLVMObjectFile);
  }

  public String emitAssembly(IrModule module) {
    return emit(module, LLVMAssemblyFile).text();
  }

  private Bytes emit(IrModule module, int fileType) {
    // That back end keeps block numbers in a static table.
    if (triple.startsWith("spirv")) {
      Llvm.markSpent();
    }
    var buffer = new LLVMMemoryBufferRef();
    var message = new BytePointer();
    if (LLVMTargetMachineEmitToMemoryBuffer(ref, module.ref, fileType, message, buffer) != 0) {
      throw ErrorCode.COMPILE_FAILED.error(Native.take(message));
    }
    Bytes code = Native.take(buffer);
    String errors = module.context().takeErrors();
    if (!errors.isEmpty()) {
      throw ErrorCode.COMPILE_FAILED.error(errors);
    }
    return code;
  }

  static void runPasses(
      String pipeline, Function<LLVMPassBuilderOptionsRef, @Nullable LLVMErrorRef> run) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetSLPVectorization(options, 1);
    LLVMErrorRef error = run.apply(options);
    LLVMDisposePassBuilderOptions(options);
    if (error != null) {
      BytePointer message = LLVMGetErrorMessage(error);
      String reason = message.getString(UTF_8);
      LLVMDisposeErrorMessage(message);
      throw ErrorCode.INVALID_ARGUMENT.error("cannot run the passes '" + pipeline + "': " + reason);
    }
  }
}

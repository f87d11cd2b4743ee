package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMAddFunction;
import static org.bytedeco.llvm.global.LLVM.LLVMAddGlobalInAddressSpace;
import static org.bytedeco.llvm.global.LLVM.LLVMCloneModule;
import static org.bytedeco.llvm.global.LLVM.LLVMCreateBuilderInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMDisposeBuilder;
import static org.bytedeco.llvm.global.LLVM.LLVMGetDataLayoutStr;
import static org.bytedeco.llvm.global.LLVM.LLVMGetFirstFunction;
import static org.bytedeco.llvm.global.LLVM.LLVMGetFirstGlobal;
import static org.bytedeco.llvm.global.LLVM.LLVMGetIntrinsicDeclaration;
import static org.bytedeco.llvm.global.LLVM.LLVMGetModuleDataLayout;
import static org.bytedeco.llvm.global.LLVM.LLVMGetNamedFunction;
import static org.bytedeco.llvm.global.LLVM.LLVMGetTarget;
import static org.bytedeco.llvm.global.LLVM.LLVMLinkModules2;
import static org.bytedeco.llvm.global.LLVM.LLVMLookupIntrinsicID;
import static org.bytedeco.llvm.global.LLVM.LLVMPrintModuleToString;
import static org.bytedeco.llvm.global.LLVM.LLVMReturnStatusAction;
import static org.bytedeco.llvm.global.LLVM.LLVMRunPasses;
import static org.bytedeco.llvm.global.LLVM.LLVMSetAlignment;
import static org.bytedeco.llvm.global.LLVM.LLVMSetDataLayout;
import static org.bytedeco.llvm.global.LLVM.LLVMSetInitializer;
import static org.bytedeco.llvm.global.LLVM.LLVMSetTarget;
import static org.bytedeco.llvm.global.LLVM.LLVMStripModuleDebugInfo;
import static org.bytedeco.llvm.global.LLVM.LLVMVerifyModule;
import static org.bytedeco.llvm.global.LLVM.LLVMWriteBitcodeToMemoryBuffer;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.llvm.LLVM.LLVMBuilderRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;
import org.bytedeco.llvm.global.LLVM;

/** A unit of IR: functions and global variables. */
public final class IrModule extends Handle<LLVMModuleRef> {
  private final Context context;

  IrModule(Context context, LLVMModuleRef ref) {
    super(ref);
    this.context = context;
  }

  public Context context() {
    return context;
  }

  public String triple() {
    return LLVMGetTarget(ref).getString();
  }

  public void retarget(String triple, String dataLayout) {
    LLVMSetTarget(ref, triple);
    LLVMSetDataLayout(ref, dataLayout);
  }

  public String layoutText() {
    return LLVMGetDataLayoutStr(ref).getString();
  }

  public DataLayout layout() {
    return new DataLayout(LLVMGetModuleDataLayout(ref));
  }

  public List<IrFunction> functions() {
    return Native.walk(LLVMGetFirstFunction(ref), LLVM::LLVMGetNextFunction, IrFunction::new);
  }

  public List<GlobalVariable> variables() {
    return Native.walk(LLVMGetFirstGlobal(ref), LLVM::LLVMGetNextGlobal, GlobalVariable::new);
  }

  /** Returns the functions and the variables. */
  public List<Symbol> symbols() {
    return Stream.<Symbol>concat(functions().stream(), variables().stream()).toList();
  }

  public Optional<IrFunction> function(String name) {
    return Optional.ofNullable(LLVMGetNamedFunction(ref, name)).map(IrFunction::new);
  }

  /** Adds a function with no body. A name that is taken gets a suffix. */
  public IrFunction addFunction(String name, Type type) {
    return new IrFunction(LLVMAddFunction(ref, name, type.ref));
  }

  /** Returns the function of a name, which is declared if the module does not have it. */
  public IrFunction declare(String name, Type type) {
    return function(name).orElseGet(() -> addFunction(name, type));
  }

  /** Adds a variable that is defined elsewhere. */
  public GlobalVariable declareVariable(String name, Type type, int addressSpace, int alignment) {
    var variable =
        new GlobalVariable(LLVMAddGlobalInAddressSpace(ref, type.ref, name, addressSpace));
    LLVMSetAlignment(variable.ref, alignment);
    return variable;
  }

  public GlobalVariable addVariable(String name, Value initial) {
    return addVariable(name, initial, 0);
  }

  public GlobalVariable addVariable(String name, Value initial, int addressSpace) {
    GlobalVariable variable = declareVariable(name, initial.type(), addressSpace, 0);
    LLVMSetInitializer(variable.ref, initial.ref);
    return variable;
  }

  /** Declares an intrinsic, such as {@code llvm.fma}, for the types on which it is overloaded. */
  public IrFunction intrinsic(String name, List<Type> overloads) {
    int id = LLVMLookupIntrinsicID(name, name.length());
    if (id == 0) {
      throw new IllegalArgumentException("no intrinsic " + name);
    }
    return new IrFunction(
        Native.withArray(
            overloads, types -> LLVMGetIntrinsicDeclaration(ref, id, types, overloads.size())));
  }

  /** Returns a builder that is not yet placed in a block. */
  public Builder builder() {
    LLVMBuilderRef builder = LLVMCreateBuilderInContext(context.ref);
    context.onClose(() -> LLVMDisposeBuilder(builder));
    return new Builder(this, builder);
  }

  /** Merges another module into this one, and destroys it. */
  public void link(IrModule other) {
    if (LLVMLinkModules2(ref, other.ref) != 0) {
      throw ErrorCode.LINK_FAILED.error(context.takeErrors());
    }
  }

  public IrModule copy() {
    return new IrModule(context, LLVMCloneModule(ref));
  }

  /** Returns what the verifier finds wrong, if anything. */
  public Optional<String> problems() {
    var message = new BytePointer();
    boolean broken = LLVMVerifyModule(ref, LLVMReturnStatusAction, message) != 0;
    String text = Native.take(message).strip();
    return broken ? Optional.of(text) : Optional.empty();
  }

  /** Runs a pipeline, in the syntax of {@code opt -passes}, with no knowledge of a target. */
  public void runPasses(String pipeline) {
    TargetMachine.runPasses(pipeline, options -> LLVMRunPasses(ref, pipeline, null, options));
  }

  public void stripDebugInfo() {
    LLVMStripModuleDebugInfo(ref);
  }

  public Bytes toBitcode() {
    return Native.take(LLVMWriteBitcodeToMemoryBuffer(ref));
  }

  @Override
  public String toString() {
    return Native.take(LLVMPrintModuleToString(ref));
  }
}

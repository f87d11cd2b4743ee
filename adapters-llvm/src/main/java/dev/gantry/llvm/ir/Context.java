package dev.gantry.llvm.ir;

import static org.bytedeco.llvm.global.LLVM.LLVMConstStringInContext2;
import static org.bytedeco.llvm.global.LLVM.LLVMContextCreate;
import static org.bytedeco.llvm.global.LLVM.LLVMContextDispose;
import static org.bytedeco.llvm.global.LLVM.LLVMContextSetDiagnosticHandler;
import static org.bytedeco.llvm.global.LLVM.LLVMDSError;
import static org.bytedeco.llvm.global.LLVM.LLVMDoubleTypeInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMFloatTypeInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMGetBitcodeModuleInContext2;
import static org.bytedeco.llvm.global.LLVM.LLVMGetDiagInfoDescription;
import static org.bytedeco.llvm.global.LLVM.LLVMGetDiagInfoSeverity;
import static org.bytedeco.llvm.global.LLVM.LLVMGetTypeByName2;
import static org.bytedeco.llvm.global.LLVM.LLVMIntTypeInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMModuleCreateWithNameInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMParseIRInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMPointerTypeInContext;
import static org.bytedeco.llvm.global.LLVM.LLVMVoidTypeInContext;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.bytedeco.javacpp.BytePointer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.llvm.LLVM.LLVMContextRef;
import org.bytedeco.llvm.LLVM.LLVMDiagnosticHandler;
import org.bytedeco.llvm.LLVM.LLVMDiagnosticInfoRef;
import org.bytedeco.llvm.LLVM.LLVMModuleRef;

/** Owns modules and their values. Closing it frees them all. */
public final class Context implements AutoCloseable {
  /** Without a handler, LLVM ends the process on an error diagnostic. */
  private static final class Diagnostics extends LLVMDiagnosticHandler {
    static final Diagnostics HANDLER = new Diagnostics();
    static final ThreadLocal<List<String>> ERRORS = ThreadLocal.withInitial(ArrayList::new);

    @Override
    public void call(LLVMDiagnosticInfoRef info, Pointer unused) {
      if (LLVMGetDiagInfoSeverity(info) == LLVMDSError) {
        ERRORS.get().add(Native.take(LLVMGetDiagInfoDescription(info)));
      }
    }
  }

  final LLVMContextRef ref = LLVMContextCreate();
  private final List<Runnable> disposals = new ArrayList<>();

  public Context() {
    LLVMContextSetDiagnosticHandler(ref, Diagnostics.HANDLER, null);
  }

  public IrModule newModule(String name) {
    return new IrModule(this, LLVMModuleCreateWithNameInContext(name, ref));
  }

  /** Reads and verifies IR, as text or bitcode. */
  public IrModule parse(Bytes content, String name) {
    var module = new LLVMModuleRef();
    var message = new BytePointer();
    if (LLVMParseIRInContext(ref, Native.buffer(content, name), module, message) != 0) {
      throw ErrorCode.COMPILE_FAILED.error(Native.take(message).strip());
    }
    return new IrModule(this, module);
  }

  /** Opens trusted bitcode, to be linked. Only the functions that are linked are read. */
  public IrModule parseLazily(Bytes bitcode, String name) {
    var module = new LLVMModuleRef();
    if (LLVMGetBitcodeModuleInContext2(ref, Native.buffer(bitcode, name), module) != 0) {
      throw new IllegalStateException(name + ": " + takeErrors());
    }
    return new IrModule(this, module);
  }

  public Type voidType() {
    return new Type(LLVMVoidTypeInContext(ref));
  }

  public Type integer(int bits) {
    return new Type(LLVMIntTypeInContext(ref, bits));
  }

  public Type floatType() {
    return new Type(LLVMFloatTypeInContext(ref));
  }

  public Type doubleType() {
    return new Type(LLVMDoubleTypeInContext(ref));
  }

  public Type pointer() {
    return pointer(0);
  }

  public Type pointer(int addressSpace) {
    return new Type(LLVMPointerTypeInContext(ref, addressSpace));
  }

  public Optional<Type> namedStruct(String name) {
    return Optional.ofNullable(LLVMGetTypeByName2(ref, name)).map(Type::new).filter(Type::isSized);
  }

  /** Returns a zero-terminated array of UTF-8 bytes. */
  public Value string(String text) {
    return string(Bytes.utf8(text));
  }

  public Value string(Bytes text) {
    try (var bytes = new BytePointer(text.size() + 1L)) {
      return Value.of(LLVMConstStringInContext2(ref, bytes.put(text.toArray()), text.size(), 0));
    }
  }

  /** Returns and forgets the errors that LLVM has reported on this thread. */
  String takeErrors() {
    List<String> errors = Diagnostics.ERRORS.get();
    String text = String.join("\n", errors);
    errors.clear();
    return text;
  }

  void onClose(Runnable disposal) {
    disposals.add(disposal);
  }

  @Override
  public void close() {
    disposals.forEach(Runnable::run);
    LLVMContextDispose(ref);
    Diagnostics.ERRORS.remove();
  }
}

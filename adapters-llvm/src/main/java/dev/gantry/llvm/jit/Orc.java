package dev.gantry.llvm.jit;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Target;
import dev.gantry.domain.invoke.Handles;
import dev.gantry.domain.invoke.NativeCalls;
import dev.gantry.llvm.toolchain.Toolchain;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandles;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;

/** One ORC JIT, which holds one object. Closing it frees that object's memory. */
final class Orc implements AutoCloseable {
  private static final long SYMBOL_PAIR_SIZE = 24;
  private static final byte EXPORTED_AND_CALLABLE = 0b101;

  private static final SymbolLookup LLVM = loadLlvm();
  private static final Map<String, MemorySegment> FUNCTIONS = new ConcurrentHashMap<>();
  private static final MemorySegment REPORTER = reporter();

  /**
   * A failed look-up says only that it failed. The cause goes to the reporter, on the same thread.
   */
  private static final ThreadLocal<String> CAUSE = ThreadLocal.withInitial(() -> "");

  private final String name;
  private final long jit;

  Orc(String name) {
    this.name = name;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(JAVA_LONG);
      check(call("LLVMOrcCreateLLJIT", result.address()));
      jit = result.get(JAVA_LONG, 0);
    }
    call(
        "LLVMOrcExecutionSessionSetErrorReporter",
        call("LLVMOrcLLJITGetExecutionSession", jit),
        REPORTER.address());
    // LLJIT defines atexit and __dso_handle, which would clash with a module's own.
    check(call("LLVMOrcJITDylibClear", library()));
  }

  void define(Map<String, MemorySegment> symbols) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment pairs = arena.allocate(SYMBOL_PAIR_SIZE * symbols.size(), Long.BYTES);
      long at = 0;
      for (var symbol : symbols.entrySet()) {
        pairs.set(
            JAVA_LONG,
            at,
            call(
                "LLVMOrcLLJITMangleAndIntern", jit, arena.allocateFrom(symbol.getKey()).address()));
        pairs.set(JAVA_LONG, at + Long.BYTES, symbol.getValue().address());
        pairs.set(JAVA_BYTE, at + 2L * Long.BYTES, EXPORTED_AND_CALLABLE);
        at += SYMBOL_PAIR_SIZE;
      }
      check(
          call(
              "LLVMOrcJITDylibDefine",
              library(),
              call("LLVMOrcAbsoluteSymbols", pairs.address(), symbols.size())));
    }
  }

  void add(Bytes object) {
    try (Arena arena = Arena.ofConfined()) {
      long buffer =
          call(
              "LLVMCreateMemoryBufferWithMemoryRangeCopy",
              arena.allocateFrom(JAVA_BYTE, object.toArray()).address(),
              object.size(),
              arena.allocateFrom(name).address());
      check(call("LLVMOrcLLJITAddObjectFile", jit, library(), buffer));
    }
  }

  /** Returns a symbol's address. The first look-up links the object. */
  MemorySegment find(String symbol) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment address = arena.allocate(JAVA_LONG);
      check(
          call("LLVMOrcLLJITLookup", jit, address.address(), arena.allocateFrom(symbol).address()));
      return MemorySegment.ofAddress(address.get(JAVA_LONG, 0));
    }
  }

  @Override
  public void close() {
    check(call("LLVMOrcDisposeLLJIT", jit));
  }

  private long library() {
    return call("LLVMOrcLLJITGetMainJITDylib", jit);
  }

  private void check(long error) {
    if (error != 0) {
      String message = take(error);
      String cause = CAUSE.get();
      CAUSE.remove();
      throw ErrorCode.LINK_FAILED.error(
          "cannot load " + name + ": " + (cause.isEmpty() ? message : cause));
    }
  }

  private static String take(long error) {
    long message = call("LLVMGetErrorMessage", error);
    String text = NativeCalls.textAt(message);
    call("LLVMDisposeErrorMessage", message);
    return text;
  }

  private static long call(String function, long... arguments) {
    return NativeCalls.call(FUNCTIONS.computeIfAbsent(function, LLVM::findOrThrow), arguments);
  }

  private static SymbolLookup loadLlvm() {
    SymbolLookup library =
        SymbolLookup.libraryLookup(Toolchain.libraries().getFirst(), Arena.global());
    String target = Target.HOST.architecture().equals("x86_64") ? "X86" : "AArch64";
    Stream.of("TargetInfo", "Target", "TargetMC", "AsmPrinter")
        .forEach(part -> NativeCalls.call(library.findOrThrow("LLVMInitialize" + target + part)));
    return library;
  }

  private static MemorySegment reporter() {
    LongBinaryOperator report =
        (_, error) -> {
          CAUSE.set(CAUSE.get() + take(error));
          return 0;
        };
    return java.lang.foreign.Linker.nativeLinker()
        .upcallStub(
            Handles.find(MethodHandles.publicLookup(), LongBinaryOperator.class, "applyAsLong")
                .bindTo(report),
            FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG),
            Arena.global());
  }
}

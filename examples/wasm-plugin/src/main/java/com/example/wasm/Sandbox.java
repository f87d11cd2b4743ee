package com.example.wasm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.dylibso.chicory.compiler.InterpreterFallback;
import com.dylibso.chicory.compiler.MachineFactoryCompiler;
import com.dylibso.chicory.runtime.ByteArrayMemory;
import com.dylibso.chicory.runtime.GlobalInstance;
import com.dylibso.chicory.runtime.Instance;
import com.dylibso.chicory.runtime.Memory;
import com.dylibso.chicory.wasm.Parser;
import com.dylibso.chicory.wasm.WasmModule;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import java.lang.foreign.MemorySegment;

/**
 * An instance of a module. Its memory past the module's own data is free for each launch to use.
 */
final class Sandbox {
  private static final int CHUNK = 1 << 16;

  private final Instance instance;
  private final Memory memory;
  private final GlobalInstance stackPointer;
  private final long emptyStack;

  Sandbox(Bytes code) {
    WasmModule module = Parser.parse(code.toArray());
    instance =
        Instance.builder(module)
            .withImportValues(HostFunctions.imports())
            .withMemoryFactory(ByteArrayMemory::new)
            .withMachineFactory(
                MachineFactoryCompiler.builder(module)
                    .withInterpreterFallback(InterpreterFallback.SILENT)
                    .compile())
            .withStart(false)
            .build();
    memory = instance.exports().memory("memory");
    stackPointer = instance.exports().global(WasmLinker.STACK_POINTER);
    emptyStack = stackPointer.getValue();
  }

  long addressOf(String symbol) {
    return instance.exports().global(symbol).getValue();
  }

  /** Grows the memory to a size, if it is smaller. */
  void reserve(long byteSize) {
    long more = Math.ceilDiv(byteSize, Memory.PAGE_SIZE) - memory.pages();
    String problem = "a launch on device 'wasm' needs " + byteSize + " bytes";
    try {
      if (byteSize > WasmSession.MEMORY_BYTES || (more > 0 && memory.grow((int) more) < 0)) {
        throw ErrorCode.OUT_OF_MEMORY.error(
            problem + ", and the limit is " + WasmSession.MEMORY_BYTES);
      }
    } catch (OutOfMemoryError e) {
      throw ErrorCode.OUT_OF_MEMORY.error(problem + " of the Java heap", e);
    }
  }

  void write(long address, MemorySegment source) {
    for (long at = 0; at < source.byteSize(); at += CHUNK) {
      memory.write(
          (int) (address + at),
          source.asSlice(at, Math.min(CHUNK, source.byteSize() - at)).toArray(JAVA_BYTE));
    }
  }

  void read(long address, MemorySegment destination) {
    for (long at = 0; at < destination.byteSize(); at += CHUNK) {
      byte[] chunk =
          memory.readBytes(
              (int) (address + at), (int) Math.min(CHUNK, destination.byteSize() - at));
      destination.asSlice(at).copyFrom(MemorySegment.ofArray(chunk));
    }
  }

  long[] readLongs(long address, int count) {
    long[] numbers = new long[count];
    read(address, MemorySegment.ofArray(numbers));
    return numbers;
  }

  String readText(long address) {
    return memory.readCString((int) address, UTF_8);
  }

  long call(String function, long... arguments) {
    // A call that has trapped has left its frames behind.
    stackPointer.setValue(emptyStack);
    return instance.export(function).apply(arguments)[0];
  }
}

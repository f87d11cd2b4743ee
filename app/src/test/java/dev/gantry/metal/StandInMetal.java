package dev.gantry.metal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.Tools;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Size;
import dev.gantry.metal.StandInObjectiveC.NsError;
import dev.gantry.metal.StandInObjectiveC.NsString;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A stand-in for an {@code MTLDevice} and what it compiles. */
final class StandInMetal implements AutoCloseable {
  static final long MAX_BUFFER = 64L << 20;
  static final long MAX_LOCAL_BYTES = 32 << 10;

  /** What starts a stand-in for a {@code .metallib}, which is otherwise MSL. */
  static final String LIBRARY_MAGIC = "MTLB";

  final class Options {
    long version;
    long mode = 2;
    long functions;

    boolean respondsToSelector_(long selector) {
      return !objc.nameOf(selector).equals("setMathMode:") || macOs >= 15;
    }

    void setLanguageVersion_(long value) {
      version = value;
    }

    void setMathMode_(long value) {
      mode = value;
    }

    void setMathFloatingPointFunctions_(long value) {
      functions = value;
    }
  }

  final class OptionsClass {
    Options create() {
      return new Options();
    }
  }

  record Constants(Map<Integer, Integer> values) {
    void setConstantValue_type_atIndex_(MemorySegment value, long type, long index) {
      assertThat(type).as("MTLDataTypeUInt").isEqualTo(33);
      values.put((int) index, value.get(JAVA_INT, 0));
    }
  }

  static final class ConstantsClass {
    Constants create() {
      return new Constants(new HashMap<>());
    }
  }

  record Data(String text) {}

  record Library(String source) {
    List<String> functionNames() {
      return MslAsCpp.kernelsIn(source);
    }

    KernelFunction newFunctionWithName_(NsString name) {
      return new KernelFunction(source, name.text(), null);
    }

    KernelFunction newFunctionWithName_constantValues_error_(
        NsString name, Constants constants, MemorySegment error) {
      assertThat(functionNames()).contains(name.text());
      return new KernelFunction(source, name.text(), Map.copyOf(constants.values()));
    }
  }

  record KernelFunction(String source, String name, Map<Integer, Integer> constants) {
    long functionType() {
      return 3;
    }
  }

  record State(
      MslAsCpp code,
      List<MslAsCpp.Input> inputs,
      long maxTotalThreadsPerThreadgroup,
      long staticThreadgroupMemoryLength) {}

  record Reflection(List<Binding> bindings) {}

  /** It knows only buffers of {@code int}. */
  record Binding(
      String name,
      long index,
      long type,
      long bufferDataType,
      long bufferDataSize,
      long threadgroupMemoryDataSize) {}

  final class Gpu {
    String name() {
      return "Stand-in GPU";
    }

    boolean supportsFamily_(long family) {
      return family == 5001 && hasMetal3;
    }

    Size maxThreadsPerThreadgroup() {
      return new Size(1024, 1024, 1024);
    }

    long recommendedMaxWorkingSetSize() {
      return 4 * MAX_BUFFER;
    }

    long maxBufferLength() {
      return MAX_BUFFER;
    }

    long maxThreadgroupMemoryLength() {
      return MAX_LOCAL_BYTES;
    }

    StandInCommands.SharedBuffer newBufferWithLength_options_(long length, long options) {
      assertThat(length).isBetween(1L, MAX_BUFFER);
      assertThat(options).as("MTLResourceStorageModeShared").isZero();
      return length == MAX_BUFFER ? null : new StandInCommands.SharedBuffer(length);
    }

    StandInCommands newCommandQueue() {
      return new StandInCommands(StandInMetal.this);
    }

    Library newLibraryWithSource_options_error_(
        NsString source, Options options, MemorySegment error) {
      assertThat(List.of(options.version, options.mode, options.functions))
          .as("MSL 3.2, safe and precise")
          .containsExactly(0x30002L, 0L, 1L);
      libraries++;
      if (source.text().contains("#error")) {
        error.set(
            JAVA_LONG, 0, objc.autoreleased(new NsError(3, "program_source:1:2: error: naïve")));
        return null;
      }
      return new Library(source.text());
    }

    Library newLibraryWithData_error_(Data data, MemorySegment error) {
      return new Library(data.text().substring(LIBRARY_MAGIC.length()));
    }

    State newComputePipelineStateWithFunction_error_(KernelFunction function, MemorySegment error) {
      assertThat(function.constants()).as("a function must be specialised").isNotNull();
      return new State(
          COMPILED.computeIfAbsent(
              function,
              _ -> new MslAsCpp(function.source(), function.name(), function.constants())),
          MslAsCpp.inputsOf(function.source(), function.name()),
          maxThreads,
          0);
    }

    State newComputePipelineStateWithFunction_options_reflection_error_(
        KernelFunction function, long options, MemorySegment reflection, MemorySegment error) {
      assertThat(options).as("binding and buffer type information").isEqualTo(3);
      State state = newComputePipelineStateWithFunction_error_(function, error);
      List<Binding> bindings =
          state.inputs().stream()
              .filter(MslAsCpp.Input::isBound)
              .map(
                  input ->
                      new Binding(
                          input.name(),
                          input.index(),
                          input.attribute().equals("buffer") ? 0 : 1,
                          29,
                          4,
                          4))
              .toList();
      reflection.set(JAVA_LONG, 0, objc.autoreleased(new Reflection(bindings)));
      return state;
    }
  }

  private static final Map<KernelFunction, MslAsCpp> COMPILED = new ConcurrentHashMap<>();

  int macOs = 15;
  boolean hasMetal3 = true;
  long maxThreads = 1024;
  int libraries;

  /** What the next command buffer fails with. */
  NsError failure;

  private final StandInObjectiveC objc = new StandInObjectiveC();

  StandInMetal() {
    Tools.require("g++");
    objc.define("MTLCopyAllDevices", _ -> objc.owned(List.of(new Gpu())));
    objc.define(
        "dispatch_data_create",
        arguments ->
            objc.owned(
                new Data(
                    Bytes.copyOf(
                            MemorySegment.ofAddress(arguments[0])
                                .reinterpret(arguments[1])
                                .toArray(JAVA_BYTE))
                        .text())));
    objc.defineClass("MTLCompileOptions", new OptionsClass());
    objc.defineClass("MTLFunctionConstantValues", new ConstantsClass());
  }

  SymbolLookup symbols() {
    return objc.symbols();
  }

  @Override
  public void close() {
    objc.close();
  }
}

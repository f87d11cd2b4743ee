package dev.gantry.benchmarks;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gantry.Gantry;
import dev.gantry.domain.Source;
import dev.gantry.jit.NativeModule;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The cost of one call, beside the JDK's own downcall to a symbol in a shared arena. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class CallBenchmark {
  /** The module's function. */
  public interface Adder {
    int add(int a, int b);
  }

  private static final NativeModule MODULE =
      Gantry.open().load(Source.c("int add(int a, int b) { return a + b; }"));
  private static final MethodHandle HANDLE = MODULE.function("add").handle();
  private static final MethodHandle RAW =
      Linker.nativeLinker()
          .downcallHandle(
              MODULE.lookup("add").orElseThrow().reinterpret(Arena.ofShared(), null),
              FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_INT));

  private final Adder adder = MODULE.bind(Adder.class);
  private int next;

  @Benchmark
  public int rawDowncall() throws Throwable {
    return (int) RAW.invokeExact(next++, 1);
  }

  @Benchmark
  public int boundHandle() throws Throwable {
    return (int) HANDLE.invokeExact(next++, 1);
  }

  @Benchmark
  public int boundInterface() {
    return adder.add(next++, 1);
  }
}

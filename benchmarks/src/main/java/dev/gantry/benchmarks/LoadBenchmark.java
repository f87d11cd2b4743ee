package dev.gantry.benchmarks;

import static java.lang.invoke.MethodType.methodType;

import dev.gantry.Gantry;
import dev.gantry.domain.Source;
import dev.gantry.jit.NativeModule;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The time to load modules, with default settings, from IR that no cache has seen. */
@State(Scope.Thread)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
public class LoadBenchmark {
  private static final String IR =
      """
      define i64 @steps(i64 %start) {
      entry:
        %seed = xor i64 %start, CONSTANT
        %masked = and i64 %seed, 1023
        %first = add i64 %masked, 1
        br label %test
      test:
        %value = phi i64 [ %first, %entry ], [ %next, %join ]
        %count = phi i64 [ 0, %entry ], [ %counted, %join ]
        %peak = phi i64 [ %first, %entry ], [ %highest, %join ]
        %done = icmp eq i64 %value, 1
        br i1 %done, label %exit, label %step
      step:
        %low = and i64 %value, 1
        %is_even = icmp eq i64 %low, 0
        br i1 %is_even, label %even, label %odd
      even:
        %half = lshr i64 %value, 1
        br label %join
      odd:
        %triple = mul i64 %value, 3
        %more = add i64 %triple, 1
        br label %join
      join:
        %next = phi i64 [ %half, %even ], [ %more, %odd ]
        %counted = add i64 %count, 1
        %higher = icmp ugt i64 %next, %peak
        %highest = select i1 %higher, i64 %next, i64 %peak
        br label %test
      exit:
        %sum = add i64 %count, %peak
        %result = add i64 %sum, CONSTANT
        ret i64 %result
      }
      """;

  private final Gantry gantry = Gantry.open();

  @TearDown
  public void close() {
    gantry.close();
  }

  @Benchmark
  @BenchmarkMode(Mode.AverageTime)
  @Warmup(iterations = 3, time = 1)
  @Measurement(iterations = 5, time = 1)
  public long firstResult() throws Throwable {
    try (NativeModule module = loadNew()) {
      return (long) module.handle("steps", methodType(long.class, long.class)).invokeExact(27L);
    }
  }

  @Benchmark
  @BenchmarkMode(Mode.SingleShotTime)
  @Warmup(iterations = 5)
  @Measurement(iterations = 5)
  public void hundredModules() {
    loadAndClose(100);
  }

  @Benchmark
  @BenchmarkMode(Mode.SingleShotTime)
  @Warmup(iterations = 1)
  @Measurement(iterations = 1)
  public void thousandModules() {
    loadAndClose(1000);
  }

  private void loadAndClose(int count) {
    List<NativeModule> modules = Stream.generate(this::loadNew).limit(count).toList();
    modules.forEach(NativeModule::close);
  }

  private NativeModule loadNew() {
    return gantry.load(Source.llvmIr(IR.replace("CONSTANT", Long.toString(System.nanoTime()))));
  }
}

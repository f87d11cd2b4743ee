package dev.gantry.benchmarks;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.Program;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The time from source to the first result on the CPU device, in a warm process. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class LatencyBenchmark {
  private final Gantry gantry = Gantry.open();

  /** A source that is in the cache on disk, and a Gantry that has nothing in memory. */
  @State(Scope.Thread)
  public static class Stored {
    private final String source = LatencyKernels.unseen(1, 0);
    private Gantry fresh = Gantry.open();

    @Setup(Level.Invocation)
    public void reopen() {
      fresh.close();
      fresh = Gantry.open();
      fresh.device("cpu");
    }
  }

  @TearDown
  public void close() {
    gantry.close();
  }

  @Benchmark
  public float[] newSource() {
    return firstResult(gantry, LatencyKernels.unseen(1, 0));
  }

  @Benchmark
  public float[] newCudaSource() {
    return firstResult(gantry, Source.cuda(LatencyKernels.unseenInCuda()));
  }

  @Benchmark
  public float[] fromTheDiskCache(Stored stored) {
    return firstResult(stored.fresh, stored.source);
  }

  @Benchmark
  public float[] oneOfHundredKernels() {
    return firstResult(gantry, LatencyKernels.unseen(100, 0));
  }

  @Benchmark
  public float[] tenLines() {
    return firstResult(gantry, LatencyKernels.unseen(1, 10));
  }

  @Benchmark
  public float[] hundredLines() {
    return firstResult(gantry, LatencyKernels.unseen(1, 100));
  }

  private static float[] firstResult(Gantry gantry, String source) {
    return firstResult(gantry, Source.openCl(source));
  }

  private static float[] firstResult(Gantry gantry, Source source) {
    Device cpu = gantry.device("cpu");
    try (Program program = cpu.build(source);
        Buffer x = cpu.allocate(ScalarType.FLOAT, LatencyKernels.SIZE);
        Buffer y = cpu.allocate(ScalarType.FLOAT, LatencyKernels.SIZE)) {
      program.kernel("k0").run(Range.of(LatencyKernels.SIZE), 2f, x, y, LatencyKernels.SIZE);
      return y.toFloatArray();
    }
  }
}

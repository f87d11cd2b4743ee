package dev.gantry.benchmarks;

import static java.util.Objects.requireNonNull;

import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.Kernel;
import dev.gantry.Launch;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time of a launch so small that it is mostly overhead. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class LaunchBenchmark {
  private static final int SIZE = 1024;

  @Param({"cpu", "opencl"})
  public String deviceId = "cpu";

  private @Nullable Kernel saxpy;
  private Object[] arguments = {};
  private @Nullable Launch launch;

  @Setup
  public void prepare() {
    Device device = Gantry.open().device(deviceId);
    saxpy = device.build(Source.of(Path.of("examples/saxpy.cl"))).kernel();
    arguments =
        new Object[] {
          2f, device.allocate(ScalarType.FLOAT, SIZE), device.allocate(ScalarType.FLOAT, SIZE), SIZE
        };
    launch = saxpy.bind(Range.of(SIZE), arguments);
  }

  @Benchmark
  public void bound() {
    requireNonNull(launch).run();
  }

  @Benchmark
  public void checkedEachTime() {
    requireNonNull(saxpy).run(Range.of(SIZE), arguments);
  }
}

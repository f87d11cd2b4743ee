package dev.gantry.benchmarks;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.Launch;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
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

/** Kernels on the first Vulkan device, beside their GLSL versions run straight through LWJGL. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 5, time = 1)
@Fork(1)
public class VulkanBenchmark {
  private static final Path FOLDER = Path.of("benchmarks/vulkan");

  /** A kernel and its range. {@code LAUNCH} is so small that it is all overhead. */
  public enum Job {
    LAUNCH("saxpy", Range.of(256).withLocal(256)),
    SAXPY("saxpy", Range.of(1 << 22).withLocal(256)),
    MATMUL("matmul", Range.of(256, 256).withLocal(16, 16)),
    REDUCE("reduce", Range.of(1 << 20).withLocal(256)),
    MANDELBROT("mandelbrot", Range.of(1024, 1024).withLocal(16, 16)),
    NBODY("nbody", Range.of(2048).withLocal(128));

    private final String kernel;

    @SuppressWarnings("ImmutableEnumChecker") // A range is immutable.
    private final Range range;

    Job(String kernel, Range range) {
      this.kernel = kernel;
      this.range = range;
    }
  }

  @Param public Job job = Job.LAUNCH;

  private Runnable checked = () -> {};
  private Runnable unchecked = () -> {};
  private Runnable bare = () -> {};

  @Setup
  public void prepare() {
    Gantry gantry = Gantry.open();
    Device device = gantry.device("vulkan");
    float[] x = new float[(int) job.range.global().volume() * (job == Job.NBODY ? 4 : 1)];
    for (int i = 0; i < x.length; i++) {
      x[i] = i % 7;
    }
    Source shader = Source.of(FOLDER.resolve(job.kernel + ".comp"));
    Bytes spirv =
        gantry
            .compiler()
            .link(Target.VULKAN, ImageKind.SPIRV, BuildOptions.defaults(), shader)
            .image()
            .content();
    var glsl = new BareVulkan(device.info().name(), spirv, job.range, x);
    bare = glsl::run;
    bare.run();
    checked = launch(device, true, x, glsl.y());
    unchecked = launch(device, false, x, glsl.y());
  }

  @Benchmark
  public void gantry() {
    checked.run();
  }

  @Benchmark
  public void gantryUnchecked() {
    unchecked.run();
  }

  @Benchmark
  public void glslThroughLwjgl() {
    bare.run();
  }

  private Runnable launch(Device device, boolean checks, float[] x, float[] expected) {
    Buffer y = device.allocate(ScalarType.FLOAT, x.length);
    Launch launch =
        device
            .build(
                BuildOptions.defaults().withBoundsChecks(checks),
                Source.of(FOLDER.resolve("kernels.cl")))
            .kernel(job.kernel)
            .bind(job.range, device.copyOf(x), y, (int) job.range.global().x());
    launch.run();
    float[] actual = y.toFloatArray();
    // Points at the edge of the Mandelbrot set depend on the rounding.
    if (IntStream.range(0, x.length)
            .filter(i -> !(Math.abs(actual[i] - expected[i]) <= 1e-3 * (1 + Math.abs(expected[i]))))
            .count()
        > x.length / 100) {
      throw new IllegalStateException("the two versions of " + job.kernel + " disagree");
    }
    return launch::run;
  }
}

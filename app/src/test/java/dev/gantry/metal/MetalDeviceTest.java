package dev.gantry.metal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.Kernel;
import dev.gantry.Launch;
import dev.gantry.LocalMemory;
import dev.gantry.OnCpu;
import dev.gantry.Program;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.ports.plugin.BackendModule;
import dev.gantry.standin.SuiteResults;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Kernels run on the stand-in for Metal, in a Gantry that has no compiler. */
final class MetalDeviceTest extends OnCpu {
  private static final Source FOREIGN = resource("metal/foreign.metal");
  private static final Source CORNERS = resource("metal/corners.cl");

  private StandInMetal standIn;
  private Gantry metalOnly;

  @BeforeEach
  void open() {
    standIn = new StandInMetal();
    metalOnly =
        Gantry.open(
            new MetalModule(),
            new BackendModule() {
              @Override
              protected void configure() {
                bind(Frameworks.class).toInstance(standIn::symbols);
              }
            });
  }

  @AfterEach
  void close() {
    if (metalOnly != null) {
      metalOnly.close();
      standIn.close();
    }
  }

  @Test
  void theMslOfTheCommonKernelsGivesTheCpusResults() {
    SuiteResults.assertSameAsOnTheCpu(build(suite()));
  }

  @Test
  void aDeviceThatCannotServeIsListedWithTheReason() {
    assertFails(ErrorCode.DEVICE_UNAVAILABLE, () -> gantry().device("metal"), "macOS");
    standIn.hasMetal3 = false;
    assertFails(ErrorCode.DEVICE_UNAVAILABLE, this::metal, "Metal 3");
    standIn.macOs = 14;
    assertFails(ErrorCode.DEVICE_UNAVAILABLE, this::metal, "update the system");
  }

  @Test
  void constantsAndArgumentsBeyondTheBlockAreResident() {
    Buffer out = metal().allocate(ScalarType.LONG, 1);
    metal()
        .build(compiler().bundle(List.of(), DEFAULTS, mslOf(CORNERS)).toSource())
        .kernel("far")
        .run(Range.of(1), out, LongStream.range(0, 16).toArray(), 2);
    assertThat(out.toLongArray()).containsExactly(120 + 300);
  }

  @Test
  void aFenceInDivergentCodeIsNoBarrierAndAProductKeepsItsSign() {
    Buffer count = metal().allocate(ScalarType.INT, 1);
    Buffer values = metal().copyOf(new float[] {-1, 0});
    build(CORNERS).kernel("diverge").run(Range.of(4).withLocal(4), count, values);
    assertThat(count.toIntArray()).containsExactly(1);
    assertThat(values.toFloatArray()).containsExactly(-0f, 0);
  }

  @Test
  void failuresNameTheKernelAndLeaveTheDeviceUsable() {
    Kernel kernel = build(CORNERS).kernel("diverge");
    Buffer count = metal().allocate(ScalarType.INT, 1);
    Buffer values = metal().allocate(ScalarType.FLOAT, 2);
    Range range = Range.of(4).withLocal(4);
    assertFails(
        ErrorCode.OUT_OF_BOUNDS,
        () -> kernel.run(range, count, values.slice(0, 1)),
        "'values'",
        "corners.cl");
    standIn.failure = new StandInObjectiveC.NsError(2, "Caused GPU Timeout Error");
    assertFails(
        ErrorCode.KERNEL_FAILED,
        () -> kernel.run(range, count, values),
        "'diverge'",
        "GPU Timeout");
    standIn.failure = new StandInObjectiveC.NsError(11, "removed");
    assertFails(ErrorCode.DEVICE_LOST, () -> kernel.run(range, count, values));
    assertFails(ErrorCode.OUT_OF_MEMORY, () -> metal().allocateBytes(StandInMetal.MAX_BUFFER));
    assertFails(
        ErrorCode.COMPILE_FAILED,
        () -> metal().build(Source.of("bad.metal", Bytes.utf8("#error"))),
        "bad.metal",
        "1:2: error: naïve");
    kernel.run(range, count, values);
    assertThat(count.toIntArray()).containsExactly(2);
    assertThat(standIn.libraries).as("the kernel and the bad file, once each").isEqualTo(2);
  }

  @Test
  void aLocalSizeOverThePipelinesLimitIsRefused() {
    standIn.maxThreads = 2;
    Kernel kernel = build(CORNERS).kernel("diverge");
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> kernel.run(Range.of(4).withLocal(4), null, null),
        "limit of 2");
  }

  @Test
  void mslAndLibrariesMadeElsewhereRunFromAVirtualThread() throws Exception {
    Source library =
        Source.of(
            "flip.metallib", Bytes.utf8(StandInMetal.LIBRARY_MAGIC).concat(FOREIGN.content()));
    for (Source source : List.of(FOREIGN, library)) {
      Kernel flip = metal().build(source).kernel();
      assertThat(flip.signature().parameters())
          .map(Parameter::name)
          .containsExactly("values", "plus", "tile");
      Buffer values = metal().copyOf(new int[] {0, 1, 2, 3});
      Launch launch =
          flip.bind(
              Range.of(3), values.slice(1, 3), metal().copyOf(new int[] {10}), LocalMemory.of(3));
      try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
        threads.submit(() -> launch.run()).get();
      }
      assertThat(values.toIntArray()).containsExactly(0, 13, 12, 11);
      assertFails(
          ErrorCode.UNSUPPORTED,
          () -> flip.run(Range.of(3).withOffset(1), values, values, LocalMemory.of(3)),
          "offset");
    }
  }

  private Device metal() {
    return metalOnly.device("metal");
  }

  private Program build(Source source) {
    return metal().build(mslOf(source));
  }

  private static Source mslOf(Source source) {
    return compiler().compile(Target.METAL, ImageKind.MSL, DEFAULTS, source).toSource();
  }
}

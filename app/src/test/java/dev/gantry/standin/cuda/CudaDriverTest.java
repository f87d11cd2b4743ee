package dev.gantry.standin.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Gantry;
import dev.gantry.Kernel;
import dev.gantry.LocalMemory;
import dev.gantry.Program;
import dev.gantry.Recording;
import dev.gantry.Tools;
import dev.gantry.cli.Invocation;
import dev.gantry.cuda.CudaModule;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The CUDA device shares the driver with other code, and reports its failures. */
final class CudaDriverTest extends OnStandInCuda {
  private static final Source FOREIGN = resource("standin/cuda/foreign.ptx");

  @Test
  void aDriverThatCannotServeIsListedWithTheReason() {
    driver.device.version = 10020;
    assertThat(cudaOnly.devices().getFirst().reason()).contains("CUDA 10.2", "update the driver");
    driver.device.present = false;
    assertFails(ErrorCode.DEVICE_UNAVAILABLE, this::cuda, "CUDA_ERROR_NO_DEVICE");
  }

  @Test
  void ptxMadeElsewhereRunsWithItsVariablesAndSharedMemory() {
    Program program = cuda().build(FOREIGN);
    assertScales(program);
    assertThat(program.global("calls").toIntArray()).containsExactly(41);
    Buffer values = cuda().copyOf(new int[] {1, 2, 3});
    program.kernel("flip").run(Range.of(3).withLocal(3), values, LocalMemory.of(12));
    assertThat(values.toIntArray()).containsExactly(3, 2, 1);
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> program.kernel("scale").run(Range.of(1), values, 2.0, 1L),
        "a Float");
  }

  @Test
  void theCommandLineTakesTypedValuesForCodeMadeElsewhere() {
    Invocation.of(
            "run %s --device cuda --kernel scale --global 2 --arg 0=float:1,2 --arg 1=float:2.5"
                + " --arg 2=long:2 --print 0",
            Path.of(FOREIGN.directory(), "foreign.ptx"))
        .assertPrinted("2.5 5.0");
  }

  @Test
  void cubinsAndFatBinariesListTheirKernels(@TempDir Path folder) {
    Tools.require("ptxas");
    Path cubin = folder.resolve("k.cubin");
    Path fat = folder.resolve("k.fatbin");
    compiler().compile(Target.parse("sm_90"), ImageKind.CUBIN, DEFAULTS, FOREIGN).writeTo(cubin);
    Tools.run("fatbinary", "--64", "--create=" + fat, "--image3=kind=elf,sm=90,file=" + cubin);
    for (Source binary : List.of(Source.of(cubin), Source.of(fat))) {
      driver.modules.sources.put(binary.content(), FOREIGN.content().text());
      Program program = cuda().build(binary);
      assertThat(program.kernels()).map(Kernel::name).containsExactly("flip", "scale");
      assertScales(program);
      Bytes cut = binary.content().slice(0, binary.content().size() - 16);
      assertFails(ErrorCode.BAD_FILE, () -> cuda().build(Source.of("cut.bin", cut)), "cut.bin");
    }
  }

  @Test
  void ptxOfANewerToolkitRunsIfItNeedsNothingNew() {
    driver.device.version = 12080;
    assertScales(cuda().build(FOREIGN));
  }

  @Test
  void codeThatTheGpuCannotRunIsRefused() {
    driver.device.capability = 86;
    assertFails(ErrorCode.UNSUPPORTED, () -> cuda().build(ptxOf(DEFAULTS, saxpy())), "sm_90");
    Bytes newer = Bytes.utf8(FOREIGN.content().text().replace("sm_80", "sm_100"));
    assertFails(
        ErrorCode.UNSUPPORTED,
        () -> cuda().build(Source.of("new.ptx", newer)),
        "new.ptx",
        "build it for sm_86");
    assertFails(
        ErrorCode.COMPILE_FAILED,
        () -> cuda().build(Source.of("bad.ptx", Bytes.utf8("nonsense"))),
        "bad.ptx",
        "line 1");
  }

  @Test
  void aKernelThatFaultsLosesTheDevice() {
    Kernel scale = cuda().build(FOREIGN).kernel("scale");
    assertFails(
        ErrorCode.KERNEL_FAILED,
        () -> scale.run(Range.of(1), null, 2f, 1L),
        "'scale'",
        "CUDA_ERROR_ILLEGAL_ADDRESS");
    assertFails(ErrorCode.DEVICE_LOST, () -> cuda().allocateBytes(4), "restarted");
  }

  @Test
  void runningOutOfMemoryLosesNothing() {
    Buffer kept = cuda().copyOf(new int[] {7});
    for (MemoryKind kind : MemoryKind.values()) {
      assertFails(
          ErrorCode.OUT_OF_MEMORY, () -> cuda().allocateBytes(kind, StandInDevice.MEMORY - 1));
    }
    assertThat(kept.toIntArray()).containsExactly(7);
  }

  @Test
  void aRecordingReplaysAsOneGraph() {
    Kernel scale = cuda().build(FOREIGN).kernel("scale");
    Buffer values = cuda().copyOf(new float[] {1});
    Recording twice =
        cuda()
            .record(
                steps ->
                    steps
                        .launch(scale, Range.of(1), values, 2f, 1L)
                        .launch(scale, Range.of(1), values, 3f, 1L));
    driver.calls.clear();
    twice.run();
    assertThat(driver.calls).containsOnlyOnce("cuGraphLaunch").doesNotContain("cuLaunchKernel");
    assertThat(values.toFloatArray()).containsExactly(6);
  }

  @Test
  void anIntegratorSuppliesTheContextTheStreamAndMemory() {
    MemorySegment handle = MemorySegment.ofArray(new long[1]);
    driver.streams.cuStreamCreate(handle, 0);
    long stream = handle.get(ValueLayout.JAVA_LONG, 0);
    long address = driver.memory.allocate(MemoryKind.DEVICE, 8);
    driver.memory.cuMemsetD32Async(address, Float.floatToIntBits(3), 2, stream);
    try (Gantry shared = Gantry.open(CudaModule.inContext(StandInDevice.FOREIGN_CONTEXT, stream))) {
      Device device = shared.device("cuda");
      Kernel scale = device.build(FOREIGN).kernel("scale");
      device
          .newQueue()
          .launch(scale, Range.of(2), device.wrap(ScalarType.FLOAT, address, 2), 2f, 2L)
          .await();
      assertFails(
          ErrorCode.INVALID_ARGUMENT,
          () -> device.wrap(ScalarType.FLOAT, address + 4, 2),
          "ends after 4 bytes");
      assertFails(
          ErrorCode.INVALID_ARGUMENT, () -> device.wrap(ScalarType.FLOAT, 4096, 2), "0x1000");
    }
    assertThat(driver.calls).doesNotContain("cuDevicePrimaryCtxRetain", "cuStreamCreate");
    assertThat(driver.memory.at(address, 8).toArray(ValueLayout.JAVA_FLOAT)).containsExactly(6, 6);
    driver.memory.cuMemFree_v2(address);
    driver.streams.cuStreamDestroy_v2(stream);
  }

  @Test
  void virtualThreadsShareTheContext() throws Exception {
    Program program = cuda().build(FOREIGN);
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (Future<Object> done :
          threads.invokeAll(
              Collections.nCopies(32, Executors.callable(() -> assertScales(program))))) {
        done.get();
      }
    }
  }

  private void assertScales(Program program) {
    Buffer values = cuda().copyOf(new float[] {1, 2, 3});
    program.kernel("scale").run(Range.of(4), values, 2.5f, 2L);
    assertThat(values.toFloatArray()).containsExactly(2.5f, 5, 3);
  }
}

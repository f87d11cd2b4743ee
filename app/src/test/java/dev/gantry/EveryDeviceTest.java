package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;

/** The same kernels and the same Java code give the same results on every device. */
final class EveryDeviceTest extends OnCpu {
  @OnEveryDevice
  void runsTheExamples(String id) {
    Device device = Devices.open(id);
    Buffer y = device.copyOf(new float[] {1, 1, 1});
    device.build(saxpy()).kernel().run(Range.of(4), 2f, device.copyOf(new float[] {1, 2, 3}), y, 3);
    assertThat(y.toFloatArray()).containsExactly(3, 5, 7);

    Kernel reduce = device.build(Source.of(Path.of("../examples/reduce.cl"))).kernel();
    Buffer sums = device.allocate(ScalarType.FLOAT, 2);
    reduce.run(
        Range.of(128).withLocal(64),
        device.copyOf(tabulateFloats(128, i -> i)),
        sums,
        LocalMemory.of(64));
    assertThat(sums.toFloatArray()).containsExactly(2016, 6112);
  }

  @OnEveryDevice
  void linksSeveralFilesWithMacrosAndTypedefs(String id) {
    Device device = Devices.open(id);
    Kernel kernel =
        device
            .build(
                DEFAULTS.withDefine("GAIN", "1 + 2"),
                Source.openCl("int scaled(int x) { return x * (GAIN); }").named("scaled.cl"),
                Source.openCl(
                    """
                    typedef uint count;
                    typedef struct { int step; int base; } Line;
                    int scaled(int x);
                    kernel void k(global count *out, Line line) {
                      out[get_global_id(0)] = scaled(get_global_id(0) * line.step + line.base);
                    }
                    """))
            .kernel();
    assertThat(kernel.signature().parameters()).map(Parameter::name).containsExactly("out", "line");
    assertThat(kernel.signature().parameters().getFirst().type()).isEqualTo(ScalarType.UINT);
    Buffer out = device.allocate(ScalarType.INT, 3);
    kernel.run(Range.of(3), out, MemorySegment.ofArray(new int[] {10, 1}));
    assertThat(out.toIntArray()).containsExactly(3, 33, 63);
    assertFails(
        ErrorCode.INVALID_ARGUMENT, () -> kernel.run(Range.of(3), out, 1), "'line'", "8 bytes");
  }

  @OnEveryDevice
  void aSuggestedLocalSizeIsValid(String id) {
    Device device = Devices.open(id);
    Program program =
        device.build(
            Source.openCl(
                """
                kernel void any_size(global int *out) { out[get_global_id(0)] = get_local_size(0); }
                kernel __attribute__((reqd_work_group_size(5, 1, 1))) void fixed(global int *out) {
                  out[get_global_id(0)] = get_local_size(0);
                }
                """));
    Buffer out = device.allocate(ScalarType.INT, 960);
    for (Kernel kernel : program.kernels()) {
      Range range = kernel.withSuggestedLocalSize(Range.of(960));
      kernel.run(range, out);
      assertThat(range.local().x()).isBetween(5L, kernel.maxGroupSize());
      assertThat(out.toIntArray()).containsOnly((int) range.local().x());
    }
    assertThat(program.kernel("fixed").withSuggestedLocalSize(Range.of(960)).local().x())
        .isEqualTo(5);
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> program.kernel("any_size").run(Range.of(1 << 24).withLocal(1 << 24), out),
        "limit");
  }

  @OnEveryDevice
  void errorsHaveTheSameCodesAndNameTheLine(String id) {
    Device device = Devices.open(id);
    assertFails(
        ErrorCode.COMPILE_FAILED,
        () -> device.build(Source.openCl("kernel void k() {\n  unknown = 1;\n}").named("bad.cl")),
        "bad.cl:2",
        "unknown");
    assertFails(
        ErrorCode.LINK_FAILED,
        () ->
            device.build(
                Source.openCl(
                    "int missing(void); kernel void k(global int *v) { *v = missing(); }")),
        "missing");
  }

  @OnEveryDevice
  void editingAHeaderChangesTheNextResult(String id, @TempDir Path root) throws IOException {
    Device device = Devices.open(id);
    Path folder = Files.createDirectory(root.resolve("my kernels"));
    Path file =
        Files.writeString(
            folder.resolve("k.cl"),
            "#include \"value.h\"\r\nkernel void k(global int *v) { *v = VALUE; }");
    Buffer out = device.allocate(ScalarType.INT, 1);
    for (int value : new int[] {1, 2}) {
      Files.writeString(folder.resolve("value.h"), "#define VALUE " + value);
      device.build(Source.of(file)).kernel().run(Range.of(1), out);
      assertThat(out.toIntArray()).containsExactly(value);
    }
    assertThat(device.build(Source.of(file)).report().fromCache()).isTrue();
  }

  @OnEveryDevice
  void tooMuchLocalMemoryIsRefusedBeforeTheDriverSeesIt(String id) {
    Kernel kernel =
        Devices.open(id).build(Source.openCl("kernel void k(local int *v) { *v = 1; }")).kernel();

    assertFails(
        ErrorCode.OUT_OF_MEMORY,
        () -> kernel.run(Range.of(1), LocalMemory.of(1L << 40)),
        "kernel 'k' needs",
        "local");
  }

  @OnEveryDevice
  void aHeaderAboveALinkedFolderIsWatchedToo(String id, @TempDir Path root) throws IOException {
    Device device = Devices.open(id);
    Path real = Files.createDirectories(root.resolve("project/kernels"));
    Path file =
        Files.writeString(
            Files.createSymbolicLink(root.resolve("link"), real).resolve("k.cl"),
            "#include \"../value.h\"\nkernel void k(global int *v) { *v = VALUE; }");
    Buffer out = device.allocate(ScalarType.INT, 1);
    for (int value : new int[] {1, 2}) {
      Files.writeString(real.resolveSibling("value.h"), "#define VALUE " + value);
      device.build(Source.of(file)).kernel().run(Range.of(1), out);
      assertThat(out.toIntArray()).containsExactly(value);
    }
  }
}

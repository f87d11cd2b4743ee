package dev.gantry;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import dev.gantry.domain.Supplied;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Manifest;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** {@code printf} on the devices where Gantry formats it, and in the code for GPUs. */
final class PrintTest extends OnCpu {
  private static final Source PRINTING = resource("printing.cl");

  private final StringBuilder printed = new StringBuilder();

  private Program build(Device device, BuildOptions options, Source source) {
    Program program = device.build(options, source);
    program.printTo(printed::append);
    return program;
  }

  private Program build(String id) {
    return build(Devices.open(id), DEFAULTS, PRINTING);
  }

  @OnEveryLoweredDevice
  void everyFormatPrintsAsInC(String id) {
    Program program = build(id);
    Buffer result = program.device().copyOf(new int[] {9});
    program.kernel("formats").run(Range.of(1), result, 42, 1.125f, 0.1, 1L << 40);
    assertThat(printed.toString())
        .isEqualTo(
            """
            plain 100%
            -42 42 4294967254 52 ff FF B|   42|42   |-0042|+42| 42|042|0xff|010
            -42 214 -42 65494 -1099511627776 18446742974197923840 10000000000
            1.125000 1.12     -1.125 1.1     | 1.125000e+00 1E+00 1.125 1.125E-10 0x1.2p+0 +2
            0.10000000000000001 inf -INF   nan
            one|     two|three   |fo|yes|
            42,2,-3,4 fa,2a 1,2,65535 1099511627776,-1
            1.1,2.0,3.0,4.0 0.1,1e+100 0x2a,0x2a,0x2a,0x2a,0x2a,0x2a,0x2a,0x2a
            größe   42|42  |
            """);
    assertThat(result.toIntArray()).containsExactly(0);
  }

  @OnEveryLoweredDevice
  void outputIsInTheOrderOfBarriersAndThenOfWorkItems(String id) {
    Program program = build(id);
    program.kernel("each").run(Range.of(5000));
    program.kernel("phases").run(Range.of(2).withLocal(2));
    List<String> names = List.of("zero", "one", "two");
    assertThat(printed.toString())
        .isEqualTo(
            IntStream.range(0, 5000)
                    .mapToObj(i -> i % 2 == 0 ? ";" : names.get(i % 3) + " " + i + ";")
                    .collect(joining())
                + "a0 a1 b0 b1 ");
  }

  @OnEveryLoweredDevice
  void queuesAndRecordingsPrintInOrder(String id) {
    Program program = build(id);
    Buffer data = program.device().copyOf(new int[] {1});
    Launch both = program.kernel("both").bind(Range.of(1), data);
    Recording recording =
        program.device().record(steps -> steps.launch(both).fill(data, 7).launch(both));
    try (CommandQueue queue = program.device().newQueue()) {
      queue.launch(both);
      queue.replay(recording);
    }
    recording.run();
    assertThat(printed.toString().replace("reading 0\n", "").lines())
        .containsExactly("1", "2", "7", "8", "7");
  }

  @Test
  void theBufferIsNoPartOfTheSignature() {
    Kernel show = build("cpu").kernel("show");
    assertThat(show.signature().parameters())
        .extracting(Parameter::name)
        .containsExactly("data", "at");
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> show.run(Range.of(1)), "takes 2 argument(s)");
    Source bundle = compiler().bundle(List.of(Target.HOST), DEFAULTS, PRINTING).toSource();
    assertThat(compiler().inspect(bundle).images().getFirst().image().kernels())
        .contains(show.signature());

    build(cpu(), DEFAULTS, bundle).kernel("show").run(Range.of(1), ints(1), 0);
    assertThat(printed.toString()).isEqualTo("reading 0\n0\n");
  }

  @Test
  void aLaunchThatFailsPrintsWhatCameBefore() {
    Kernel show = build("cpu").kernel("show");
    assertFails(ErrorCode.OUT_OF_BOUNDS, () -> show.run(Range.of(1), ints(1), 3), "'data'");
    assertThat(printed.toString()).isEqualTo("reading 3\n");
  }

  @Test
  void tooMuchOutputFailsTheLaunchAndNotTheNext() {
    Program program =
        build(
            cpu(),
            DEFAULTS,
            Source.openCl(
                "kernel void flood(long16 v) { printf(\"%c\", 'x', v, v, v, v, v, v, v, v); }"));
    long[] wide = new long[16];
    assertFails(
        ErrorCode.KERNEL_FAILED, () -> program.kernel().run(Range.of(70_000), wide), "64 MiB");
    assertThat(printed.length()).isBetween(60_000, 69_999);
    printed.setLength(0);
    program.kernel().run(Range.of(2), wide);
    assertThat(printed.toString()).isEqualTo("xx");
  }

  @Test
  void ptxCallsTheDriverAndHasNoExtraParameter() {
    Artifact ptx = compiler().link(Target.parse("sm_80"), ImageKind.PTX, DEFAULTS, PRINTING);
    assertThat(ptx.content().text()).contains("vprintf");
    assertThat(ptx.image().kernels()).allMatch(kernel -> kernel.output().isEmpty());
    Tools.require("ptxas");
    assertThat(
            compiler()
                .link(Target.parse("sm_80"), ImageKind.CUBIN, DEFAULTS, ptx.toSource())
                .content()
                .size())
        .isPositive();
  }

  @Test
  void anAmdCodeObjectTakesTheBufferLast() {
    Artifact code = compiler().link(Target.parse("gfx942"), ImageKind.HSACO, DEFAULTS, PRINTING);
    assertThat(Manifest.findIn("code", code.content()).getFirst().kernels())
        .allMatch(kernel -> kernel.parameters().getLast().supplied() instanceof Supplied.Output);
  }

  @OnEveryLoweredDevice
  void cudaCHasTheFormatsOfC(String id) {
    Program program = build(Devices.open(id), DEFAULTS, resource("variables.cu"));
    program.kernel("report").run(Range.of(2).withLocal(2), -5L);
    assertThat(printed.toString()).isEqualTo("0: -5 8 1.50 abc\n1: -5 8 2.50 bbc\n");
  }

  @Test
  void recursionIsRefusedAsSuch() {
    assertFails(
        ErrorCode.UNSUPPORTED,
        () ->
            compile(
                "void f(int n) { if (n) f(n - 1); printf(\"%d\", n); } kernel void k() { f(2); }"),
        "recursion");
  }
}

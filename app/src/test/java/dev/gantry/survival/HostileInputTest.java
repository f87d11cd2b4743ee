package dev.gantry.survival;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gantry.Buffer;
import dev.gantry.OnCpu;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

@Timeout(120)
final class HostileInputTest extends OnCpu {
  private static final BuildOptions UNCACHED = DEFAULTS.withCache(false);

  /** Takes 2^39 steps to expand. */
  static final String ENDLESS_MACRO = doubling("", "M%d M%<d") + "M39";

  @AfterEach
  void theNextCompileWorks() {
    Buffer out = ints(1);
    compile(UNCACHED, "kernel void k(global int *out) { *out = 7; }").run(Range.of(1), out);
    assertThat(out.toIntArray()).containsExactly(7);
  }

  @Test
  void bitcodeThatIsCutOrCorruptIsRefusedOrStillValid() {
    byte[] whole =
        compiler().compile(Target.PORTABLE, kindOf("bc"), DEFAULTS, saxpy()).content().toArray();
    var random = new Random(1);
    for (int i = 0; i < Scale.of(4, 200); i++) {
      byte[] cut = Arrays.copyOf(whole, 4 + random.nextInt(whole.length / 2));
      assertExitStatus(3, () -> cpu().build(Source.of("cut.bc", Bytes.copyOf(cut))));

      byte[] flipped = whole.clone();
      flipped[4 + random.nextInt(whole.length - 4)] ^= (byte) (1 + random.nextInt(255));
      try {
        cpu().build(UNCACHED, Source.of("flipped.bc", Bytes.copyOf(flipped))).close();
      } catch (GantryException e) {
        assertThat(e.code().exitStatus()).as(e.getMessage()).isBetween(2, 4);
      }
    }
  }

  @Test
  void badInlineAssemblyIsAnError() {
    assertFails(
        ErrorCode.COMPILE_FAILED,
        () -> gantry().load(Source.c("void f(void) { __asm__(\"nonsense 1, 2\"); }")),
        "nonsense");
    assertFails(
        ErrorCode.COMPILE_FAILED,
        () ->
            gantry().load(Source.llvmIr("module asm \"nonsense\"\ndefine void @f() { ret void }")),
        "nonsense");
  }

  @Test
  void anUnknownProcessorIsNamed() {
    assertThatThrownBy(
            () ->
                compiler()
                    .compile(
                        Target.parse("x86_64-linux-gnu:abacus"),
                        ImageKind.OBJECT,
                        DEFAULTS,
                        saxpy()))
        .isInstanceOf(GantryException.class)
        .hasMessageContaining("abacus");
  }

  @Test
  void deepNestingIsACompileError() {
    for (String value :
        List.of("(".repeat(100_000) + "1" + ")".repeat(100_000), "~".repeat(200_000) + "1")) {
      assertExitStatus(
          3, () -> compile("kernel void k(global int *out) { *out = " + value + "; }"));
    }
  }

  @Test
  void anEndlessTemplateIsACompileError() {
    String endless = "template <int N> struct S { enum { v = S<N + 1>::v }; }; int x = S<0>::v;";

    assertFails(
        ErrorCode.COMPILE_FAILED,
        () -> cpu().build(Source.of("t.cu", Bytes.utf8(endless))),
        "depth");
  }

  @Test
  void aHeaderThatIncludesItselfIsACompileError(@TempDir Path folder) throws IOException {
    Path file = Files.writeString(folder.resolve("loop.cl"), "#include \"loop.cl\"\n");

    assertFails(ErrorCode.COMPILE_FAILED, () -> cpu().build(Source.of(file)), "nested too deeply");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aCompilerStopsAtItsMemoryLimit() {
    System.setProperty("gantry.compiler.memoryMib", "100");
    try {
      assertFails(
          ErrorCode.COMPILER_CRASHED,
          () ->
              compile(
                  UNCACHED.withDefine("ONCE", "1"),
                  doubling("x", "SAME(M%d M%<d)") + "#define SAME(text) text\nM39"),
          "out of memory",
          "100 MiB");
    } finally {
      System.clearProperty("gantry.compiler.memoryMib");
    }
  }

  @Test
  void anInterruptCancelsABuild() {
    CompletableFuture.delayedExecutor(50, TimeUnit.MILLISECONDS)
        .execute(Thread.currentThread()::interrupt);

    assertFails(ErrorCode.CANCELLED, () -> compile(ENDLESS_MACRO), "interrupted");
    assertThat(Thread.interrupted()).isTrue();
  }

  @Test
  void aHugePrivateArrayRunsOrIsRefused() {
    String source =
        "kernel void k(global int *out) { int a[SIZE]; int id = get_global_id(0); for (long i = 0;"
            + " i < SIZE; i += 1024) a[i] = i + id; out[id] = a[out[id] + 1024]; }";
    Buffer out = ints(2);

    compile(DEFAULTS.withDefine("SIZE", "10000000"), source).run(Range.of(2), out);

    assertThat(out.toIntArray()).containsExactly(1024, 1025);
    assertFails(
        ErrorCode.OUT_OF_MEMORY,
        () -> compile(DEFAULTS.withDefine("SIZE", "(1L << 40)"), source).run(Range.of(2), out),
        "private memory");
  }

  private static String doubling(String first, String twice) {
    return IntStream.range(0, 39)
        .mapToObj(i -> "#define M" + (i + 1) + " " + twice.formatted(i) + "\n")
        .collect(joining("", "#define M0 " + first + "\n", ""));
  }

  private static void assertExitStatus(int status, Runnable build) {
    assertThatThrownBy(build::run)
        .isInstanceOfSatisfying(
            GantryException.class,
            e -> assertThat(e.code().exitStatus()).as(e.getMessage()).isEqualTo(status));
  }
}

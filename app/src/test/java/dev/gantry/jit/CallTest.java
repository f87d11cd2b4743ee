package dev.gantry.jit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.Gantry;
import dev.gantry.Kernel;
import dev.gantry.OnCpu;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.FunctionType;
import dev.gantry.domain.NativeType;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

final class CallTest extends OnCpu {
  interface Numbers {
    double mix(byte a, short b, long c, float d, boolean negate);

    int first(MemorySegment values);

    default int twiceFirst(MemorySegment values) {
      return 2 * first(values);
    }
  }

  interface Wrong {
    int first(long values);
  }

  private final NativeModule module =
      gantry()
          .load(
              Source.c(
                  """
      double mix(unsigned char a, short b, long c, float d, _Bool negate) { return (negate ? -1 : 1) * (a + b + c + d); }
      int first(const int *values) { return *values; }
      """));

  @AfterEach
  void close() {
    module.close();
  }

  @Test
  void anInterfaceIsBound() {
    Numbers numbers = module.bind(Numbers.class);
    assertThat(numbers.mix((byte) 200, (short) -1, 3, 0.5f, true)).isEqualTo(-202.5);
    try (Arena arena = Arena.ofConfined()) {
      assertThat(numbers.twiceFirst(arena.allocateFrom(ValueLayout.JAVA_INT, 21))).isEqualTo(42);
    }
    module.close();
    assertFails(ErrorCode.CLOSED, () -> numbers.mix((byte) 0, (short) 0, 0, 0, false), "closed");
  }

  @Test
  void aHandleIsExact() throws Throwable {
    MethodHandle mix =
        module.handle(
            "mix",
            MethodType.methodType(
                double.class, byte.class, short.class, long.class, float.class, boolean.class));
    assertThat((double) mix.invokeExact((byte) 1, (short) 2, 3L, 4f, false)).isEqualTo(10);
  }

  @Test
  void wrongTypesAreRefusedBeforeAnyCall() {
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> module.bind(Wrong.class),
        "first",
        "values",
        "MemorySegment");
    assertFails(
        ErrorCode.INVALID_ARGUMENT,
        () -> module.function("mix").call(1, 2, 3L, 4.0, true),
        "'d'",
        "float");
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> module.function("first").call(), "1");
  }

  @Test
  void anArgumentListGoesThroughATrampoline() {
    assertThat(module.function("mix").call((byte) 200, (short) -1, 3L, 0.5f, true))
        .isEqualTo(-202.5);
  }

  @Test
  void anExternalVariadicFunctionIsCalled() {
    FunctionType type =
        FunctionType.of(NativeType.of(ScalarType.INT), NativeType.POINTER, NativeType.STRING)
            .withVariableArguments();
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(64);
      assertThat(module.function("sprintf", type).call(text, "%d %.1f %s", 7, 2.5f, "é"))
          .isEqualTo(8);
      assertThat(text.getString(0)).isEqualTo("7 2.5 é");
    }
  }

  @Test
  void theProfilerCountsKernelsAndFunctions() {
    try (Gantry gantry = Gantry.open()) {
      NativeFunction function = gantry.load(Source.c("void f(void) {}")).function("f");
      Kernel kernel = gantry.device("cpu").build(Source.openCl("kernel void k() {}")).kernel();
      function.call();
      gantry.profiler().setEnabled(true);
      function.call();
      function.call();
      kernel.run(Range.of(1));
      assertThat(gantry.profiler().report())
          .extracting(entry -> entry.name() + entry.calls())
          .containsExactlyInAnyOrder("f2", "k1");
      gantry.profiler().reset();
      assertThat(gantry.profiler().report()).isEmpty();
    }
  }
}

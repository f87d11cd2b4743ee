package dev.gantry.jit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gantry.OnCpu;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.math.BigInteger;
import java.nio.file.Path;
import java.util.function.DoubleUnaryOperator;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class SymbolTest extends OnCpu {
  private static final Source USER =
      Source.llvmIr(
          """
      declare i32 @toupper(i32)
      define i32 @f(i32 %x) {
        %y = call i32 @toupper(i32 %x)
        ret i32 %y
      }
      """);

  @Test
  void theNearestDefinitionWins() {
    try (NativeModule dependency = gantry().load(Source.c("int toupper(int x) { return 1; }"));
        NativeModule other = gantry().load(Source.c("int three(int x) { return 3; }"))) {
      ModuleSpec spec = ModuleSpec.of("user", USER);
      assertThat(resultOf(spec)).isEqualTo((int) 'A');
      assertThat(resultOf(spec.withDependency(dependency))).isEqualTo(1);
      assertThat(resultOf(spec.withFunction("toupper", IntUnaryOperator.class, _ -> 2)))
          .isEqualTo(2);
      assertThat(resultOf(spec.withSymbol("toupper", other.lookup("three").orElseThrow())))
          .isEqualTo(3);
    }
  }

  @Test
  void aNamedLibraryComesBeforeTheProcess(@TempDir Path folder) {
    Path library = folder.resolve("libmine.so");
    compiler()
        .link(
            Target.HOST,
            ImageKind.SHARED_LIBRARY,
            DEFAULTS,
            Source.c("int toupper(int x) { return 9; }"))
        .writeTo(library);
    assertThat(
            resultOf(
                ModuleSpec.of("user", USER)
                    .withOptions(DEFAULTS.withLibrary("mine").withLibraryDirectory(folder))))
        .isEqualTo(9);
  }

  @Test
  void theCompilersHelpersAreBuiltIn() {
    try (NativeModule module =
        gantry()
            .load(
                Source.c(
                    """
        long divide(long a, long b) { return (long)(((__int128)a << 64) / ((__int128)b << 32) >> 32); }
        long rest(long a, long b) { return (long)(((unsigned __int128)a << 64) % b); }
        double rounded(double x) { volatile _Float16 half = x; return half; }
        """))) {
      assertThat(module.function("divide").call(-84L, 2L)).isEqualTo(-42L);
      assertThat(module.function("rest").call(5L, 1000L))
          .isEqualTo(BigInteger.valueOf(5).shiftLeft(64).mod(BigInteger.valueOf(1000)).longValue());
      assertThat(module.function("rounded").call(0.1))
          .isEqualTo((double) Float.float16ToFloat(Float.floatToFloat16(0.1f)));
    }
  }

  @Test
  void oneErrorListsEveryUnresolvedSymbol() {
    assertFails(
        ErrorCode.LINK_FAILED,
        () ->
            gantry()
                .load(
                    Source.c("int one(void); extern int two; int f(void) { return one() + two; }")),
        "one",
        "two");
  }

  @Test
  void anExceptionInAnUpcallReachesTheCaller() {
    var thrown = new IllegalStateException("from Java");
    try (NativeModule module =
        gantry()
            .load(
                ModuleSpec.of("user", USER)
                    .withFunction(
                        "toupper",
                        IntUnaryOperator.class,
                        x -> {
                          if (x < 0) {
                            throw thrown;
                          }
                          return x;
                        }))) {
      assertThatThrownBy(() -> module.function("f").call(-1)).isSameAs(thrown);
      assertThat(module.function("f").call(4)).isEqualTo(4);
    }
  }

  @Test
  void aJavaFunctionOfAnotherTypeIsRefused() {
    assertThatThrownBy(
            () ->
                gantry()
                    .load(
                        ModuleSpec.of("user", USER)
                            .withFunction("toupper", DoubleUnaryOperator.class, x -> x)))
        .isInstanceOf(GantryException.class)
        .hasMessageContaining("toupper");
  }

  private static Object resultOf(ModuleSpec spec) {
    try (NativeModule module = gantry().load(spec)) {
      return module.function("f").call((int) 'a');
    }
  }
}

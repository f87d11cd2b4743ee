package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.PassPoint;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.FrontEnd;
import dev.gantry.ports.PipelinePass;
import dev.gantry.ports.SymbolResolver;
import dev.gantry.ports.plugin.BackendModule;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * A back end's own steps and symbols take part in a build without any change to the application.
 */
final class BackendTest {
  private static final ImageKind FORMULA = new ImageKind("formula");

  /** A test double: a language whose program is one expression of {@code i}. */
  static final class FakeFormulaFrontEnd implements FrontEnd {
    @Override
    public String name() {
      return "formula";
    }

    @Override
    public String version() {
      return "1";
    }

    @Override
    public boolean supports(Target target) {
      return true;
    }

    @Override
    public Set<ImageKind> accepts() {
      return Set.of(FORMULA);
    }

    @Override
    public ImageKind produces() {
      return ImageKind.OPENCL_C;
    }

    @Override
    public Image compile(Image source, BuildContext context) {
      return source.convertedTo(
          produces(),
          Bytes.utf8(
              "int host_toupper(int); kernel void k(global int *out) { int i = get_global_id(0); out[i] = "
                  + source.content().text()
                  + "; }"));
    }
  }

  /** A test double: offers the C library's functions under a prefix. */
  static final class FakeResolver implements SymbolResolver {
    @Override
    public Optional<MemorySegment> resolve(String symbol) {
      return java.lang.foreign.Linker.nativeLinker()
          .defaultLookup()
          .find(symbol.replaceFirst("^host_", ""));
    }
  }

  static final class FakeBackend extends BackendModule {
    @Override
    protected void configure() {
      addStep(FakeFormulaFrontEnd.class);
      addSymbolResolver(FakeResolver.class);
      addPass(new PipelinePass("tidy", PassPoint.AFTER_OPTIMIZATION, "globaldce"));
    }
  }

  @Test
  void aRouteIsPlannedThroughTheStepsOfSeveralBackEnds() {
    try (Gantry gantry = Gantry.open(new FakeBackend(), llvm(), new FakeBackend())) {
      Device cpu = gantry.device("cpu");
      Buffer out = cpu.allocate(ScalarType.INT, 21);
      cpu.build(
              BuildOptions.defaults().withVectorWidth(8),
              new Source("f", FORMULA, Bytes.utf8("i & 1 ? host_toupper('a' + i) : i"), ""))
          .kernel()
          .run(Range.of(21), out);
      assertThat(out.toIntArray())
          .containsExactly(IntStream.range(0, 21).map(i -> i % 2 == 1 ? 'A' + i : i).toArray());
    }
  }

  @Test
  void aPluginResolvesSymbolsOfHostModules() {
    try (Gantry gantry = Gantry.open(new FakeBackend(), llvm())) {
      Source source = Source.c("int host_toupper(int); int f(void) { return host_toupper('a'); }");
      assertThat(gantry.load(source).function("f").call()).isEqualTo((int) 'A');
    }
  }

  @Test
  void replacingThePipelineSaysWhichPassesAreBypassed() {
    try (Gantry gantry = Gantry.open(new FakeBackend(), llvm())) {
      BuildOptions options = BuildOptions.defaults().withPasses("default<O1>");
      assertThat(
              gantry
                  .compiler()
                  .compile(Target.HOST, ImageKind.OBJECT, options, OnCpu.saxpy())
                  .report()
                  .warnings())
          .singleElement()
          .asString()
          .contains("bypassed", "tidy");
    }
  }

  @Test
  void anInputThatNoStepTakesIsUnsupported() {
    try (Gantry gantry = Gantry.open()) {
      OnCpu.assertFails(
          ErrorCode.UNSUPPORTED,
          () -> gantry.device("cpu").build(new Source("f", FORMULA, Bytes.utf8("i"), "")),
          "f: ",
          "formula");
    }
  }

  @Test
  void onlyTheChosenBackEndsOfferDevices() {
    try (Gantry gantry = Gantry.open(new FakeBackend())) {
      assertThat(gantry.devices()).isEmpty();
      OnCpu.assertFails(
          ErrorCode.DEVICE_UNAVAILABLE, () -> gantry.device("cpu"), "gantry-adapters-llvm");
    }
  }

  private static BackendModule llvm() {
    return ServiceLoader.load(BackendModule.class).stream()
        .filter(backend -> backend.type().getSimpleName().equals("LlvmModule"))
        .findFirst()
        .orElseThrow()
        .get();
  }
}

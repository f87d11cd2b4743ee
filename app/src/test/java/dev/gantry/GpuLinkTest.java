package dev.gantry;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Inspection;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.ports.PostProcessor;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class GpuLinkTest extends OnCpu {
  private static final Target GFX942 = Target.parse("gfx942");
  private static final Target SM_90 = Target.parse("sm_90");
  private static final Source CALLER =
      Source.openCl("float twice(float); kernel void k(global float *x) { x[0] = twice(x[0]); }")
          .named("caller.cl");
  private static final Source CALLEE =
      Source.openCl("float twice(float x) { return 2 * x; }").named("callee.cl");

  @Test
  void manyAmdObjectsBecomeOneCodeObject() {
    // The names differ and the lengths do not, so one object can stand for all.
    String object =
        object("gfx942", Source.openCl("kernel void fill000(global int *x) { x[0] = 1; }"))
            .content()
            .latin1();
    Source[] objects =
        IntStream.range(100, 356)
            .mapToObj(
                i ->
                    Source.of(
                        i + ".o",
                        Bytes.copyOf(object.replace("fill000", "fill" + i).getBytes(ISO_8859_1))))
            .toArray(Source[]::new);
    Inspection linked =
        compiler().inspect(compiler().link(GFX942, ImageKind.HSACO, DEFAULTS, objects).toSource());
    assertThat(linked.resources()).hasSize(256).containsKeys("fill100", "fill355");
  }

  @Test
  void amdSourcesThatCallEachOtherAreMergedFirst() {
    Inspection linked =
        compiler()
            .inspect(compiler().link(GFX942, ImageKind.HSACO, DEFAULTS, CALLER, CALLEE).toSource());
    assertThat(linked.resources().get("k")).containsEntry("wavefrontSize", 64L);
    assertThat(linked.image().imports()).isEmpty();
  }

  @Test
  void amdObjectsThatCallEachOtherAreRefused() {
    assertAmdLinkFails(
        List.of(object("gfx942", CALLER), object("gfx942", CALLEE)), "twice", "registers");
  }

  @Test
  void anUndefinedAmdSymbolIsNamed() {
    assertAmdLinkFails(List.of(CALLER), "twice", "caller.cl");
    assertAmdLinkFails(List.of(object("gfx942", CALLER)), "twice");
  }

  @Test
  void mixedAmdArchitecturesAreRefused() {
    assertAmdLinkFails(
        List.of(object("gfx942", saxpy()).named("a.o"), object("gfx90a", CALLEE).named("b.o")),
        "a.o",
        "b.o",
        "gfx90a");
  }

  @Test
  void mixedWavefrontSizesAreRefused() {
    Source other = Source.openCl("kernel void other(global int *x) { x[0] = 1; }");
    assertFails(
        ErrorCode.LINK_FAILED,
        () ->
            compiler()
                .link(
                    Target.parse("gfx1100"),
                    ImageKind.HSACO,
                    DEFAULTS,
                    object("gfx1100", saxpy()).named("a.o"),
                    object("amdgcn-amd-amdhsa:gfx1100:+wavefrontsize64", other).named("b.o")),
        "a.o",
        "b.o",
        "wave32",
        "wave64");
  }

  @Test
  void onePtxBecomesACubinThatKeepsItsSignatures() {
    Tools.require("ptxas");
    Inspection cubin =
        compiler()
            .inspect(compiler().link(SM_90, ImageKind.CUBIN, DEFAULTS, ptx(suite())).toSource());
    assertThat(cubin.image().kernels()).hasSize(12);
    assertThat(cubin.resources().get("saxpy").get("registers")).isPositive();
  }

  @Test
  void severalPtxFilesAreLinked() {
    Tools.require("nvlink");
    Artifact cubin = compiler().link(SM_90, ImageKind.CUBIN, DEFAULTS, ptx(CALLER), ptx(CALLEE));
    assertThat(compiler().inspect(cubin.toSource()).resources()).containsKey("k");
    assertFails(
        ErrorCode.LINK_FAILED,
        () -> compiler().link(SM_90, ImageKind.CUBIN, DEFAULTS, ptx(CALLER), ptx(saxpy())),
        "twice");
  }

  @Test
  void withoutPtxasThereIsPtxButNoCubin(@TempDir Path folder) {
    Tools.with(
        "ptxas",
        folder.resolve("absent"),
        () -> {
          try (Gantry gantry = Gantry.open()) {
            assertThat(
                    gantry
                        .compiler()
                        .link(SM_90, SM_90.loadableKind(), DEFAULTS, saxpy())
                        .content()
                        .text())
                .contains(".entry saxpy");
            assertFails(
                ErrorCode.TOOL_UNAVAILABLE,
                () -> gantry.compiler().link(SM_90, ImageKind.CUBIN, DEFAULTS, saxpy()),
                "ptxas",
                "CUDA_HOME");
          }
        });
  }

  @Test
  void aPostProcessorTakesExactlyOneBinaryByDefault() {
    Image a = Image.of("a.ptx", ImageKind.PTX, Bytes.utf8("a"));
    Image b = Image.of("b.ptx", ImageKind.PTX, Bytes.utf8("b"));
    assertThat(PostProcessor.single(List.of(a), "join them")).isEqualTo(a);
    assertFails(
        ErrorCode.LINK_FAILED,
        () -> PostProcessor.single(List.of(a, b), "join them"),
        "a.ptx",
        "b.ptx",
        "join them");
    assertFails(ErrorCode.INVALID_ARGUMENT, () -> PostProcessor.single(List.of(), ""), "no binary");
  }

  private static Source object(String target, Source source) {
    return compiler().compile(Target.parse(target), ImageKind.OBJECT, DEFAULTS, source).toSource();
  }

  private static Source ptx(Source source) {
    return compiler().compile(SM_90, ImageKind.PTX, DEFAULTS, source).toSource();
  }

  private static void assertAmdLinkFails(List<Source> inputs, String... fragments) {
    assertFails(
        ErrorCode.LINK_FAILED,
        () -> compiler().link(GFX942, ImageKind.HSACO, DEFAULTS, inputs.toArray(Source[]::new)),
        fragments);
  }
}

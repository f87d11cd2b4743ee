package dev.gantry.metal;

import dev.gantry.OnCpu;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;

/** MSL is made on any system. */
final class MslTest extends OnCpu {
  @Test
  void whatMetalLacksIsRefusedWithItsLine() {
    String doubles = "kernel void k(global double *v) {\n  *v *= 3;\n}";
    assertFails(
        ErrorCode.UNSUPPORTED, () -> translate(Source.openCl(doubles)), ":2", "double precision");
    assertFails(
        ErrorCode.UNSUPPORTED,
        () -> translate(asIfMadeElsewhere(spirvOf(Target.VULKAN, doubles))),
        "double precision");
    assertFails(
        ErrorCode.UNSUPPORTED,
        () -> translate(spirvOf(Target.METAL, "kernel void k(global long *v) { atom_inc(v); }")),
        "64-bit atomics");
  }

  @Test
  void spirvThatIsDamagedOrForOpenClIsRefused() {
    Bytes whole = spirvOf(Target.METAL, "kernel void k(global int *v) { *v = 1; }").content();
    assertFails(
        ErrorCode.BAD_FILE, () -> translate(Source.of("cut.spv", whole.slice(0, 24))), "cut.spv");
    assertFails(
        ErrorCode.COMPILE_FAILED,
        () -> translate(Source.of("open.spv", whole.slice(0, whole.size() - 4))),
        "open.spv",
        "spirv-val");
    assertFails(
        ErrorCode.UNSUPPORTED,
        () -> translate(asIfMadeElsewhere(spirvOf(Target.parse("spirv64"), "kernel void k() {}"))),
        "for OpenCL");
  }

  private static Source spirvOf(Target target, String code) {
    return compiler().compile(target, ImageKind.SPIRV, DEFAULTS, Source.openCl(code)).toSource();
  }

  private static Source asIfMadeElsewhere(Source spirv) {
    return Source.of(
        "other.spv",
        Bytes.copyOf(
            spirv
                .content()
                .latin1()
                .replace("{gantry", "{others")
                .getBytes(StandardCharsets.ISO_8859_1)));
  }

  private static void translate(Source source) {
    compiler().compile(Target.METAL, ImageKind.MSL, DEFAULTS, source);
  }
}

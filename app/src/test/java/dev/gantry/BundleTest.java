package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.Bundle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

final class BundleTest extends OnCpu {
  private static final String TOOL = "llvm-offload-binary-22";

  @ParameterizedTest
  @ValueSource(strings = {"host", "portable"})
  void aDeviceFindsItsImage(String target) {
    assertRunsSaxpy(bundle("sm_90", target, "gfx942"));
  }

  @Test
  void anExactImageIsPreferredToPortableIr() {
    Source marker = Source.openCl("kernel void k(global int *out) { out[0] = MARK; }");
    List<Bundle.Entry> entries =
        Stream.of(Target.PORTABLE, Target.HOST)
            .map(
                target ->
                    compiler()
                        .bundle(
                            List.of(target),
                            DEFAULTS.withDefine("MARK", target.isHost() ? "1" : "2"),
                            marker))
            .flatMap(artifact -> Bundle.read(artifact.toSource()).entries().stream())
            .toList();
    Buffer out = ints(1);
    cpu().build(new Bundle(entries).toSource("both")).kernel().run(Range.of(1), out);
    assertThat(out.toIntArray()).containsExactly(1);
    assertThat(entries.getLast().properties().values())
        .anyMatch(value -> value.contains("MARK") || value.equals("1"));
  }

  @Test
  void aBundleWithNothingForTheDeviceListsWhatItHolds() {
    assertFails(
        ErrorCode.UNSUPPORTED, () -> cpu().build(bundle("sm_90", "gfx942")), "sm_90", "gfx942");
  }

  @Test
  void aBundleOfFormatOneStillOpensWhole() {
    Source stored = resource("format-1.bundle");
    assertThat(compiler().inspect(stored).images())
        .hasSize(3)
        .allSatisfy(
            image ->
                assertThat(image.image().kernels())
                    .extracting(KernelSignature::name)
                    .containsExactly("saxpy"));
    assertRunsSaxpy(stored);
  }

  @Test
  void llvmReadsOurs(@TempDir Path folder) throws IOException {
    Source bundle = bundle("sm_90", "gfx942");
    Path file = Files.write(folder.resolve("k.bundle"), bundle.content().toArray());
    Path image = folder.resolve("image");
    Tools.run(TOOL, file, "--image=file=" + image + ",arch=gfx942");
    assertThat(Bytes.read(image)).isEqualTo(Bundle.read(bundle).entries().getLast().content());
  }

  @Test
  void weReadLlvmsAlsoOutOfAnObject(@TempDir Path folder) {
    Path bitcode = folder.resolve("k.bc");
    Path file = folder.resolve("k.bundle");
    compiler().compile(Target.PORTABLE, kindOf("bc"), DEFAULTS, saxpy()).writeTo(bitcode);
    Tools.run(
        TOOL,
        "-o",
        file,
        "--image=file=" + bitcode + ",triple=spir64-unknown-unknown,arch=generic,kind=openmp");
    assertRunsSaxpy(Source.of(file));
    assertRunsSaxpy(
        compiler()
            .embed(
                Source.of(file),
                Target.HOST,
                ImageKind.OBJECT,
                DEFAULTS,
                Source.c("int f(void) { return 1; }"))
            .toSource());
  }

  @Test
  void damageGivesAClearErrorOrLeavesTheImagesWhole() {
    Source bundle = bundle("sm_75", "portable");
    List<Bytes> images = Bundle.read(bundle).entries().stream().map(Bundle.Entry::content).toList();
    var random = new Random(7);
    int refused = 0;
    for (int round = 0; round < 3000; round++) {
      byte[] bytes = bundle.content().toArray();
      int position = random.nextInt(random.nextBoolean() ? 200 : bytes.length);
      bytes[position] ^= (byte) random.nextInt(1, 256);
      Bytes damaged = Bytes.copyOf(round % 4 == 0 ? Arrays.copyOf(bytes, position) : bytes);
      try {
        assertThat(Bundle.read(new Source("damaged", ImageKind.BUNDLE, damaged, "")).entries())
            .extracting(Bundle.Entry::content)
            .as("round " + round)
            .isSubsetOf(images);
      } catch (GantryException e) {
        assertThat(e).hasMessageContaining("damaged");
        refused++;
      }
    }
    assertThat(refused).isGreaterThan(1500);
  }

  private static Source bundle(String... targets) {
    return compiler()
        .bundle(Stream.of(targets).map(Target::parse).toList(), DEFAULTS, saxpy())
        .toSource();
  }
}

package dev.gantry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.OnCpu;
import dev.gantry.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class CompileCommandTest {
  @TempDir Path folder;
  private Path kernel;

  @BeforeEach
  void writeKernel() throws IOException {
    kernel = Files.writeString(folder.resolve("saxpy.cl"), OnCpu.saxpy().content().text());
  }

  @Test
  void theExtensionChoosesTheForm() {
    Path ptx = folder.resolve("k.PTX");
    Invocation.of("compile %s --target sm_90 -o %s", kernel, ptx).assertPrinted("");
    assertThat(ptx).content().contains(".target sm_90", ".entry saxpy");
    assertThat(Invocation.of("inspect %s --json", ptx).out())
        .contains("\"saxpy\"", "sm_90", "float");
  }

  @Test
  void ptxFilesAreLinkedForTheirOwnTarget() throws IOException {
    Tools.require("nvlink");
    Path other = Files.writeString(folder.resolve("other.cl"), "kernel void other() {}");
    Path[] files = {folder.resolve("a.ptx"), folder.resolve("b.ptx"), folder.resolve("ab.cubin")};
    Invocation.of("compile %s --target sm_75 -o %s", kernel, files[0]).assertPrinted("");
    Invocation.of("compile %s --target sm_75 -o %s", other, files[1]).assertPrinted("");
    Invocation.of("link %s %s -o %s", files).assertPrinted("");
    assertThat(Invocation.of("inspect %s", files[2]).out()).contains("sm_75", "saxpy", "other");
  }

  @Test
  void checkingWritesNothing() throws IOException {
    Invocation.of("compile %s --check", kernel).assertPrinted("");
    Files.writeString(kernel, "kernel void k() { oops; }");
    Invocation.of("compile %s --check", kernel).assertFailed(3, "saxpy.cl:1:19");
    assertThat(folder.toFile().list()).containsExactly("saxpy.cl");
  }

  @Test
  void aFailedBuildKeepsTheOldOutputAndNoInputIsOverwritten() throws IOException {
    String source = Files.readString(kernel);
    Path link = Files.createSymbolicLink(folder.resolve("link.ll"), kernel);
    Invocation.of("compile %s --emit ll -o %s", kernel, kernel).assertFailed(2, "input");
    Invocation.of("compile %s -o %s", kernel, link).assertFailed(2, "input");
    assertThat(kernel).hasContent(source);
    Path old = Files.writeString(folder.resolve("old.o"), "old");
    Invocation.of("compile %s -D saxpy=( -o %s", kernel, old).assertFailed(3, "error");
    assertThat(old).hasContent("old");
  }

  @Test
  void passesThatLoseAKernelAreRefused() {
    Invocation.of(
            "compile %s --target sm_90 --passes internalize,globaldce -o %s",
            kernel, folder.resolve("k.ptx"))
        .assertFailed(3, "saxpy");
    Invocation.of("compile %s --passes nonsense -o %s", kernel, folder.resolve("k.o"))
        .assertFailed(2, "nonsense");
  }

  @Test
  void eachCompileDumpsToItsOwnFolder() {
    Path dumps = folder.resolve("dumps");
    for (int i = 0; i < 2; i++) {
      Invocation.of("compile %s --dump-ir %s --timings -o %s", kernel, dumps, folder.resolve("k.o"))
          .assertFailed(0, " ms");
    }
    assertThat(dumps.toFile().listFiles())
        .hasSize(2)
        .allSatisfy(
            each ->
                assertThat(each.list())
                    .hasSizeGreaterThan(2)
                    .allMatch(name -> name.matches("\\d\\d-.*")));
  }

  @Test
  void irFromANewerLlvmNamesBothVersions() throws IOException {
    Path text = Files.writeString(folder.resolve("new.ll"), "define void @f() {\n  ret void\n}\n");
    Path bitcode = folder.resolve("new.bc");
    Tools.run("llvm-as-22", text, "-o", bitcode);
    Invocation.of("compile %s -o %s", bitcode, folder.resolve("k.o"))
        .assertFailed(3, "LLVM22", "20.1");
  }

  @Test
  void aBundleComesApartAgain() {
    Path bundle = folder.resolve("k.bundle");
    Path parts = folder.resolve("parts");
    Invocation.of("bundle %s --target sm_90 --target gfx942 -o %s", kernel, bundle)
        .assertPrinted("");
    assertThat(Invocation.of("unbundle %s -o %s", bundle, parts).out().lines())
        .hasSize(2)
        .allSatisfy(
            file -> assertThat(Invocation.of("inspect %s", Path.of(file)).out()).contains("saxpy"));
    Invocation.of("unbundle %s -o %s", kernel, parts).assertFailed(2, "not a bundle");
  }

  @Test
  void targetsAreListed() {
    assertThat(Invocation.of("targets").out()).contains("LLVM 20", "nvptx64");
    assertThat(Invocation.of("targets gfx942").out()).contains("gfx90a", "llvm.amdgcn.");
  }
}

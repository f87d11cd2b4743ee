package dev.gantry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class TraceTest {
  private static final String RUN =
      "run %s --global 2 --arg a=2 --arg x=1,2 --arg y=zeros:2 --arg n=2";

  @TempDir Path folder;
  private Path source;

  @BeforeEach
  void copyTheKernel() throws IOException {
    source = Files.copy(Path.of("../examples/saxpy.cl"), folder.resolve("saxpy.cl"));
  }

  @Test
  void aTraceHasASliceForEachCompileCopyAndLaunch() {
    Path trace = folder.resolve("trace.json");

    Invocation.of(RUN + " --print y --trace %s", source, trace).assertPrinted("2.0 4.0");

    assertThat(trace)
        .content()
        .startsWith("{\"traceEvents\": [")
        .containsPattern(
            "\"clang\", \"ph\": \"X\".*\"cat\": \"compile\", \"ts\": [\\d.]+, \"dur\": [\\d.]+,")
        .containsPattern("\"write\".*\"copy\".*\"bytes\": 8")
        .containsPattern("\"saxpy\".*\"launch\".*\"work-items\": 2");
  }

  @Test
  void aCommandThatFailsLeavesItsTrace() {
    Path trace = folder.resolve("trace.json");

    Invocation.of("--trace %s " + RUN.replace("x=1,2", "x=1"), trace, source)
        .assertFailed(5, "'x'");

    assertThat(trace).content().contains("\"launch\"");
  }

  @Test
  void aTraceIsNeverWrittenOverAnotherFileOfTheCommand() {
    Path saved = folder.resolve("y.npy");

    Invocation.of(RUN + " --trace %s", source, source).assertFailed(2, "overwrite");
    Invocation.of(RUN + " --save y=%s --trace=%s", source, saved, saved)
        .assertFailed(2, "overwrite");
    Invocation.of(RUN + " --trace %s", source, folder.resolve("absent/trace.json"))
        .assertFailed(2, "cannot write");

    assertThat(source).hasSameTextualContentAs(Path.of("../examples/saxpy.cl"));
  }
}

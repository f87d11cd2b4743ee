package dev.gantry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class CallCommandTest {
  @TempDir Path folder;

  @Test
  void theResultIsPrintedAndBuffersAreSaved() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("sum.c"),
            "long sum(int *x, int n) { for (int i = 1; i < n; i++) x[i] += x[i - 1]; return x[n - 1]; }");
    Path saved = folder.resolve("x.bin");
    Invocation.of("call %s --function sum --arg x=1,2,3 --arg n=3 --save x=%s", source, saved)
        .assertPrinted("6");
    assertThat(saved).hasBinaryContent(new byte[] {1, 0, 0, 0, 3, 0, 0, 0, 6, 0, 0, 0});
    Invocation.of("call %s --function sum --arg x=1", source).assertFailed(2, "'n'");
    Invocation.of("call %s --function other", source).assertFailed(2, "other", "sum");
  }

  @Test
  void aLibrarysFunctionNeedsItsTypes() {
    Invocation.of(
            "call --library m --function pow --returns double --arg 0=double:2 --arg 1=double:10")
        .assertPrinted("1024.0");
  }

  @Test
  void aSharedLibraryIsAnInput() throws IOException {
    Path library = folder.resolve("f.so");
    Invocation.of(
            "link %s -o %s",
            Files.writeString(folder.resolve("f.c"), "int f(void) { return 3; }"), library)
        .assertPrinted("");
    Invocation.of("call %s --function f --returns int", library).assertPrinted("3");
  }

  @Test
  void aReportedErrorIsAFailure() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("f.c"),
            "#include <gantry_runtime.h>\nvoid f(const char *why) { gantry_error(why); }");
    Invocation.of("call %s --function f --arg why=text:broken", source).assertFailed(5, "broken");
  }
}

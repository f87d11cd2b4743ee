package dev.gantry.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class RunCommandTest {
  private static final Path SAXPY = Path.of("../examples/saxpy.cl");
  private static final String RUN =
      "run %s --global 4 --arg a=2 --arg x=1,2,3,4 --arg y=zeros:4 --arg n=4";

  @TempDir Path folder;

  @Test
  void theReadmesCommandPrintsItsResult() {
    Invocation.of(RUN + " --print y", SAXPY).assertPrinted("2.0 4.0 6.0 8.0");
  }

  @Test
  void whatTheFirstLaunchPrintsComesFirstAndStaysOutOfJson() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("print.cl"),
            "kernel void k(global int *n) { printf(\"n is %d\\n\", ++*n); }");
    String run = "run %s --global 1 --arg n=4 --repeat 2 --print n";
    assertThat(Invocation.of(run, file).out().lines()).containsExactly("n is 5", "5");
    Invocation json = Invocation.of(run + " --json", file);
    assertThat(json.out()).startsWith("{").doesNotContain("n is");
    assertThat(json.err()).isEqualTo("n is 5");
  }

  @Test
  void timeLimitsStopALaunchAndABuild() throws IOException {
    Path endless = Files.writeString(folder.resolve("endless.cl"), "kernel void k() { for (;;); }");
    Invocation.of("run %s --global 1 --timeout 0.02", endless)
        .assertFailed(5, "time limit of 20 ms");
    Invocation.of("run %s --global 1 --timeout -1", endless).assertFailed(2, "number of seconds");
    Invocation.of("run %s --global 1 --build-timeout 1ms --no-cache", endless)
        .assertFailed(3, "1 ms");
    Invocation.of(RUN + " --print y --timeout 60", SAXPY).assertPrinted("2.0 4.0 6.0 8.0");
  }

  @Test
  void aCudaLaunchHasAGridABlockAndSharedBytes() {
    Path reduce = Path.of("../examples/reduce.cu");
    String run =
        "run %s --kernel reduce<int> --arg values=1,2,3,4,5,6,7 --arg total=0 --arg n=7 --print"
            + " total";
    Invocation.of(run + " --grid 2 --block 4 --shared 16", reduce).assertPrinted("28");
    Invocation.of(run + " --grid 2 --block 4", reduce)
        .assertFailed(2, "'partial'", "--shared BYTES");
    Invocation.of(run + " --grid 2 --local 4", reduce).assertFailed(2, "--grid and --block");
  }

  @Test
  void repeatsAreTimedAfterTheResultIsTaken() {
    Invocation.of(RUN, SAXPY).assertPrinted("");
    assertThat(Invocation.of(RUN + " --print 2 --repeat 2 --json", SAXPY).out())
        .matches(
            "\\{\"device\": \"cpu\", \"cache\": \"hit\", \"buildMs\": [\\d.]+, \"values\":"
                + " \\{\"2\": \\[2.0, 4.0, 6.0, 8.0]}, \"runMs\": \\[[\\d.E-]+, [\\d.E-]+]}");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a=2     | a=two           | 2 | parameter 0 'a' (float): 'two' is not a number
          a=2     | a=1e39          | 2 | 1e39 does not fit the type float
          a=2     | a=1,2           | 2 | expected 1 number(s), but got 2
          a=2     | a=double:2      | 2 | marked as double
          a=2     | b=2             | 2 | no parameter 'b'
          a=2     | 3=4             | 2 | parameter 3 'n' (int): it is given twice
          n=4     | n=2147483648    | 2 | does not fit the type int
          n=4     | n=1.5           | 2 | does not fit the type int
          --arg n=4 | -O2           | 2 | add --arg n=VALUE
          1,2,3,4 | missing.npy     | 2 | cannot read missing.npy: no such file
          1,2,3,4 | data.csv        | 2 | FILE.npy
          1,2,3,4 | 1,2,3           | 5 | read of parameter 1 'x' (global float*) at index 3 (length 3), by work-item (3), on line 4
          1,2,3,4 | null            | 5 | at index 0 (length 0)
          n=4     | n=4 --print n   | 2 | only a buffer
          n=4     | n=4 --save y=no/such/folder.npy | 2 | cannot write
          n=4     | n=4 --local 3   | 2 | does not divide
          n=4     | n=4 --local 2,2 | 2 | 2 dimension(s)
          n=4     | n=4 --kernel k  | 2 | its kernels are saxpy
          n=4     | n=4 --frobnicate | 2 | --frobnicate
          n=4     | n=4 -Dsaxpy=(   | 3 | saxpy.cl:2:
          n=4     | n=4 --device cpu:1 | 4 | 'cpu:1' is not available
          """,
      quoteCharacter = '"')
  void eachMistakeHasItsStatusAndMessage(String right, String wrong, int status, String message) {
    Invocation.of(RUN.replace(right, wrong), SAXPY).assertFailed(status, message);
  }

  @Test
  void everyKindOfParameterCanBeGiven() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("k.cl"),
            """
            typedef struct { short low, high; } Span;
            kernel void k(global ulong2 *out, global float *special, int3 v, Span span, local int *shared, ulong big, float f) {
              shared[1] = v.z;
              out[0] = (ulong2)(shared[1] + span.high, big);
              special[1] = f;
            }\
            """);
    Path span = Files.write(folder.resolve("span.BIN"), new byte[] {1, 0, 0, 1});
    Invocation.of(
            "run %s --global 1 --arg out=zeros:1 --arg special=nan,0,-0.0 --arg v=1,2,0x10 --arg"
                + " span=%s --arg shared=local:2 --arg big=18446744073709551615 --arg f=-inf"
                + " --print out --print special",
            source, span)
        .assertPrinted("272 18446744073709551615" + System.lineSeparator() + "nan -inf -0.0");
  }

  @Test
  void aSourceAsWindowsSavesItGivesTheSameResult() throws IOException {
    Path source = Files.createDirectories(folder.resolve("mes noyaux é")).resolve("SAXPY.CL");
    Files.writeString(source, "\uFEFF" + Files.readString(SAXPY).strip().replace("\n", "\r\n"));
    Invocation.of(RUN + " --print y", source).assertPrinted("2.0 4.0 6.0 8.0");
    Files.writeString(source, Files.readString(SAXPY), java.nio.charset.StandardCharsets.UTF_16);
    Invocation.of(RUN, source).assertFailed(2, "UTF-16");
  }

  @Test
  void aFailedLaunchSavesNothingAndAnInputIsNeverOverwritten() throws IOException {
    Path data = Files.write(folder.resolve("y.bin"), new byte[12]);
    Path result = Files.writeString(folder.resolve("result.bin"), "earlier");
    String command = RUN.replace("zeros:4", "%s") + " --save y=%s";
    Invocation.of(command, SAXPY, data, result).assertFailed(5, "index 3");
    Invocation.of(command, SAXPY, data, folder.resolve("./y.bin"))
        .assertFailed(2, "overwrite the input");
    assertThat(result).hasContent("earlier");
    assertThat(folder.toFile().list()).containsExactlyInAnyOrder("y.bin", "result.bin");
  }

  @Test
  void devicesAndHelpAreListed() {
    assertThat(Invocation.of("devices --json").out())
        .matches(
            "\\[\\{\"id\": \"cpu\", \"name\": \"[^\"]+\", \"available\": true, \"reason\":"
                + " null}.*]");
    assertThat(Invocation.of("--help").out()).contains("run", "devices", "Exit status");
    assertThat(Invocation.of("run --help").out()).contains("--global", "zeros:N");
    assertThat(Invocation.of("cache info").out()).contains("entries");
  }
}

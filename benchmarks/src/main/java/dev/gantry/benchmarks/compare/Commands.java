package dev.gantry.benchmarks.compare;

import dev.gantry.domain.files.Folders;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/** Times each command of the command line in a new process, on a small input and a large one. */
final class Commands {
  private static final int LARGE = 16 << 20;

  /** Each is a label and a command. {@code @} stands for the scratch folder. */
  private static final List<List<String>> BUILDS =
      List.of(
          List.of("`compile`", "compile SOURCE --target sm_90 --no-cache -o @/SIZE.ptx"),
          List.of("`link`", "link SOURCE --target host --no-cache -o @/SIZE.so"),
          List.of("`bundle`", "bundle SOURCE --no-cache -o @/SIZE.bundle"),
          List.of("`unbundle`", "unbundle @/SIZE.bundle -o @/SIZE"),
          List.of("`wrap`", "wrap @/SIZE.bundle --no-cache -o @/SIZE.o"),
          List.of("`inspect`", "inspect @/SIZE.so"));

  private static final String SAXPY =
      "examples/saxpy.cl --global COUNT --arg a=2 --arg x=@/SIZE.bin --arg y=zeros:COUNT"
          + " --arg n=COUNT";
  private static final List<List<String>> RUNS =
      List.of(
          List.of("`run`", "run " + SAXPY + " --save y=@/out.npy"),
          List.of("`run --no-cache`", "run " + SAXPY + " --save y=@/out.npy --no-cache"),
          List.of("`tune`", "tune " + SAXPY + " --try-vector-width 8,16"),
          List.of(
              "`call`",
              "call --library c --function strnlen --returns ulong --arg 0=uchar:@/SIZE.bin"
                  + " --arg 1=ulong:COUNT"));

  private static final List<String> WITHOUT_INPUT =
      List.of("devices", "targets", "tunings", "selftest", "cache info", "cache clear");

  private final Markdown report;
  private final String launcher;
  private final Path scratch;

  private Commands(Markdown report, String launcher, Path scratch) {
    this.report = report;
    this.launcher = launcher;
    this.scratch = scratch;
  }

  static void time(Markdown report, String launcher) throws IOException {
    Path scratch = Files.createTempDirectory("gantry-benchmark");
    try {
      new Commands(report, launcher, scratch).timeAll();
    } finally {
      Folders.remove(scratch);
    }
  }

  private void timeAll() throws IOException {
    Files.write(scratch.resolve("small.bin"), new byte[Float.BYTES * 4]);
    Files.write(scratch.resolve("large.bin"), new byte[Float.BYTES * LARGE]);
    table(List.of("4 values", "16 Mi values"), RUNS);
    table(List.of("1 kernel", "12 kernels"), BUILDS);
    report.table("command, in ms", List.of("no input"));
    WITHOUT_INPUT.forEach(command -> report.row("`" + command + "`", List.of(millis(command))));
  }

  private void table(List<String> columns, List<List<String>> commands) {
    report.table("command, in ms", columns);
    for (List<String> labelled : commands) {
      String command = labelled.getLast();
      report.row(
          labelled.getFirst(),
          List.of(
              millis(sized(command, "small", "examples/saxpy.cl", 4)),
              millis(sized(command, "large", "benchmarks/kernels/common/suite.cl", LARGE))));
    }
  }

  private static String sized(String command, String size, String source, int count) {
    return command
        .replace("SIZE", size)
        .replace("SOURCE", source)
        .replace("COUNT", String.valueOf(count));
  }

  private String millis(String command) {
    Stream<String> arguments =
        Arrays.stream(command.split(" ")).map(word -> word.replace("@", scratch.toString()));
    var process =
        new ProcessBuilder(Stream.concat(Stream.of(launcher), arguments).toList())
            .redirectOutput(ProcessBuilder.Redirect.DISCARD);
    process.environment().put("GANTRY_CACHE_DIR", scratch.resolve("cache").toString());
    process.environment().put("GANTRY_TUNINGS_DIR", scratch.resolve("tunings").toString());
    return Markdown.number(Stopwatch.warmMedianMillis(() -> run(process)));
  }

  private static void run(ProcessBuilder command) {
    try {
      Process process = command.start();
      String errors = process.errorReader().readAllAsString();
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(String.join(" ", command.command()) + ": " + errors);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}

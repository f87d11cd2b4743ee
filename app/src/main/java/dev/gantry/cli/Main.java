package dev.gantry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gantry.Gantry;
import dev.gantry.debug.CallLog;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Source;
import dev.gantry.domain.invoke.NativeCalls;
import dev.gantry.plugin.Faults;
import dev.gantry.profile.Timeline;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** Parses the command line, and turns each failure into a message and an exit status. */
@Command(
    name = "gantry",
    description = "Compiles, links, loads and runs kernel code.",
    synopsisSubcommandLabel = "COMMAND",
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:done",
      "1:a fault in Gantry",
      "2:wrong usage, arguments or data file",
      "3:the input does not compile or link",
      "4:device or tool unavailable, or feature unsupported",
      "5:the kernel failed as it ran"
    })
public sealed class Main permits AllCommands {
  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = "--plugin",
      paramLabel = "JAR",
      scope = ScopeType.INHERIT,
      description = "Add the back ends in a JAR, or in a folder of JARs that belong together.")
  List<Path> plugins = new ArrayList<>();

  @Option(names = "--debug", scope = ScopeType.INHERIT, description = "Log every call to a device.")
  void debug(boolean on) {
    System.setProperty(CallLog.PROPERTY, String.valueOf(on));
    System.getProperties().putIfAbsent("java.util.logging.SimpleFormatter.format", "%5$s%6$s%n");
  }

  @Option(
      names = "--trace",
      paramLabel = "FILE",
      scope = ScopeType.INHERIT,
      description = "Write a timeline of compiles, copies and launches, for ui.perfetto.dev.")
  @Nullable Path tracePath;

  private @Nullable TraceFile trace;
  private volatile @Nullable Gantry gantry;

  Main() {}

  public static void main(String[] arguments) {
    System.setProperty("guice_include_stack_traces", "OFF");
    Properties settings = System.getProperties();
    if (!settings.containsKey("java.util.logging.config.file")) {
      settings.putIfAbsent("java.util.logging.SimpleFormatter.format", "gantry: %5$s%n");
      settings.putIfAbsent(Timeline.LOGGING, "false");
    }
    // No option takes a date or an SQL type, whose classes the parser would load.
    settings.putIfAbsent("picocli.converters.excludes", "java\\.(sql|time)\\..*");
    Main main = forArguments(arguments);
    main.prepareToRun(arguments);
    var out = new FileOutputStream(FileDescriptor.out);
    var err = new FileOutputStream(FileDescriptor.err);
    int status;
    try (var progress =
        new Progress(err, Progress::errorsGoToATerminal, main::doing, Duration.ofSeconds(1))) {
      status =
          main.parseAndRun(
              arguments, writer(progress.sharedWith(out)), writer(progress.sharedWith(err)));
    }
    System.exit(status);
  }

  /** Runs one command, and returns its exit status. */
  static int run(String[] arguments, PrintWriter out, PrintWriter err) {
    return forArguments(arguments).parseAndRun(arguments, out, err);
  }

  private static Main forArguments(String[] arguments) {
    return AllCommands.namedBy(arguments).isPresent() ? new Main() : new AllCommands();
  }

  /**
   * Parsing takes long enough for another thread to do what every plain {@code run} starts with.
   */
  private void prepareToRun(String[] arguments) {
    if (List.of(arguments).indexOf("run") == 0
        && Arrays.stream(arguments)
            .noneMatch(word -> word.matches("--(plugin|trace|debug|help).*|-h"))) {
      // A failure comes again when the command opens Gantry, and is reported then.
      var _ =
          CompletableFuture.runAsync(
              () -> {
                open();
                NativeCalls.prepare();
                var _ = Bytes.EMPTY.digest();
              },
              Thread.ofPlatform().daemon()::start);
    }
  }

  private int parseAndRun(String[] arguments, PrintWriter out, PrintWriter err) {
    var parser = new CommandLine(this);
    AllCommands.namedBy(arguments).ifPresent(parser::addSubcommand);
    int status =
        parser
            .setOut(out)
            .setErr(err)
            .setExpandAtFiles(false)
            .setParameterExceptionHandler(
                (e, _) -> {
                  err.println("gantry: " + e.getMessage());
                  err.println(
                      "Try '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
                  return ErrorCode.INVALID_ARGUMENT.exitStatus();
                })
            .setExecutionStrategy(parsed -> execute(parsed, err))
            .setExecutionExceptionHandler((e, _, _) -> report(e, err))
            .execute(arguments);
    try {
      finish(err);
    } catch (GantryException e) {
      int reported = report(e, err);
      status = status == 0 ? reported : status;
    }
    if (out.checkError() && status == 0) {
      status = report(ErrorCode.BAD_FILE.error("cannot write to standard output"), err);
    }
    err.flush();
    return status;
  }

  /** Opens Gantry, once, with the usual back ends and those named by {@code --plugin}. */
  synchronized Gantry open() {
    Gantry opened = gantry;
    if (opened == null) {
      opened = Gantry.openWith(plugins);
      if (trace != null) {
        opened.profiler().timeline().addListener(trace);
      }
      gantry = opened;
    }
    return opened;
  }

  /** Reads an input, which may be in a plugin's language. */
  Source read(Path file) {
    return open().read(file);
  }

  /** The parser handles exceptions only, and a plugin that lacks a class throws an error. */
  private int execute(CommandLine.ParseResult parsed, PrintWriter err) {
    try {
      trace = tracePath == null ? null : new TraceFile(tracePath, parsed.originalArgs());
      return new CommandLine.RunLast().execute(parsed);
    } catch (GantryException | LinkageError e) {
      return report(e, err);
    }
  }

  /** A command that has failed leaves its trace too. */
  private void finish(PrintWriter err) {
    Optional.ofNullable(gantry).ifPresent(Gantry::close);
    if (trace != null) {
      trace.write(err);
    }
  }

  private String doing() {
    return Optional.ofNullable(gantry)
        .flatMap(opened -> opened.profiler().timeline().compiling())
        .map(step -> "building: " + step)
        .orElse("running");
  }

  private static int report(Throwable failure, PrintWriter err) {
    if (failure instanceof GantryException known && known.code() != ErrorCode.INTERNAL) {
      err.println("gantry: " + known.getMessage());
      return known.code().exitStatus();
    }
    Optional<String> plugin = Faults.pluginBehind(failure);
    if (plugin.isPresent()) {
      err.println("gantry: the " + plugin.get() + " failed: " + Faults.describe(failure));
      return ErrorCode.TOOL_UNAVAILABLE.exitStatus();
    }
    err.println("gantry: this is a fault in Gantry; please report it with this trace");
    failure.printStackTrace(err);
    return ErrorCode.INTERNAL.exitStatus();
  }

  private static PrintWriter writer(OutputStream stream) {
    return new PrintWriter(stream, true, UTF_8);
  }
}

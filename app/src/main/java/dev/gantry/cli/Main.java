package dev.gantry.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gantry.Gantry;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Source;
import dev.gantry.plugin.Faults;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
    subcommands = {
      RunCommand.class,
      CallCommand.class,
      CompileCommand.class,
      LinkCommand.class,
      BundleCommand.class,
      UnbundleCommand.class,
      WrapCommand.class,
      InspectCommand.class,
      TargetsCommand.class,
      DevicesCommand.class,
      CacheCommand.class
    },
    exitCodeListHeading = "%nExit status:%n",
    exitCodeList = {
      "0:done",
      "1:a fault in Gantry",
      "2:wrong usage, arguments or data file",
      "3:the input does not compile or link",
      "4:device or tool unavailable, or feature unsupported",
      "5:the kernel failed as it ran"
    })
public final class Main {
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

  private @Nullable Gantry gantry;

  private Main() {}

  public static void main(String[] arguments) {
    System.setProperty("guice_include_stack_traces", "OFF");
    System.getProperties()
        .putIfAbsent("java.util.logging.SimpleFormatter.format", "gantry: %5$s%n");
    System.exit(run(arguments, writer(FileDescriptor.out), writer(FileDescriptor.err)));
  }

  /** Runs one command, and returns its exit status. */
  static int run(String[] arguments, PrintWriter out, PrintWriter err) {
    var main = new Main();
    int status =
        new CommandLine(main)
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
    if (main.gantry != null) {
      main.gantry.close();
    }
    if (out.checkError() && status == 0) {
      status = report(ErrorCode.BAD_FILE.error("cannot write to standard output"), err);
    }
    err.flush();
    return status;
  }

  /** Opens Gantry, once, with the usual back ends and those named by {@code --plugin}. */
  Gantry open() {
    if (gantry == null) {
      gantry = Gantry.openWith(plugins);
    }
    return gantry;
  }

  /** Reads an input, which may be in a plugin's language. */
  Source read(Path file) {
    return open().read(file);
  }

  /** The parser handles exceptions only, and a plugin that lacks a class throws an error. */
  private static int execute(CommandLine.ParseResult parsed, PrintWriter err) {
    try {
      return new CommandLine.RunLast().execute(parsed);
    } catch (LinkageError e) {
      return report(e, err);
    }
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

  private static PrintWriter writer(FileDescriptor stream) {
    return new PrintWriter(new FileOutputStream(stream), true, UTF_8);
  }
}

package dev.gantry.cli;

import java.util.Arrays;
import java.util.Optional;
import picocli.CommandLine.Command;

/** The command line with every subcommand. Describing them all to the parser slows a start. */
@Command(
    subcommands = {
      RunCommand.class,
      TuneCommand.class,
      TuningsCommand.class,
      CallCommand.class,
      CompileCommand.class,
      LinkCommand.class,
      BundleCommand.class,
      UnbundleCommand.class,
      WrapCommand.class,
      InspectCommand.class,
      TargetsCommand.class,
      DevicesCommand.class,
      SelfTestCommand.class,
      CacheCommand.class
    })
final class AllCommands extends Main {
  /** Returns the subcommand that the arguments start with, which is then the only one needed. */
  static Optional<Class<?>> namedBy(String[] arguments) {
    return Arrays.stream(AllCommands.class.getAnnotation(Command.class).subcommands())
        .filter(
            command ->
                arguments.length > 0
                    && command.getAnnotation(Command.class).name().equals(arguments[0]))
        .findFirst();
  }
}

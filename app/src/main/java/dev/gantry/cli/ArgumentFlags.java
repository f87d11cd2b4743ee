package dev.gantry.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** The options of every command that passes data to code. */
final class ArgumentFlags {
  @Option(
      names = "--arg",
      paramLabel = "KEY=VALUE",
      description = "An argument. Every parameter needs one.")
  List<String> arguments = new ArrayList<>();

  @Option(
      names = "--save",
      paramLabel = "KEY=FILE",
      description = "Then write a buffer to a .npy or .bin file.")
  List<String> saves = new ArrayList<>();

  @Option(names = "--print", paramLabel = "KEY", description = "Then print a buffer on one line.")
  List<String> prints = new ArrayList<>();
}

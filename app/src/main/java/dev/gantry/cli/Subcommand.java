package dev.gantry.cli;

import static java.util.Objects.requireNonNull;

import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** What every command has: its streams, and the way to open Gantry. */
abstract class Subcommand implements Runnable {
  @Spec @Nullable CommandSpec spec;

  /** Results go here. */
  final PrintWriter out() {
    return requireNonNull(spec).commandLine().getOut();
  }

  /** Progress, timings and diagnostics go here. */
  final PrintWriter err() {
    return requireNonNull(spec).commandLine().getErr();
  }

  final Main main() {
    return (Main) requireNonNull(spec).root().userObject();
  }
}

package dev.gantry.cli;

import dev.gantry.Compiler;
import dev.gantry.Gantry;
import dev.gantry.domain.Target;
import dev.gantry.domain.TargetInfo;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

/** {@code gantry targets}. */
@Command(
    name = "targets",
    description = "List the targets, or one target's processors, features and intrinsics.")
final class TargetsCommand extends Subcommand {
  @Parameters(paramLabel = "TARGET", arity = "0..1", description = BuildCommand.TARGETS)
  @Nullable String target;

  @Override
  public void run() {
    try (Gantry gantry = main().open()) {
      Compiler compiler = gantry.compiler();
      TargetInfo info = compiler.describe(target == null ? Target.HOST : Target.parse(target));
      compiler.versions().forEach(out()::println);
      out()
          .println(
              (target == null ? "host: " : "target: ")
                  + info.target().triple()
                  + " "
                  + info.target().cpu());
      out()
          .println(
              "vector width: " + (info.vectorBits() == 0 ? "none" : info.vectorBits() + " bits"));
      if (target == null) {
        out()
            .println(
                "targets, for TRIPLE[:CPU[:FEATURES]]; sm_90 stands for nvptx64, and gfx942 for amdgcn:");
        compiler
            .architectures()
            .forEach((name, description) -> out().printf("  %-12s %s%n", name, description));
      } else {
        out()
            .println(
                "enabled features: "
                    + info.target()
                        .features()
                        .replaceAll("(^|,)-[^,]*", "")
                        .replaceAll(",?\\+", " ")
                        .strip());
        out().println("cpus: " + String.join(" ", info.cpus()));
        out().println("features: " + String.join(" ", info.features()));
        out().println("intrinsics:");
        info.intrinsics().forEach(name -> out().println("  " + name));
      }
    }
  }
}

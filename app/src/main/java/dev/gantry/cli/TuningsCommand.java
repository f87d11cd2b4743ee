package dev.gantry.cli;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.tuning.Tuning;
import dev.gantry.tuning.Tunings;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gantry tunings}. */
@Command(
    name = "tunings",
    description = "List or remove what 'gantry tune' has stored.",
    customSynopsis = "gantry tunings [list [--json] | remove ID... | clear]")
final class TuningsCommand extends Subcommand {
  @Parameters(
      index = "0",
      arity = "0..1",
      paramLabel = "list|remove|clear",
      description = "What to do. Default: list.")
  String action = "list";

  @Parameters(index = "1..*", paramLabel = "ID", description = "A tuning to remove.")
  List<String> ids = new ArrayList<>();

  @Option(names = "--json", description = "List them as a JSON array.")
  boolean json;

  @Override
  public void run() {
    Tunings tunings = Tunings.forUser();
    switch (ids.isEmpty() ? action : action + " ID") {
      case "list" -> list(tunings);
      case "remove ID" -> remove(tunings);
      case "clear" -> out().println("removed " + tunings.clear() + " tuning(s)");
      default ->
          throw ErrorCode.INVALID_ARGUMENT.error(
              "the tunings command takes list, remove ID... or clear");
    }
  }

  static String toText(Tuning tuning) {
    return String.format(
        Locale.ROOT,
        "%s  %s of %s on %s, --global %s: %s (%s, %.2f times as fast)%s",
        tuning.id(),
        tuning.launch().kernel(),
        tuning.name(),
        tuning.build().device(),
        tuning.launch().global(),
        tuning.describe(),
        millis(tuning.after()),
        tuning.speedup(),
        tuning.headers().areCurrent() ? "" : "; stale, since a header has changed");
  }

  static Json.Members toJson(Tuning tuning) {
    Range range = tuning.settings().applyTo(tuning.launch().range());
    Size local = range.local();
    return new Json.Members()
        .add("id", tuning.id())
        .add("source", tuning.name())
        .add("kernel", tuning.launch().kernel())
        .add("device", tuning.build().device())
        .add("global", sizes(range.global(), range))
        .add("local", local == null ? null : sizes(local, range))
        .add("defines", tuning.settings().defines())
        .add("vectorWidth", tuning.settings().vectorWidth())
        .add("vectorRows", tuning.settings().vectorRows())
        .add("untunedMs", tuning.before().toNanos() / 1e6)
        .add("tunedMs", tuning.after().toNanos() / 1e6);
  }

  static String millis(Duration time) {
    return String.format(Locale.ROOT, "%.4f ms", time.toNanos() / 1e6);
  }

  private static List<Long> sizes(Size size, Range range) {
    return IntStream.range(0, range.dimensions()).mapToObj(size::get).toList();
  }

  private void list(Tunings tunings) {
    List<Tuning> all = tunings.list(problem -> err().println("gantry: " + problem));
    if (json) {
      out().println(Json.of(all.stream().map(TuningsCommand::toJson).toList()));
    } else {
      all.forEach(tuning -> out().println(toText(tuning)));
      err().println(all.size() + " tuning(s) in " + tunings.folder());
    }
  }

  private void remove(Tunings tunings) {
    List<String> unknown = new ArrayList<>();
    for (String id : new LinkedHashSet<>(ids)) {
      if (!tunings.remove(id)) {
        unknown.add(id);
      }
    }
    if (!unknown.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "there is no tuning "
              + String.join(" or ", unknown)
              + "; 'gantry tunings' lists the ids");
    }
  }
}

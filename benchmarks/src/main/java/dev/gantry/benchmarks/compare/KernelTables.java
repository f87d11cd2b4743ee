package dev.gantry.benchmarks.compare;

import static java.util.stream.Collectors.joining;

import dev.gantry.benchmarks.compare.Contender.Role;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Races the sets, and reports each kernel and then each set. */
final class KernelTables {
  private final Markdown report;
  private final List<Contender> contenders;

  KernelTables(Markdown report, List<Contender> contenders) {
    this.report = report;
    this.contenders = contenders;
  }

  List<Result> run(List<KernelSet> sets, long mostItems) {
    List<String> columns = new ArrayList<>();
    contenders.stream().filter(Contender::isTimed).map(Contender::name).forEach(columns::add);
    columns.add("ratio");
    report.paragraph(
        "Times are medians, in milliseconds. The ratio is the fastest peer's time over Gantry's."
            + (mostItems == Long.MAX_VALUE
                ? ""
                : " Ranges are cut to at most " + mostItems + " work-items."));

    Map<String, List<Result>> bySet = new LinkedHashMap<>();
    for (KernelSet set : sets) {
      report.table("set `" + set.name() + "`", columns);
      var race = new Race(set, contenders, mostItems);
      List<Result> results = new ArrayList<>();
      for (Job job : set.jobs()) {
        results.add(race.run(job));
        addRow(results.getLast());
      }
      bySet.put("`" + set.name() + "`", results);
    }
    List<Result> all = bySet.values().stream().flatMap(List::stream).toList();
    bySet.put("all", all);
    summarize(bySet);
    all.stream().flatMap(Result::failures).forEach(report::paragraph);
    return all;
  }

  private void addRow(Result result) {
    List<String> cells = new ArrayList<>();
    for (Outcome outcome : result.outcomes().values()) {
      cells.add(outcome instanceof Outcome.Timed(double ms) ? Markdown.number(ms) : "FAILED");
    }
    cells.add(Markdown.number(result.ratio(Role.PEER)));
    report.row("`" + result.kernel() + "`", cells);
  }

  private void summarize(Map<String, List<Result>> bySet) {
    boolean unchecked = contenders.stream().anyMatch(one -> one.role() == Role.UNCHECKED);
    List<String> columns = new ArrayList<>(List.of("kernels", "right", "geometric mean", "lowest"));
    if (unchecked) {
      columns.add("checked over unchecked");
    }
    columns.add("slower than a peer");
    report.table("set", columns);
    bySet.forEach(
        (name, results) -> {
          List<String> cells = new ArrayList<>();
          cells.add(String.valueOf(results.size()));
          cells.add(
              String.valueOf(
                  results.stream().filter(one -> one.ratio(Role.GANTRY).isPresent()).count()));
          cells.add(Markdown.number(Result.meanRatio(results, Role.PEER)));
          cells.add(
              Markdown.number(
                  results.stream().flatMapToDouble(one -> one.ratio(Role.PEER).stream()).min()));
          if (unchecked) {
            cells.add(
                Markdown.number(
                    Result.meanRatio(results, Role.UNCHECKED).stream().map(x -> 1 / x).max()));
          }
          cells.add(
              results.stream()
                  .filter(one -> one.ratio(Role.PEER).orElse(1) < 1)
                  .map(one -> "`" + one.kernel() + "`")
                  .collect(joining(", ")));
          report.row(name, cells);
        });
  }
}

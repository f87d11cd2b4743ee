package dev.gantry.benchmarks.compare;

import com.google.gson.Gson;
import dev.gantry.domain.Source;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A folder with kernels in {@code suite.cl}, and their launches in {@code jobs.json}. */
record KernelSet(String name, Source source, List<Job> jobs) {
  static List<KernelSet> allIn(Path folder) throws IOException {
    List<KernelSet> sets = new ArrayList<>();
    try (Stream<Path> children = Files.list(folder)) {
      for (Path set : children.filter(Files::isDirectory).sorted().toList()) {
        Job[] jobs = new Gson().fromJson(Files.readString(set.resolve("jobs.json")), Job[].class);
        sets.add(
            new KernelSet(
                folder.relativize(set).toString(),
                Source.of(set.resolve("suite.cl")),
                List.of(jobs)));
      }
    }
    return sets;
  }

  /** Keeps the jobs that are named, by themselves or by their set. */
  KernelSet keeping(Predicate<String> named) {
    return named.test(name)
        ? this
        : new KernelSet(
            name, source, jobs.stream().filter(job -> named.test(job.kernel())).toList());
  }
}

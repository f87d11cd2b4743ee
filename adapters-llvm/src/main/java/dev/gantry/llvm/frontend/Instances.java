package dev.gantry.llvm.frontend;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.llvm.cuda.CudaTask;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The kernel templates that one CUDA C file is asked to instantiate. */
final class Instances {
  private static final String FILE = "<instances>";
  private static final Pattern UNKNOWN =
      Pattern.compile("undeclared identifier|no (template|member) named");

  private final List<String> names;
  private final Set<Integer> elsewhere = new HashSet<>();

  Instances(List<String> names) {
    this.names = names;
  }

  /** Adds a line for each instance, whose number is one more than its position. */
  Image appendedTo(Image source) {
    if (names.isEmpty()) {
      return source;
    }
    String lines =
        IntStream.range(0, names.size())
            .mapToObj(
                i ->
                    elsewhere.contains(i)
                        ? ""
                        : "__device__ auto " + CudaTask.INSTANCE + i + " = " + names.get(i) + ";")
            .collect(joining("\n", "\n\n#line 1 \"" + FILE + "\"\n", "\n"));
    return new Image(
        source.name(),
        source.directory(),
        source.kind(),
        source.content().concat(Bytes.utf8(lines)),
        source.target(),
        List.of(),
        List.of(),
        List.of());
  }

  /** Stops asking for those whose templates may be in another file, and tells if there were any. */
  boolean dropUnknown(Diagnostics diagnostics) {
    return elsewhere.addAll(
        diagnostics.errors().stream()
            .filter(
                error -> error.place().file().equals(FILE) && UNKNOWN.matcher(error.text()).find())
            .map(error -> error.place().line() - 1)
            .toList());
  }
}

package dev.gantry.domain;

import static java.util.stream.Collectors.joining;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;

/** Orders modules so that each comes after those that it depends on. */
public final class ModuleGraph {
  private final Map<String, List<String>> dependencies;
  private final SequencedSet<String> ordered = new LinkedHashSet<>();
  private final SequencedSet<String> path = new LinkedHashSet<>();

  private ModuleGraph(Map<String, List<String>> dependencies) {
    this.dependencies = dependencies;
  }

  /** Takes each module's dependencies by name. A cycle is refused with its path. */
  public static List<String> loadOrder(Map<String, List<String>> dependencies) {
    var graph = new ModuleGraph(dependencies);
    dependencies.keySet().forEach(graph::visit);
    return List.copyOf(graph.ordered);
  }

  /** Goes depth first with a stack of its own, since a chain of modules may be long. */
  private void visit(String first) {
    Deque<Iterator<String>> pending = new ArrayDeque<>(List.of(List.of(first).iterator()));
    while (!pending.isEmpty()) {
      if (pending.getFirst().hasNext()) {
        String name = pending.getFirst().next();
        if (!ordered.contains(name)) {
          pending.push(enter(name).iterator());
        }
      } else {
        pending.pop();
        if (!path.isEmpty()) {
          ordered.add(path.removeLast());
        }
      }
    }
  }

  private List<String> enter(String name) {
    List<String> needed = dependencies.get(name);
    if (needed == null) {
      throw ErrorCode.LINK_FAILED.error(
          "module '"
              + path.getLast()
              + "' depends on '"
              + name
              + "', which is not among those being loaded");
    }
    if (!path.add(name)) {
      throw ErrorCode.LINK_FAILED.error(
          "modules depend on each other in a cycle: "
              + path.stream().dropWhile(other -> !other.equals(name)).collect(joining(" -> "))
              + " -> "
              + name);
    }
    return needed;
  }
}

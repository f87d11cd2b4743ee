package dev.gantry.domain.route;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.ImageKind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Finds the shortest chain of conversions. Among equally short ones, earlier conversions win. */
public final class RoutePlanner<C extends Conversion> {
  private final List<C> conversions;

  public RoutePlanner(List<C> conversions) {
    this.conversions = List.copyOf(conversions);
  }

  /**
   * Returns the conversions that take an image of one kind to any of the goals, if there are any.
   */
  public Optional<List<C>> plan(ImageKind from, Set<ImageKind> goals) {
    Map<ImageKind, List<C>> routes = new HashMap<>(Map.of(from, List.of()));
    Deque<ImageKind> frontier = new ArrayDeque<>(List.of(from));
    while (!frontier.isEmpty()) {
      ImageKind kind = frontier.remove();
      List<C> route = requireNonNull(routes.get(kind));
      if (goals.contains(kind)) {
        return Optional.of(route);
      }
      for (C conversion : conversions) {
        if (conversion.accepts().contains(kind) && !routes.containsKey(conversion.produces())) {
          routes.put(
              conversion.produces(), Stream.concat(route.stream(), Stream.of(conversion)).toList());
          frontier.add(conversion.produces());
        }
      }
    }
    return Optional.empty();
  }
}

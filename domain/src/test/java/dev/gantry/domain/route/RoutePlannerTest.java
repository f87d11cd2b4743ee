package dev.gantry.domain.route;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.ImageKind;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

final class RoutePlannerTest {
  private static final ImageKind A = new ImageKind("a");
  private static final ImageKind B = new ImageKind("b");
  private static final ImageKind C = new ImageKind("c");

  private record FakeStep(Set<ImageKind> accepts, ImageKind produces) implements Conversion {}

  private final FakeStep first = new FakeStep(Set.of(A, B), B);
  private final FakeStep second = new FakeStep(Set.of(B), C);

  @Test
  void anInputMayEnterAnywhere() {
    var planner = new RoutePlanner<>(List.of(second, first));
    assertThat(planner.plan(A, Set.of(C))).contains(List.of(first, second));
    assertThat(planner.plan(B, Set.of(C))).contains(List.of(second));
    assertThat(planner.plan(C, Set.of(C))).contains(List.of());
    assertThat(planner.plan(B, Set.of(A))).isEmpty();
  }

  @Test
  void theShortestRouteWins() {
    var direct = new FakeStep(Set.of(A), C);
    assertThat(new RoutePlanner<>(List.of(first, second, direct)).plan(A, Set.of(C)))
        .contains(List.of(direct));
  }
}

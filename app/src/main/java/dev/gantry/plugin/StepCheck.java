package dev.gantry.plugin;

import static java.util.Objects.requireNonNull;

import com.google.inject.Inject;
import dev.gantry.domain.Target;
import dev.gantry.ports.Step;
import java.util.Set;

/**
 * Asks each step what a route planner will, so that one that throws fails as its back end is
 * loaded, and not in every build.
 */
public final class StepCheck {
  @Inject
  StepCheck(Set<Step> steps) {
    for (Step step : steps) {
      String name = step.getClass().getName();
      requireNonNull(step.name(), name);
      requireNonNull(step.accepts(), name);
      requireNonNull(step.produces(), name);
      var _ = step.supports(Target.HOST);
    }
  }
}

package dev.gantry.plugin;

import com.google.inject.ConfigurationException;
import com.google.inject.CreationException;
import com.google.inject.ProvisionException;
import com.google.inject.spi.Message;
import dev.gantry.domain.GantryException;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.ServiceConfigurationError;
import java.util.stream.Stream;

/** Says in a line what went wrong in a back end's code. */
public final class Faults {
  private static final int MAX_CAUSES = 32;

  private Faults() {}

  /** Describes a failure by its root, below whatever Guice and reflection have wrapped it in. */
  public static String describe(Throwable failure) {
    Throwable root = failure;
    for (int depth = 0; depth < MAX_CAUSES && !(root instanceof GantryException); depth++) {
      Optional<Message> problem = firstProblem(root);
      Throwable cause = problem.isPresent() ? problem.get().getCause() : root.getCause();
      if (cause == null && problem.isPresent()) {
        return firstLine(problem.get().getMessage());
      }
      if (cause == null) {
        break;
      }
      root = cause;
    }
    return firstLine(
        switch (root) {
          case GantryException known -> known.getMessage();
          case ClassNotFoundException missing -> "it lacks the class " + missing.getMessage();
          case ServiceConfigurationError misnamed -> String.valueOf(misnamed.getMessage());
          case IncompatibleClassChangeError changed ->
              "it was built for another version of Gantry or of a library: " + changed.getMessage();
          default -> "it threw " + root;
        });
  }

  /** Returns the plugin whose code was running when something was thrown, if any was. */
  public static Optional<String> pluginBehind(Throwable failure) {
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(MAX_CAUSES)
        .flatMap(thrown -> Stream.of(thrown.getStackTrace()))
        .map(frame -> String.valueOf(frame.getClassLoaderName()))
        .filter(loader -> loader.startsWith(PluginLoader.NAME_PREFIX))
        .findFirst();
  }

  private static Optional<Message> firstProblem(Throwable failure) {
    Collection<Message> problems =
        switch (failure) {
          case CreationException creation -> creation.getErrorMessages();
          case ProvisionException provision -> provision.getErrorMessages();
          case ConfigurationException configuration -> configuration.getErrorMessages();
          default -> List.of();
        };
    return problems.stream().findFirst();
  }

  private static String firstLine(String text) {
    return text.lines().findFirst().orElse("");
  }
}

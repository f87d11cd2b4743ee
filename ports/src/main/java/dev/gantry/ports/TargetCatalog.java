package dev.gantry.ports;

import dev.gantry.domain.Target;
import dev.gantry.domain.TargetInfo;
import java.util.Map;
import java.util.Optional;

/** Describes the targets that a back end's code generator has. */
public interface TargetCatalog {
  /** Returns the code generator's name and version. */
  String version();

  /** Returns the name and a description of each architecture. */
  Map<String, String> architectures();

  Optional<TargetInfo> describe(Target target);
}

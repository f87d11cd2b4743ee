package dev.gantry.ports;

import dev.gantry.domain.Target;
import dev.gantry.domain.route.Conversion;

/**
 * One stage of a build. Gantry plans routes from the kinds that steps declare, and caches what they
 * make, so the result must depend only on the inputs, the request, {@link #version} and the files
 * reported to {@link BuildContext#dependsOn}.
 */
public sealed interface Step extends Conversion
    permits FrontEnd, Linker, BitcodePass, CodeGenerator, PostProcessor {
  /** Returns a short, unique name for logs, timings and cache keys. */
  String name();

  /** Returns text that changes whenever the step could give another result for the same input. */
  String version();

  boolean supports(Target target);
}

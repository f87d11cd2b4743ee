package dev.gantry.llvm.toolchain;

import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import java.util.Set;

/** What the steps of this adapter have in common: a name, kinds, and the version of this build. */
public abstract class LlvmStep {
  private final String name;
  private final Set<ImageKind> accepts;
  private final ImageKind produces;

  protected LlvmStep(String name, Set<ImageKind> accepts, ImageKind produces) {
    this.name = name;
    this.accepts = accepts;
    this.produces = produces;
  }

  public final String name() {
    return name;
  }

  public String version() {
    return Fingerprints.build();
  }

  public boolean supports(Target target) {
    return true;
  }

  public final Set<ImageKind> accepts() {
    return accepts;
  }

  public final ImageKind produces() {
    return produces;
  }
}

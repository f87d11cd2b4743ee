package dev.gantry.domain;

import org.jspecify.annotations.Nullable;

/**
 * Everything but the inputs that decides what a build step makes.
 *
 * @param variant the one kernel to compile, or null for the whole program
 */
public record BuildRequest(Target target, BuildOptions options, @Nullable Variant variant) {
  public BuildRequest withVariant(Variant variant) {
    return new BuildRequest(target, options, variant);
  }
}

package dev.gantry.ports.shader;

import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.Size;
import dev.gantry.domain.shader.ShaderAbi;

/**
 * What a device allows a shader, and how far its arithmetic can be trusted.
 *
 * @param maxGroups the most work-groups that one dispatch can have along each axis
 * @param fusedFma see {@link ShaderAbi.Constant#FUSED_FMA}
 * @param exactDivision see {@link ShaderAbi.Constant#EXACT_DIVISION}
 * @param lavapipe see {@link ShaderAbi.Constant#LAVAPIPE}
 */
public record ShaderLimits(
    DeviceProperties properties,
    Size maxGroups,
    boolean fusedFma,
    boolean exactDivision,
    boolean lavapipe) {
  /** Describes a device other than lavapipe. */
  public ShaderLimits(
      DeviceProperties properties, Size maxGroups, boolean fusedFma, boolean exactDivision) {
    this(properties, maxGroups, fusedFma, exactDivision, false);
  }
}

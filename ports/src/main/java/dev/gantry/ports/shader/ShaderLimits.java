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
 * @param limitedLoops see {@link ShaderAbi.Constant#LIMITED_LOOPS}
 * @param haltingFences see {@link ShaderAbi.Constant#HALTING_FENCES}
 */
public record ShaderLimits(
    DeviceProperties properties,
    Size maxGroups,
    boolean fusedFma,
    boolean exactDivision,
    boolean limitedLoops,
    boolean haltingFences) {
  /** Describes a device that runs every loop to its end, and has sound fences. */
  public ShaderLimits(
      DeviceProperties properties, Size maxGroups, boolean fusedFma, boolean exactDivision) {
    this(properties, maxGroups, fusedFma, exactDivision, false, false);
  }
}

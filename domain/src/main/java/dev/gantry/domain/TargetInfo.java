package dev.gantry.domain;

import java.util.List;

/**
 * What the compiler knows about a target.
 *
 * @param target the target, with the host's triple, processor and features spelled out
 * @param vectorBits the width of the vectors that kernels are compiled to, or zero for none
 */
public record TargetInfo(
    Target target,
    int vectorBits,
    List<String> cpus,
    List<String> features,
    List<String> intrinsics) {}

package dev.gantry.ports;

import dev.gantry.domain.PassPoint;

/** LLVM passes that a back end adds to every build, in the syntax of {@code opt -passes}. */
public record PipelinePass(String name, PassPoint point, String pipeline) {}

package dev.gantry.domain;

/** The places in a build where passes can be added. */
public enum PassPoint {
  BEFORE_OPTIMIZATION,
  AFTER_OPTIMIZATION
}

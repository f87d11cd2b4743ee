package dev.gantry.domain;

/** How well a binary's target suits a device, from the best down. */
public enum Fit {
  EXACT,
  COMPATIBLE,
  NONE
}

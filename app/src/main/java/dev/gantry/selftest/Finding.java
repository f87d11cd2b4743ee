package dev.gantry.selftest;

/**
 * One line of a self-test.
 *
 * @param passed whether the results were right
 * @param value a median, in the unit
 */
public record Finding(String name, boolean passed, double value, String unit) {}

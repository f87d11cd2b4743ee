package dev.gantry.domain.print;

import java.util.List;

/** An argument of {@code printf}, as a kernel gave it. */
sealed interface Printed {
  /** A string, with one character for each byte. */
  record Text(String text) implements Printed {}

  /** The components of an integer of some bits, extended with its sign. */
  record Integers(int bits, List<Long> components) implements Printed {}

  /** The components of a floating-point number. */
  record Reals(List<Double> components) implements Printed {}
}

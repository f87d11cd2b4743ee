package dev.gantry.ports;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.Variant;
import java.util.List;

/** Picks the variant of a kernel that suits a launch. It should make few distinct ones. */
public interface Specializer {
  Variant variantFor(KernelSignature kernel, Range range, List<Argument> arguments);
}

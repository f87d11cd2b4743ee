package dev.gantry.ports;

import java.lang.foreign.MemorySegment;
import java.util.Optional;

/** Supplies the addresses of native symbols that a program uses and does not define. */
public interface SymbolResolver {
  Optional<MemorySegment> resolve(String symbol);
}

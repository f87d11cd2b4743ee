package dev.gantry.metal;

import com.google.inject.ImplementedBy;
import com.google.inject.Inject;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.process.OperatingSystem;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.util.stream.Stream;

/** Where the functions of Metal, the Objective-C runtime and libdispatch come from. */
@ImplementedBy(Frameworks.OfMacOs.class)
interface Frameworks {
  /** Fails with the reason if they are not there. */
  SymbolLookup open();

  /** The system's own. They are not files, but are found by these names. */
  final class OfMacOs implements Frameworks {
    @Inject
    OfMacOs() {}

    @Override
    public SymbolLookup open() {
      if (!OperatingSystem.MACOS.isCurrent()) {
        throw ErrorCode.DEVICE_UNAVAILABLE.error(
            "Metal needs macOS 15 or later; elsewhere, 'gantry compile --target metal' still makes"
                + " MSL");
      }
      try {
        return Stream.of(
                "/System/Library/Frameworks/Metal.framework/Metal",
                "/usr/lib/libobjc.A.dylib",
                "/usr/lib/libSystem.B.dylib")
            .map(library -> SymbolLookup.libraryLookup(library, Arena.global()))
            .reduce(SymbolLookup::or)
            .orElseThrow();
      } catch (IllegalArgumentException e) {
        throw ErrorCode.DEVICE_UNAVAILABLE.error("Metal does not load: " + e.getMessage(), e);
      }
    }
  }
}

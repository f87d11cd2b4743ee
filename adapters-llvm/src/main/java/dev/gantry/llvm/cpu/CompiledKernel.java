package dev.gantry.llvm.cpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.invoke.NativeCalls;
import dev.gantry.ports.entry.KernelLayout;
import dev.gantry.ports.entry.Status;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A kernel's entry point. The address is valid for as long as its module is open.
 *
 * @param briefUpTo the number of work-items up to which its launches have been too brief to share
 */
record CompiledKernel(
    KernelSignature signature, MemorySegment entry, KernelLayout layout, AtomicLong briefUpTo) {
  static CompiledKernel in(SymbolLookup library, KernelSignature signature) {
    long[] layout =
        library
            .findOrThrow(KernelLayout.layoutSymbol(signature.name()))
            .reinterpret((long) KernelLayout.LENGTH * Long.BYTES)
            .toArray(JAVA_LONG);
    // Without its scope, the address costs threads no shared counter on each call.
    MemorySegment entry =
        MemorySegment.ofAddress(
            library.findOrThrow(KernelLayout.entrySymbol(signature.name())).address());
    return new CompiledKernel(signature, entry, KernelLayout.from(layout), new AtomicLong());
  }

  /** Runs the groups from first up to end, and returns a {@link Status}. */
  int run(MemorySegment launch, MemorySegment scratch, long first, long end) {
    return (int) NativeCalls.call(entry, launch.address(), scratch.address(), first, end, 0, 0);
  }
}

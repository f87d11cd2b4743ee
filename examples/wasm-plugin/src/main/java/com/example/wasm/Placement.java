package com.example.wasm;

import static java.util.Objects.requireNonNull;

import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.entry.KernelLayout;
import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

/**
 * Where the buffers of a launch go in a sandbox. Arguments that are parts of one allocation are
 * copied as one piece, so that they overlap there as they do outside.
 */
final class Placement {
  private record Piece(MemorySegment content, long start, long address) {}

  private final Map<MemorySegment, Piece> pieces = new IdentityHashMap<>();
  private long end;

  Placement(List<Argument> arguments, long free) {
    Map<MemorySegment, LongSummaryStatistics> bounds = new IdentityHashMap<>();
    for (Argument argument : arguments) {
      if (argument instanceof Argument.Memory(WasmMemory buffer)) {
        LongSummaryStatistics used =
            bounds.computeIfAbsent(buffer.whole(), _ -> new LongSummaryStatistics());
        used.accept(buffer.start());
        used.accept(buffer.start() + buffer.byteSize());
      }
    }
    end = KernelLayout.aligned(free);
    bounds.forEach(
        (whole, used) -> {
          MemorySegment content = whole.asSlice(used.getMin(), used.getMax() - used.getMin());
          pieces.put(whole, new Piece(content, used.getMin(), end));
          end += KernelLayout.aligned(content.byteSize());
        });
  }

  /** Returns the first aligned address after the buffers. */
  long end() {
    return end;
  }

  long addressOf(DeviceMemory memory) {
    var buffer = (WasmMemory) memory;
    Piece piece = requireNonNull(pieces.get(buffer.whole()));
    return piece.address() + buffer.start() - piece.start();
  }

  void copyInto(Sandbox sandbox) {
    pieces.values().forEach(piece -> sandbox.write(piece.address(), piece.content()));
  }

  void copyOutOf(Sandbox sandbox) {
    pieces.values().forEach(piece -> sandbox.read(piece.address(), piece.content()));
  }
}

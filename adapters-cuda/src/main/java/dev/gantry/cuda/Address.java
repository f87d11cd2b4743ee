package dev.gantry.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.invoke.NativeCalls;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.Consumer;
import org.bytedeco.javacpp.Pointer;
import org.bytedeco.javacpp.PointerPointer;

/**
 * Native memory or a handle, as the binding takes it. JavaCPP's own allocator is avoided: it fails
 * once the process, with its pinned memory, is a few times the size of the Java heap.
 */
final class Address extends Pointer {
  Address(long value) {
    address = value;
  }

  Address(MemorySegment memory) {
    this(memory.address());
  }

  /** Returns the 64 bits that a call writes through a pointer. */
  static long written(Consumer<Address> call) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment result = arena.allocate(JAVA_LONG);
      call.accept(new Address(result));
      return result.get(JAVA_LONG, 0);
    }
  }

  /** Returns the C string that a call points a pointer at, or nothing if it does not. */
  static String textWritten(Consumer<PointerPointer<Pointer>> call) {
    return NativeCalls.textAt(written(result -> call.accept(new PointerPointer<>(result))));
  }
}

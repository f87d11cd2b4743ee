package dev.gantry.domain.invoke;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Calls C functions that take and return only integers and pointers. Those travel in registers,
 * which a function with fewer parameters ignores, so one handle serves them all and only one has to
 * be made.
 */
public final class NativeCalls {
  private static final int REGISTERS = 6;
  private static final java.lang.foreign.Linker LINKER = java.lang.foreign.Linker.nativeLinker();
  private static final MethodHandle CALL =
      LINKER.downcallHandle(
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));
  private static final Map<String, MemorySegment> LIBC = new ConcurrentHashMap<>();

  private NativeCalls() {}

  /** Makes the handle now, which otherwise delays the first call by tens of milliseconds. */
  public static void prepare() {
    ofLibc("abs", 0);
  }

  /** Takes up to six arguments. Of a narrower result, only the low bits mean anything. */
  public static long call(MemorySegment function, long... arguments) {
    long[] all = Arrays.copyOf(arguments, REGISTERS);
    return call(function, all[0], all[1], all[2], all[3], all[4], all[5]);
  }

  /** Does the same without allocating. */
  public static long call(
      MemorySegment function,
      long first,
      long second,
      long third,
      long fourth,
      long fifth,
      long sixth) {
    try {
      return (long) CALL.invokeExact(function, first, second, third, fourth, fifth, sixth);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  /** Calls a function of the C library. */
  public static long ofLibc(String function, long... arguments) {
    return call(LIBC.computeIfAbsent(function, LINKER.defaultLookup()::findOrThrow), arguments);
  }

  /** Reads the C string at an address. A null pointer gives an empty one. */
  public static String textAt(long address) {
    return address == 0
        ? ""
        : MemorySegment.ofAddress(address).reinterpret(Integer.MAX_VALUE).getString(0);
  }
}

package dev.gantry.metal;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Size;
import dev.gantry.domain.invoke.Handles;
import dev.gantry.domain.invoke.NativeCalls;
import dev.gantry.domain.invoke.Pinning;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SegmentAllocator;
import java.lang.foreign.StructLayout;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/**
 * Sends messages to Objective-C objects, which are addresses here. A caller owns, and must release,
 * what it gets from a selector that starts with {@code new}. Any other result lasts until the
 * autorelease pool ends, so every message is sent within {@link #inPool}.
 */
final class ObjectiveC {
  static final long NIL = 0;

  private static final StructLayout SIZE =
      MemoryLayout.structLayout(JAVA_LONG, JAVA_LONG, JAVA_LONG);

  private final SymbolLookup symbols;
  private final MemorySegment send;
  private final MemorySegment pushPool;
  private final MemorySegment popPool;
  private final MethodHandle sendForDouble;
  private final MethodHandle sendForSize;
  private final MethodHandle sendSizes;
  private final Map<String, Long> selectors = new ConcurrentHashMap<>();

  /** {@code objc_msgSend} is not variadic: it must be called with the method's own signature. */
  ObjectiveC(SymbolLookup symbols) {
    this.symbols = symbols;
    send = symbols.findOrThrow("objc_msgSend");
    pushPool = symbols.findOrThrow("objc_autoreleasePoolPush");
    popPool = symbols.findOrThrow("objc_autoreleasePoolPop");
    Linker linker = Linker.nativeLinker();
    sendForDouble =
        linker.downcallHandle(send, FunctionDescriptor.of(JAVA_DOUBLE, JAVA_LONG, JAVA_LONG));
    sendSizes =
        linker.downcallHandle(send, FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, SIZE, SIZE));
    // Only x86 has this form, for a result whose address goes where the receiver would.
    sendForSize =
        linker.downcallHandle(
            symbols.find("objc_msgSend_stret").orElse(send),
            FunctionDescriptor.of(SIZE, JAVA_LONG, JAVA_LONG));
  }

  <T> T inPool(Supplier<T> work) {
    List<T> result = new ArrayList<>(1);
    runInPool(() -> result.add(work.get()));
    return result.getFirst();
  }

  /**
   * A pool belongs to a thread of the system's, which a virtual thread must not leave meanwhile.
   */
  void runInPool(Runnable work) {
    Pinning.during(
        Thread.currentThread().isVirtual() ? List.of(Arena.ofAuto().allocate(1)) : List.of(),
        () -> {
          long pool = NativeCalls.call(pushPool);
          try {
            work.run();
          } finally {
            NativeCalls.call(popPool, pool);
          }
        });
  }

  long call(String function, long... arguments) {
    return NativeCalls.call(symbols.findOrThrow(function), arguments);
  }

  /** Takes up to four integers or pointers. */
  long send(long receiver, String selector, long... arguments) {
    long[] all = Arrays.copyOf(arguments, 4);
    return NativeCalls.call(send, receiver, selector(selector), all[0], all[1], all[2], all[3]);
  }

  boolean ask(long receiver, String selector, long argument) {
    return (byte) send(receiver, selector, argument) != 0;
  }

  /** Sends a message whose last argument is for an {@code NSError}, and throws that if it fails. */
  long sendOrFail(
      ErrorCode code, String problem, long receiver, String selector, long... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment error = arena.allocate(JAVA_LONG);
      long[] all = Arrays.copyOf(arguments, arguments.length + 1);
      all[arguments.length] = error.address();
      long result = send(receiver, selector, all);
      if (result == NIL) {
        throw code.error(problem + ": " + describe(error.get(JAVA_LONG, 0)));
      }
      return result;
    }
  }

  double sendForDouble(long receiver, String selector) {
    try {
      return (double) sendForDouble.invokeExact(receiver, selector(selector));
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  Size sendForSize(long receiver, String selector) {
    try (Arena arena = Arena.ofConfined()) {
      var size =
          (MemorySegment)
              sendForSize.invokeExact((SegmentAllocator) arena, receiver, selector(selector));
      return Size.of(axis -> size.getAtIndex(JAVA_LONG, axis));
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  void sendSizes(long receiver, String selector, Size first, Size second) {
    try (Arena arena = Arena.ofConfined()) {
      sendSizes.invokeExact(
          receiver,
          selector(selector),
          arena.allocateFrom(JAVA_LONG, first.x(), first.y(), first.z()),
          arena.allocateFrom(JAVA_LONG, second.x(), second.y(), second.z()));
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    }
  }

  long selector(String name) {
    return selectors.computeIfAbsent(
        name, _ -> withText(name, text -> call("sel_registerName", text)));
  }

  /** Returns a new object of a class, which the pool owns. */
  long create(String className) {
    return autorelease(send(classNamed(className), "new"));
  }

  private long classNamed(String name) {
    return withText(name, text -> call("objc_getClass", text));
  }

  /** Hands an owned object to the pool. */
  long autorelease(long object) {
    return send(object, "autorelease");
  }

  void release(Collection<Long> objects) {
    runInPool(() -> objects.forEach(object -> send(object, "release")));
  }

  long string(String text) {
    return withText(text, bytes -> send(classNamed("NSString"), "stringWithUTF8String:", bytes));
  }

  String textOf(long string) {
    return string == NIL ? "" : NativeCalls.textAt(send(string, "UTF8String"));
  }

  String describe(long error) {
    return error == NIL
        ? "Metal gives no reason"
        : textOf(send(error, "localizedDescription")).strip();
  }

  List<Long> elementsOf(long array) {
    return LongStream.range(0, send(array, "count"))
        .mapToObj(i -> send(array, "objectAtIndex:", i))
        .toList();
  }

  private static long withText(String text, LongUnaryOperator use) {
    try (Arena arena = Arena.ofConfined()) {
      return use.applyAsLong(arena.allocateFrom(text).address());
    }
  }
}

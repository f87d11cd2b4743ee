package dev.gantry.standin.cuda;

import static dev.gantry.standin.cuda.Refusal.Code.INVALID_CONTEXT;
import static dev.gantry.standin.cuda.Refusal.Code.INVALID_HANDLE;
import static dev.gantry.standin.cuda.Refusal.Code.INVALID_VALUE;
import static dev.gantry.standin.cuda.Refusal.Code.NOT_INITIALIZED;
import static dev.gantry.standin.cuda.Refusal.Code.NO_DEVICE;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.Size;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** The stand-in's GPU, which has an H100's limits, with its contexts and its table of handles. */
final class StandInDevice {
  static final long MEMORY = 256L << 20;
  static final int MAX_THREADS = 1024;
  static final int MAX_SHARED = 48 << 10;
  static final int MAX_SHARED_ON_REQUEST = 227 << 10;
  static final Size MAX_BLOCK = new Size(1024, 1024, 64);
  static final long FOREIGN_CONTEXT = 0x6000_0000_2000L;

  private static final long PRIMARY_CONTEXT = 0x6000_0000_1000L;

  boolean present = true;
  int version = 13000;
  int capability = 90;
  Size maxGrid = new Size(Integer.MAX_VALUE, 65535, 65535);

  /** What a kernel has failed with. Every later call in the context gets it too. */
  Refusal fault;

  private final Map<Thread, Deque<Long>> stacks = new HashMap<>();
  private final Map<Long, Object> handles = new HashMap<>();
  private boolean started;
  private int retains;
  private long lastHandle = 0x6100_0000_0000L;

  long add(Object object) {
    lastHandle += 16;
    handles.put(lastHandle, object);
    return lastHandle;
  }

  <T> T get(long handle, Class<T> type) {
    INVALID_HANDLE.unless(
        type.isInstance(handles.get(handle)),
        "the handle must be of a live " + type.getSimpleName());
    return type.cast(handles.get(handle));
  }

  <T> T remove(long handle, Class<T> type) {
    get(handle, type);
    return type.cast(handles.remove(handle));
  }

  /** A context that has failed is destroyed with all that is in it. */
  List<Object> leaks() {
    List<Object> leaks = new ArrayList<>(fault == null ? handles.values() : List.of());
    stacks
        .values()
        .forEach(stack -> stack.forEach(_ -> leaks.add("a context that is still current")));
    leaks.addAll(Collections.nCopies(retains, "the primary context"));
    return leaks;
  }

  void requireContext() {
    INVALID_CONTEXT.unless(!stack().isEmpty(), "a context must be current on the calling thread");
    if (fault != null) {
      throw fault;
    }
  }

  void cuInit(int flags) {
    INVALID_VALUE.unless(flags == 0, "the flags must be 0");
    if (!present) {
      throw NO_DEVICE.error();
    }
    started = true;
  }

  void cuDriverGetVersion(MemorySegment result) {
    result.set(JAVA_INT, 0, version);
  }

  void cuGetErrorName(int number, MemorySegment result) {
    result.set(ADDRESS, 0, Arena.global().allocateFrom("CUDA_ERROR_" + codeOf(number)));
  }

  void cuGetErrorString(int number, MemorySegment result) {
    result.set(
        ADDRESS,
        0,
        Arena.global()
            .allocateFrom(codeOf(number).name().toLowerCase(Locale.ROOT).replace('_', ' ')));
  }

  void cuDeviceGetCount(MemorySegment result) {
    require(0);
    result.set(JAVA_INT, 0, 1);
  }

  void cuDeviceGet(MemorySegment result, int ordinal) {
    require(ordinal);
    result.set(JAVA_INT, 0, ordinal);
  }

  void cuDeviceGetName(MemorySegment result, int length, int device) {
    require(device);
    result.asSlice(0, length).setString(0, "Stand-in GPU");
  }

  void cuDeviceTotalMem_v2(MemorySegment result, int device) {
    require(device);
    result.set(JAVA_LONG, 0, MEMORY);
  }

  void cuDeviceGetAttribute(MemorySegment result, int attribute, int device) {
    require(device);
    result.set(
        JAVA_INT,
        0,
        switch (attribute) {
          case 1 -> MAX_THREADS;
          case 2, 3, 4 -> (int) MAX_BLOCK.get(attribute - 2);
          case 5, 6, 7 -> (int) maxGrid.get(attribute - 5);
          case 8 -> MAX_SHARED;
          case 16 -> 132; // multiprocessors
          case 75 -> capability / 10;
          case 76 -> capability % 10;
          case 89 -> 1; // concurrent managed access
          case 97 -> MAX_SHARED_ON_REQUEST;
          default -> throw new UnsupportedOperationException("attribute " + attribute);
        });
  }

  void cuDevicePrimaryCtxRetain(MemorySegment result, int device) {
    require(device);
    retains++;
    result.set(JAVA_LONG, 0, PRIMARY_CONTEXT);
  }

  void cuDevicePrimaryCtxRelease_v2(int device) {
    require(device);
    INVALID_CONTEXT.unless(retains-- > 0, "the primary context must have been retained");
  }

  void cuCtxPushCurrent_v2(long context) {
    require(0);
    if (context != FOREIGN_CONTEXT && context != PRIMARY_CONTEXT) {
      throw INVALID_CONTEXT.error();
    }
    INVALID_CONTEXT.unless(
        context == FOREIGN_CONTEXT || retains > 0, "the primary context must be retained");
    stack().push(context);
  }

  void cuCtxPopCurrent_v2(MemorySegment result) {
    INVALID_CONTEXT.unless(!stack().isEmpty(), "a context must be current");
    result.set(JAVA_LONG, 0, stack().pop());
  }

  void cuCtxGetDevice(MemorySegment result) {
    requireContext();
    result.set(JAVA_INT, 0, 0);
  }

  private Deque<Long> stack() {
    return stacks.computeIfAbsent(Thread.currentThread(), _ -> new ArrayDeque<>());
  }

  private void require(int device) {
    NOT_INITIALIZED.unless(started, "cuInit must come first");
    INVALID_VALUE.unless(device == 0, "the device must exist");
  }

  private static Refusal.Code codeOf(int number) {
    return Stream.of(Refusal.Code.values())
        .filter(code -> code.number == number)
        .findFirst()
        .orElseThrow();
  }
}

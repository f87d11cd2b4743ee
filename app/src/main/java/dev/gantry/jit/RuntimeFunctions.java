package dev.gantry.jit;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.binary.Alignment;
import dev.gantry.domain.invoke.Handles;
import dev.gantry.domain.invoke.NativeCalls;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.LongToIntFunction;

/**
 * The functions of {@code gantry_runtime.h}, as one module sees them. The C library's {@code
 * atexit} is here too, since what it registers must run when the module closes, and not after its
 * code is gone.
 */
final class RuntimeFunctions implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger("dev.gantry.trace");
  private static final int ALIGNMENT = 64;
  private static final int FAILED = -1;

  private static final Map<String, String> METHODS =
      Map.ofEntries(
          Map.entry("gantry_print", "print"),
          Map.entry("gantry_error", "error"),
          Map.entry("gantry_trace", "trace"),
          Map.entry("gantry_malloc", "allocate"),
          Map.entry("gantry_free", "free"),
          Map.entry("gantry_parallel_for", "parallelFor"),
          Map.entry("gantry_run_tasks", "runTasks"),
          Map.entry("gantry_load_library", "loadLibrary"),
          Map.entry("gantry_symbol", "findSymbol"),
          Map.entry("gantry_user_context", "userContext"),
          Map.entry("gantry_memo_lookup", "recall"),
          Map.entry("gantry_memo_store", "remember"),
          Map.entry("gantry_memo_evict", "evict"),
          Map.entry("atexit", "atExit"),
          Map.entry("__cxa_atexit", "atExitWith"));

  private final Handlers ofModule;
  private final HostRuntime runtime;
  private final SymbolChain symbols;
  private final Deque<Runnable> exitFunctions = new ConcurrentLinkedDeque<>();
  private final List<SymbolLookup> libraries = new CopyOnWriteArrayList<>();
  private final AtomicBoolean usesRuntime = new AtomicBoolean();

  RuntimeFunctions(Handlers ofModule, HostRuntime runtime, SymbolChain symbols) {
    this.ofModule = ofModule;
    this.runtime = runtime;
    this.symbols = symbols;
  }

  Optional<MethodHandle> find(String symbol) {
    if (METHODS.containsKey(symbol)
        && symbol.startsWith("gantry_")
        && !usesRuntime.getAndSet(true)) {
      runtime.acquire();
    }
    return Optional.ofNullable(METHODS.get(symbol))
        .map(
            method ->
                Handles.find(MethodHandles.lookup(), RuntimeFunctions.class, method).bindTo(this));
  }

  void runExitFunctions() {
    for (Runnable next = exitFunctions.poll(); next != null; next = exitFunctions.poll()) {
      next.run();
    }
  }

  @Override
  public void close() {
    if (usesRuntime.get()) {
      runtime.release();
    }
  }

  void print(MemorySegment text) {
    handler(Handlers.PRINT).orElse(System.out::print).accept(textAt(text));
  }

  void error(MemorySegment message) {
    String text = textAt(message);
    handler(Handlers.ERROR).orElseThrow(() -> ErrorCode.KERNEL_FAILED.error(text)).accept(text);
  }

  void trace(MemorySegment event, long value) {
    handler(Handlers.TRACE)
        .orElse((name, number) -> LOG.log(System.Logger.Level.TRACE, () -> name + " " + number))
        .accept(textAt(event), value);
  }

  MemorySegment allocate(long size) {
    return handler(Handlers.ALLOCATOR)
        .map(allocator -> allocator.allocate(size))
        .orElseGet(
            () ->
                size < 0 || size > Long.MAX_VALUE - ALIGNMENT
                    ? MemorySegment.NULL
                    : MemorySegment.ofAddress(
                        NativeCalls.ofLibc(
                            "aligned_alloc",
                            ALIGNMENT,
                            Alignment.roundUp(Math.max(size, 1), ALIGNMENT))));
  }

  void free(MemorySegment memory) {
    if (memory.address() != 0) {
      handler(Handlers.ALLOCATOR)
          .ifPresentOrElse(
              allocator -> allocator.free(memory),
              () -> NativeCalls.ofLibc("free", memory.address()));
    }
  }

  int parallelFor(MemorySegment body, long first, long count, MemorySegment closure) {
    return schedule(
        Handlers.PARALLEL_FOR,
        count,
        index -> (int) NativeCalls.call(body, first + index, closure.address()));
  }

  int runTasks(MemorySegment tasks, long count) {
    MemorySegment pairs = tasks.reinterpret(2 * Math.max(count, 0) * ADDRESS.byteSize());
    return schedule(
        Handlers.TASKS,
        count,
        index ->
            (int)
                NativeCalls.call(
                    pairs.getAtIndex(ADDRESS, 2 * index),
                    index,
                    pairs.getAtIndex(ADDRESS, 2 * index + 1).address()));
  }

  /** By default, a library is known to native code by its position in a list, counted from 1. */
  synchronized MemorySegment loadLibrary(MemorySegment name) {
    return handler(Handlers.LIBRARIES)
        .map(handler -> handler.load(textAt(name)))
        .orElseGet(
            () -> {
              try {
                SymbolLookup library = symbols.open(textAt(name));
                if (!libraries.contains(library)) {
                  libraries.add(library);
                }
                return MemorySegment.ofAddress(libraries.indexOf(library) + 1L);
              } catch (GantryException notThere) {
                return MemorySegment.NULL;
              }
            });
  }

  MemorySegment findSymbol(MemorySegment library, MemorySegment name) {
    String symbol = textAt(name);
    return handler(Handlers.LIBRARIES)
        .map(handler -> handler.find(library, symbol))
        .or(
            () ->
                library.address() == 0
                    ? symbols.resolve(symbol)
                    : libraries.get(Math.toIntExact(library.address() - 1)).find(symbol))
        .orElse(MemorySegment.NULL);
  }

  MemorySegment userContext() {
    return handler(Handlers.USER_CONTEXT).orElse(MemorySegment.NULL);
  }

  boolean recall(MemorySegment key, long keySize, MemorySegment value, long valueSize) {
    Optional<Bytes> found =
        runtime.memo().get(bytesAt(key, keySize)).filter(stored -> stored.size() == valueSize);
    found.ifPresent(
        stored -> value.reinterpret(valueSize).copyFrom(MemorySegment.ofBuffer(stored.buffer())));
    return found.isPresent();
  }

  void remember(MemorySegment key, long keySize, MemorySegment value, long valueSize, long tag) {
    runtime.memo().put(bytesAt(key, keySize), bytesAt(value, valueSize), tag);
  }

  void evict(long tag) {
    runtime.evict(tag);
  }

  int atExit(MemorySegment function) {
    return atExitWith(function, MemorySegment.NULL);
  }

  int atExitWith(MemorySegment function, MemorySegment argument) {
    exitFunctions.push(() -> NativeCalls.call(function, argument.address()));
    return 0;
  }

  /** A scheduler that throws has not run everything, so that is a failure too. */
  private int schedule(Handlers.Part<Handlers.Scheduler> part, long count, LongToIntFunction body) {
    Call call = Call.current().orElseGet(symbols::strays);
    var status = new AtomicInteger();
    try {
      if (count > 0) {
        handler(part)
            .orElseGet(runtime::loops)
            .run(
                count,
                index -> {
                  if (status.get() == 0) {
                    call.serve(() -> status.compareAndSet(0, body.applyAsInt(index)));
                  }
                });
      }
    } catch (RuntimeException | Error e) {
      call.fail(e);
      return FAILED;
    }
    return status.get();
  }

  private <T> Optional<T> handler(Handlers.Part<T> part) {
    return Call.current()
        .flatMap(call -> call.handlers().get(part))
        .or(() -> ofModule.get(part))
        .or(() -> runtime.handlers().get(part));
  }

  private static String textAt(MemorySegment address) {
    return NativeCalls.textAt(address.address());
  }

  private static Bytes bytesAt(MemorySegment address, long size) {
    return Bytes.copyOf(address.reinterpret(size).toArray(JAVA_BYTE));
  }
}

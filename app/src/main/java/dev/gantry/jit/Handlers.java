package dev.gantry.jit;

import dev.gantry.domain.ErrorCode;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.ObjLongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Replacements for the parts of the runtime that {@code gantry_runtime.h} declares. They can be set
 * for a {@code Gantry}, for a module, or {@linkplain #during for a call}; for each part the
 * narrowest wins. A handler may be called from several threads at once. Each {@code with} method
 * returns a copy.
 */
public final class Handlers {
  /** Serves {@code gantry_malloc} and {@code gantry_free}. */
  public interface Allocator {
    /** Returns {@link MemorySegment#NULL} if there is no memory. */
    MemorySegment allocate(long byteSize);

    void free(MemorySegment memory);
  }

  /** Serves {@code gantry_parallel_for} and {@code gantry_run_tasks}. */
  public interface Scheduler {
    /**
     * Runs the body for each index below the count, on any threads, and returns when all have
     * ended.
     */
    void run(long count, LongConsumer body);
  }

  /**
   * Serves {@code gantry_load_library} and {@code gantry_symbol}. Failure is {@link
   * MemorySegment#NULL}.
   */
  public interface Libraries {
    MemorySegment load(String name);

    MemorySegment find(MemorySegment library, String symbol);
  }

  /** One replaceable part. */
  @SuppressWarnings("UnusedTypeParameter") // It is the type of the handler.
  record Part<T>(String name) {}

  static final Part<Consumer<String>> PRINT = new Part<>("print");
  static final Part<Consumer<String>> ERROR = new Part<>("error");
  static final Part<ObjLongConsumer<String>> TRACE = new Part<>("trace");
  static final Part<Allocator> ALLOCATOR = new Part<>("allocator");
  static final Part<Scheduler> PARALLEL_FOR = new Part<>("parallel for");
  static final Part<Scheduler> TASKS = new Part<>("tasks");
  static final Part<Libraries> LIBRARIES = new Part<>("libraries");
  static final Part<MemorySegment> USER_CONTEXT = new Part<>("user context");

  private static final Handlers NONE = new Handlers(Map.of());
  private static final ScopedValue<Handlers> OF_CALL = ScopedValue.newInstance();

  private final Map<Part<?>, Object> parts;

  private Handlers(Map<Part<?>, Object> parts) {
    this.parts = parts;
  }

  public static Handlers none() {
    return NONE;
  }

  /** By default, text goes to {@link System#out}. */
  public Handlers withPrint(Consumer<String> print) {
    return with(PRINT, print);
  }

  /** An error that goes to a handler no longer makes the call throw, unless the handler throws. */
  public Handlers withError(Consumer<String> error) {
    return with(ERROR, error);
  }

  /** By default, events are logged at the level {@code TRACE}. */
  public Handlers withTrace(ObjLongConsumer<String> trace) {
    return with(TRACE, trace);
  }

  public Handlers withAllocator(Allocator allocator) {
    return with(ALLOCATOR, allocator);
  }

  public Handlers withParallelFor(Scheduler scheduler) {
    return with(PARALLEL_FOR, scheduler);
  }

  public Handlers withTasks(Scheduler scheduler) {
    return with(TASKS, scheduler);
  }

  public Handlers withLibraries(Libraries libraries) {
    return with(LIBRARIES, libraries);
  }

  public Handlers withUserContext(MemorySegment context) {
    if (!context.isNative()) {
      throw ErrorCode.INVALID_ARGUMENT.error("a user context must be native memory");
    }
    return with(USER_CONTEXT, context);
  }

  /**
   * Applies these to the native calls that some work makes on this thread, and to their parallel
   * parts.
   */
  public <T extends @Nullable Object> T during(Supplier<T> work) {
    Map<Part<?>, Object> merged = new HashMap<>(ofCall().parts);
    merged.putAll(parts);
    return ScopedValue.where(OF_CALL, new Handlers(merged)).call(work::get);
  }

  public void during(Runnable work) {
    during(
        () -> {
          work.run();
          return this;
        });
  }

  static Handlers ofCall() {
    return OF_CALL.orElse(NONE);
  }

  @SuppressWarnings("unchecked") // with() stores only a part's own type under it.
  <T> Optional<T> get(Part<T> part) {
    return Optional.ofNullable((T) parts.get(part));
  }

  private <T> Handlers with(Part<T> part, T handler) {
    Map<Part<?>, Object> copy = new HashMap<>(parts);
    copy.put(part, handler);
    return new Handlers(copy);
  }
}

package dev.gantry.domain.invoke;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.util.Objects.requireNonNull;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a caller's memory from being freed while other threads use its address. The JDK does that
 * for the arguments of a native call, so the work is run inside one: a call to an upcall stub.
 */
public final class Pinning {
  private static final ThreadLocal<Pinning> OF_THREAD = ThreadLocal.withInitial(Pinning::new);

  /** It takes a while to make, and most programs never need it. */
  private static final class Stub {
    static final MethodHandle CALL_BACK = callBack();
  }

  // What passes into the upcall and out of it. Reusing them spares a launch any allocation.
  private List<MemorySegment> segments = List.of();
  private int pinned;
  private @Nullable Runnable work;
  private @Nullable Throwable failure;

  private Pinning() {}

  /** Runs work, during which closing the arena of any of the segments fails. */
  public static void during(List<MemorySegment> segments, Runnable work) {
    OF_THREAD.get().pin(segments, 0, work);
  }

  /** Runs work that the JDK checks itself, and turns its refusal of a segment into Gantry's. */
  public static void access(Runnable work) {
    try {
      work.run();
    } catch (IllegalStateException | WrongThreadException e) {
      throw inaccessible(e);
    }
  }

  private static GantryException inaccessible(RuntimeException refusal) {
    return ErrorCode.CLOSED.error(
        "the host memory of a copy, a wrapped buffer or an argument is closed, or belongs to"
            + " another thread",
        refusal);
  }

  private void pin(List<MemorySegment> all, int next, Runnable then) {
    if (next == all.size()) {
      then.run();
      return;
    }
    segments = all;
    pinned = next + 1;
    work = then;
    try {
      Stub.CALL_BACK.invokeExact(all.get(next));
    } catch (IllegalStateException | WrongThreadException e) {
      throw inaccessible(e);
    } catch (Throwable e) {
      throw Handles.unchecked(e);
    } finally {
      segments = List.of();
      work = null;
    }
    Throwable thrown = failure;
    failure = null;
    if (thrown != null) {
      throw Handles.unchecked(thrown);
    }
  }

  /** An exception that left the upcall would end the JVM. */
  static void resume() {
    Pinning own = OF_THREAD.get();
    try {
      own.pin(own.segments, own.pinned, requireNonNull(own.work));
    } catch (Throwable e) {
      own.failure = e;
    }
  }

  private static MethodHandle callBack() {
    Linker linker = Linker.nativeLinker();
    return linker.downcallHandle(
        linker.upcallStub(
            Handles.find(MethodHandles.lookup(), Pinning.class, "resume"),
            FunctionDescriptor.ofVoid(),
            Arena.global()),
        FunctionDescriptor.ofVoid(ADDRESS));
  }
}

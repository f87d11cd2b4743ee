package dev.gantry.domain.invoke;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/**
 * Keeps a caller's memory from being freed while other threads use its address. The JDK does that
 * for the arguments of a native call, so the work is run inside one: a call to an upcall stub.
 */
public final class Pinning {
  private static final ScopedValue<Runnable> WORK = ScopedValue.newInstance();

  /** It takes a while to make, and most programs never need it. */
  private static final class Stub {
    static final MethodHandle CALL_BACK = callBack();
  }

  private Pinning() {}

  /** Runs work, during which closing the arena of any of the segments fails. */
  public static void during(List<MemorySegment> segments, Runnable work) {
    if (segments.isEmpty()) {
      work.run();
      return;
    }
    // An exception that left the upcall would end the JVM.
    var outcome = new FutureTask<>(() -> during(segments.subList(1, segments.size()), work), true);
    ScopedValue.where(WORK, outcome)
        .run(
            () -> {
              try {
                Stub.CALL_BACK.invokeExact(segments.getFirst());
              } catch (IllegalStateException | WrongThreadException e) {
                throw inaccessible(e);
              } catch (Throwable e) {
                throw Handles.unchecked(e);
              }
            });
    if (outcome.state() == Future.State.FAILED) {
      throw Handles.unchecked(outcome.exceptionNow());
    }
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

  static void runWork(MemorySegment pinned) {
    WORK.get().run();
  }

  private static MethodHandle callBack() {
    var descriptor = FunctionDescriptor.ofVoid(ADDRESS);
    java.lang.foreign.Linker linker = java.lang.foreign.Linker.nativeLinker();
    return linker.downcallHandle(
        linker.upcallStub(
            Handles.find(MethodHandles.lookup(), Pinning.class, "runWork"),
            descriptor,
            Arena.global()),
        descriptor);
  }
}

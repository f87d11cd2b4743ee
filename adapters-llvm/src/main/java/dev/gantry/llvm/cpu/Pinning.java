package dev.gantry.llvm.cpu;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.gantry.domain.ErrorCode;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;

/**
 * Keeps a caller's memory from being freed while other threads use its address. The JDK does that
 * for the arguments of a native call, so the work is run inside one: a call to an upcall stub.
 */
final class Pinning {
  private static final ScopedValue<Runnable> WORK = ScopedValue.newInstance();
  private static final MethodHandle CALL_BACK = callBack();

  private Pinning() {}

  /** Runs work, during which closing the arena of any of the segments fails. */
  static void during(List<MemorySegment> segments, Runnable work) {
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
                CALL_BACK.invokeExact(segments.getFirst());
              } catch (IllegalStateException | WrongThreadException e) {
                throw ErrorCode.CLOSED.error(
                    "the memory of a wrapped buffer is closed, or belongs to another thread", e);
              } catch (Throwable e) {
                throw new AssertionError(e);
              }
            });
    if (outcome.state() == Future.State.FAILED) {
      throw outcome.exceptionNow() instanceof RuntimeException failure
          ? failure
          : new IllegalStateException(outcome.exceptionNow());
    }
  }

  private static MethodHandle callBack() {
    try {
      MethodHandles.Lookup lookup = MethodHandles.lookup();
      MethodHandle get =
          lookup
              .findVirtual(ScopedValue.class, "get", MethodType.methodType(Object.class))
              .bindTo(WORK)
              .asType(MethodType.methodType(Runnable.class));
      MethodHandle run =
          MethodHandles.foldArguments(
              lookup.findVirtual(Runnable.class, "run", MethodType.methodType(void.class)), get);
      var descriptor = FunctionDescriptor.ofVoid(ADDRESS);
      java.lang.foreign.Linker linker = java.lang.foreign.Linker.nativeLinker();
      return linker.downcallHandle(
          linker.upcallStub(
              MethodHandles.dropArguments(run, 0, MemorySegment.class), descriptor, Arena.global()),
          descriptor);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("the JDK lacks a method", e);
    }
  }
}

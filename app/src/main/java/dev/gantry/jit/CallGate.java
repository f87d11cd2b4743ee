package dev.gantry.jit;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.invoke.Handles;
import dev.gantry.profile.Profiler;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.SwitchPoint;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The way from Java into a module. Its addresses belong to a shared arena, which the JDK keeps open
 * during a call. A module that cannot call back into Java needs nothing more, so its calls cost
 * what the JDK's do.
 */
final class CallGate {
  private static final MethodHandles.Lookup LOOKUP = MethodHandles.lookup();
  private static final MethodHandle ENTER = Handles.find(LOOKUP, Call.class, "enter");
  private static final MethodHandle LEAVE = Handles.find(LOOKUP, Call.class, "leave");
  private static final MethodHandle REFUSAL = Handles.find(LOOKUP, CallGate.class, "refusal");
  private static final long RETRY_NANOS = 100_000;

  private final LinkedModule module;
  private final Profiler profiler;

  @SuppressWarnings("MustBeClosedChecker") // It closes with this gate.
  private final Arena arena = Arena.ofShared();

  /**
   * Stops new calls while the arena waits for the old, so that busy callers cannot keep it open.
   */
  private final SwitchPoint open = new SwitchPoint();

  CallGate(LinkedModule module, Profiler profiler) {
    this.module = module;
    this.profiler = profiler;
  }

  MemorySegment scoped(MemorySegment address) {
    return MemorySegment.ofAddress(address.address()).reinterpret(arena, null);
  }

  /** Adds to a downcall what every call of a function needs. It must have a scoped address. */
  MethodHandle guard(String function, MethodHandle downcall) {
    MethodType type = downcall.type();
    MethodHandle refuse =
        MethodHandles.filterReturnValue(
            REFUSAL.bindTo(this),
            MethodHandles.throwException(type.returnType(), RuntimeException.class));
    MethodHandle call =
        open.guardWithTest(
            MethodHandles.catchException(downcall, IllegalStateException.class, refuse),
            MethodHandles.dropArguments(
                MethodHandles.insertArguments(refuse, 0, (Object) null), 0, type.parameterList()));
    if (module.callsJava()) {
      call =
          MethodHandles.foldArguments(
              Handles.thenAlways(
                  call, Call.class, MethodHandles.insertArguments(LEAVE, 1, module.strays())),
              ENTER.bindTo(function));
    }
    return profiler.timing(function, call);
  }

  /** The JDK also throws for an argument whose own arena is closed. */
  RuntimeException refusal(@Nullable IllegalStateException cause) {
    return cause == null || open.hasBeenInvalidated()
        ? ErrorCode.CLOSED.error("module '" + module.name() + "' is closed")
        : ErrorCode.CLOSED.error("the memory of an argument is closed", cause);
  }

  void close() {
    SwitchPoint.invalidateAll(new SwitchPoint[] {open});
    while (arena.scope().isAlive()) {
      try {
        arena.close();
      } catch (IllegalStateException inUse) {
        LockSupport.parkNanos(RETRY_NANOS);
      }
    }
  }
}

package dev.gantry.jit;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.invoke.Handles;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import org.jspecify.annotations.Nullable;

/**
 * Makes Java functions callable from native code. An exception that left one would end the JVM, so
 * none does.
 */
final class Upcalls {
  private static final MethodHandle RECORD =
      Handles.find(MethodHandles.lookup(), Upcalls.class, "record");

  private final Arena arena;
  private final Call strays;

  /**
   * Takes the arena that owns the stubs, and the place for failures on threads that serve no call.
   */
  Upcalls(Arena arena, Call strays) {
    this.arena = arena;
    this.strays = strays;
  }

  MemorySegment stubFor(String name, MethodHandle function) {
    MethodType type = function.type();
    FunctionDescriptor descriptor =
        NativeTypes.descriptorOf(NativeTypes.fromJava(name, type), false);
    MethodHandle checked =
        type.returnType() == MemorySegment.class
            ? MethodHandles.filterReturnValue(
                function, Handles.find(MethodHandles.lookup(), Upcalls.class, "requireNative"))
            : function;
    MethodHandle zero =
        type.returnType() == MemorySegment.class
            ? MethodHandles.constant(MemorySegment.class, MemorySegment.NULL)
            : MethodHandles.empty(MethodType.methodType(type.returnType()));
    MethodHandle guarded =
        MethodHandles.catchException(
            checked, Throwable.class, MethodHandles.filterReturnValue(RECORD.bindTo(this), zero));
    return java.lang.foreign.Linker.nativeLinker().upcallStub(guarded, descriptor, arena);
  }

  void record(Throwable failure) {
    Call.current().orElse(strays).fail(failure);
  }

  /** The JDK reads the result after the function has returned, where a failure would be fatal. */
  static MemorySegment requireNative(@Nullable MemorySegment result) {
    if (result == null || !result.isNative()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "a Java function returned "
              + (result == null
                  ? "null; return MemorySegment.NULL"
                  : "heap memory to native code"));
    }
    return MemorySegment.ofAddress(result.address());
  }
}

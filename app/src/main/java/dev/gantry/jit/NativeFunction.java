package dev.gantry.jit;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.FunctionType;
import dev.gantry.domain.NativeType;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.invoke.Handles;
import dev.gantry.domain.invoke.Pinning;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Arrays;
import java.util.Collections;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A function that can be called for as long as its module is open. */
public final class NativeFunction {
  private static final MethodHandle TRAMPOLINE =
      java.lang.foreign.Linker.nativeLinker()
          .downcallHandle(FunctionDescriptor.ofVoid(ADDRESS, ADDRESS, ADDRESS));

  private final String name;
  private final FunctionType type;
  private final MemorySegment address;
  private final CallGate gate;
  private final ModuleLoader loader;
  private volatile @Nullable MethodHandle throughTrampoline;

  NativeFunction(
      String name, FunctionType type, MemorySegment address, CallGate gate, ModuleLoader loader) {
    if (!type.isPlain()) {
      throw ErrorCode.UNSUPPORTED.error(
          "function '"
              + name
              + "' takes or returns a struct, a vector or a number that Java lacks; pass it by pointer");
    }
    this.name = name;
    this.type = type;
    this.address = gate.scoped(address);
    this.gate = gate;
    this.loader = loader;
  }

  public FunctionType type() {
    return type;
  }

  /** Returns the fastest way to call it. Keep the handle in a constant, or bind an interface. */
  public MethodHandle handle() {
    if (type.variadic()) {
      throw ErrorCode.UNSUPPORTED.error(
          "function '" + name + "' takes a variable number of arguments; use call");
    }
    MethodHandle downcall =
        java.lang.foreign.Linker.nativeLinker()
            .downcallHandle(address, NativeTypes.descriptorOf(type, true));
    for (int i = 0; i < type.parameters().size(); i++) {
      if (NativeTypes.isNarrowUnsigned(type.parameters().get(i))) {
        Class<?> box =
            type.parameters().get(i).asNumber() == ScalarType.UCHAR ? Byte.class : Short.class;
        downcall =
            MethodHandles.filterArguments(
                downcall, i, Handles.find(MethodHandles.publicLookup(), box, "toUnsignedInt"));
      }
    }
    return gate.guard(name, downcall);
  }

  /**
   * Calls it with a list of arguments, which are checked each time: boxed numbers as for a kernel,
   * a {@code Boolean}, and for a pointer native memory, a {@code String} or null. Returns the boxed
   * result, or null for void.
   */
  public @Nullable Object call(@Nullable Object... arguments) {
    try (Arena arena = Arena.ofConfined()) {
      var list =
          new ArgumentList(
              name,
              type,
              arguments == null ? Collections.singletonList(null) : Arrays.asList(arguments),
              arena);
      MethodHandle trampoline = throughTrampoline;
      if (trampoline == null) {
        trampoline = gate.guard(name, TRAMPOLINE);
        throughTrampoline = trampoline;
      }
      MethodHandle call =
          MethodHandles.insertArguments(
              trampoline,
              0,
              loader.trampolineFor(list.signature()),
              address,
              list.argv(),
              list.result());
      Pinning.during(list.memory(), () -> Handles.run(call));
      return list.readResult();
    }
  }

  /** Calls a function that returns a status, and throws unless that is zero. */
  public void run(@Nullable Object... arguments) {
    if (type.result().kind() != NativeType.Kind.NUMBER || !type.result().asNumber().isInteger()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "function '" + name + "' returns " + type.result() + ", which is not a status; use call");
    }
    if (call(arguments) instanceof Number status && status.longValue() != 0) {
      throw ErrorCode.KERNEL_FAILED.error(
          "function '"
              + name
              + "' returned the status "
              + status
              + ", and reported no error message");
    }
  }

  @Override
  public String toString() {
    return type.declare(name);
  }

  void requireType(MethodType stated) {
    MethodType actual = NativeTypes.toJava(type);
    if (!actual.equals(stated)) {
      String difference =
          actual.parameterCount() != stated.parameterCount()
              ? "it takes "
                  + actual.parameterCount()
                  + " argument(s), not "
                  + stated.parameterCount()
              : IntStream.range(0, actual.parameterCount())
                  .filter(i -> actual.parameterType(i) != stated.parameterType(i))
                  .mapToObj(
                      i ->
                          type.describe(i)
                              + " needs "
                              + actual.parameterType(i).getSimpleName()
                              + ", not "
                              + stated.parameterType(i).getSimpleName())
                  .findFirst()
                  .orElse(
                      "it returns "
                          + actual.returnType().getSimpleName()
                          + ", not "
                          + stated.returnType().getSimpleName());
      throw ErrorCode.INVALID_ARGUMENT.error("cannot bind " + this + ": " + difference);
    }
  }
}

package dev.gantry.jit;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.FunctionType;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.NativeType;
import dev.gantry.domain.invoke.ValueEncoding;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The arguments of one call, checked and laid out as an {@code argv}: an array of their addresses.
 */
final class ArgumentList {
  private final String function;
  private final FunctionType type;
  private final Arena arena;
  private final MemorySegment argv;
  private final MemorySegment result;
  private final List<NativeType> extra = new ArrayList<>();
  private final List<MemorySegment> memory = new ArrayList<>();

  ArgumentList(
      String function, FunctionType type, List<? extends @Nullable Object> values, Arena arena) {
    this.function = function;
    this.type = type;
    this.arena = arena;
    int fixed = type.parameters().size();
    if (type.variadic() ? values.size() < fixed : values.size() != fixed) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          type.declare(function) + " takes " + fixed + " argument(s), not " + values.size());
    }
    argv = arena.allocate(ADDRESS, values.size());
    result = arena.allocate(JAVA_LONG);
    for (int i = 0; i < values.size(); i++) {
      Object value = i < fixed ? values.get(i) : promoted(values.get(i));
      if (i >= fixed) {
        extra.add(typeOf(value));
      }
      argv.setAtIndex(
          ADDRESS, i, store(i < fixed ? type.parameters().get(i) : extra.getLast(), value, i));
    }
  }

  Trampolines.Signature signature() {
    return new Trampolines.Signature(type.result(), type.parameters(), type.variadic(), extra);
  }

  MemorySegment argv() {
    return argv;
  }

  MemorySegment result() {
    return result;
  }

  /** Returns the caller's memory that the arguments point to. */
  List<MemorySegment> memory() {
    return memory;
  }

  @Nullable Object readResult() {
    return type.result().equals(NativeType.VOID)
        ? null
        : NativeTypes.layoutOf(type.result()).varHandle().get(result, 0L);
  }

  private MemorySegment store(NativeType parameter, @Nullable Object value, int position) {
    if (parameter.isPointer()) {
      return arena.allocateFrom(
          ADDRESS,
          switch (value) {
            case null -> MemorySegment.NULL;
            case String text -> arena.allocateFrom(text);
            case MemorySegment segment when segment.isNative() -> {
              memory.add(segment);
              yield MemorySegment.ofAddress(segment.address());
            }
            default -> throw mismatch(position, "native memory, a String or null", value);
          });
    }
    if (parameter.equals(NativeType.BOOL)) {
      if (!(value instanceof Boolean flag)) {
        throw mismatch(position, "a Boolean", value);
      }
      return arena.allocateFrom(JAVA_BYTE, (byte) (flag ? 1 : 0));
    }
    return arena
        .allocate(JAVA_LONG)
        .copyFrom(
            MemorySegment.ofArray(
                ValueEncoding.encode(parameter.asNumber(), value)
                    .orElseThrow(
                        () ->
                            mismatch(position, ValueEncoding.expected(parameter.asNumber()), value))
                    .toArray()));
  }

  private GantryException mismatch(int position, String expected, @Nullable Object value) {
    return ErrorCode.INVALID_ARGUMENT.error(
        "function '"
            + function
            + "', "
            + (position < type.parameters().size()
                ? type.describe(position)
                : "argument " + position)
            + ": expected "
            + expected
            + ", but got "
            + ValueEncoding.describe(value));
  }

  /** C widens the arguments that a prototype does not describe. */
  private static @Nullable Object promoted(@Nullable Object value) {
    return switch (value) {
      case Float number -> Double.valueOf(number);
      case Byte number -> Integer.valueOf(number);
      case Short number -> Integer.valueOf(number);
      case null, default -> value;
    };
  }

  private static NativeType typeOf(@Nullable Object promoted) {
    return promoted instanceof Number
        ? NativeTypes.fromJava(MethodType.methodType(promoted.getClass()).unwrap().returnType())
            .orElse(NativeType.POINTER)
        : NativeType.POINTER;
  }
}

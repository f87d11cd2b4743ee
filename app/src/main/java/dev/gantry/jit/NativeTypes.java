package dev.gantry.jit;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.FunctionType;
import dev.gantry.domain.NativeType;
import dev.gantry.domain.ScalarType;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodType;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Relates the types of native functions to Java's. An unsigned number is the Java type of its size.
 */
final class NativeTypes {
  private static final Map<Class<?>, NativeType> BY_JAVA_TYPE =
      Map.of(
          void.class,
          NativeType.VOID,
          boolean.class,
          NativeType.BOOL,
          MemorySegment.class,
          NativeType.POINTER,
          byte.class,
          NativeType.of(ScalarType.CHAR),
          short.class,
          NativeType.of(ScalarType.SHORT),
          int.class,
          NativeType.of(ScalarType.INT),
          long.class,
          NativeType.of(ScalarType.LONG),
          float.class,
          NativeType.of(ScalarType.FLOAT),
          double.class,
          NativeType.of(ScalarType.DOUBLE));

  private NativeTypes() {}

  static Optional<NativeType> fromJava(Class<?> type) {
    return Optional.ofNullable(BY_JAVA_TYPE.get(type));
  }

  static FunctionType fromJava(String function, MethodType type) {
    Function<Class<?>, NativeType> convert =
        part ->
            fromJava(part)
                .orElseThrow(
                    () ->
                        ErrorCode.INVALID_ARGUMENT.error(
                            "function '"
                                + function
                                + "': "
                                + part.getSimpleName()
                                + " cannot be passed to or from native code; use a number, a boolean or a MemorySegment"));
    return FunctionType.of(
        convert.apply(type.returnType()),
        type.parameterList().stream().map(convert).toArray(NativeType[]::new));
  }

  static MethodType toJava(FunctionType type) {
    return descriptorOf(type, false).toMethodType();
  }

  /**
   * The callee may rely on how a narrow argument is extended, so an unsigned one can go as an int.
   */
  static FunctionDescriptor descriptorOf(FunctionType type, boolean extendUnsigned) {
    MemoryLayout[] parameters =
        type.parameters().stream()
            .map(
                parameter ->
                    extendUnsigned && isNarrowUnsigned(parameter) ? JAVA_INT : layoutOf(parameter))
            .toArray(MemoryLayout[]::new);
    return type.result().equals(NativeType.VOID)
        ? FunctionDescriptor.ofVoid(parameters)
        : FunctionDescriptor.of(layoutOf(type.result()), parameters);
  }

  static boolean isNarrowUnsigned(NativeType type) {
    return type.kind() == NativeType.Kind.NUMBER
        && (type.asNumber() == ScalarType.UCHAR || type.asNumber() == ScalarType.USHORT);
  }

  static ValueLayout layoutOf(NativeType type) {
    if (type.kind() != NativeType.Kind.NUMBER) {
      return type.isPointer() ? ADDRESS : ValueLayout.JAVA_BOOLEAN;
    }
    return switch (type.asNumber()) {
      case CHAR, UCHAR -> JAVA_BYTE;
      case SHORT, USHORT, HALF -> JAVA_SHORT;
      case INT, UINT -> JAVA_INT;
      case LONG, ULONG -> JAVA_LONG;
      case FLOAT -> JAVA_FLOAT;
      case DOUBLE -> JAVA_DOUBLE;
    };
  }
}

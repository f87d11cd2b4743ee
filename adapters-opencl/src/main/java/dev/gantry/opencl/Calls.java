package dev.gantry.opencl;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Size;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntSupplier;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.Pointer;
import org.jspecify.annotations.Nullable;

/** Makes calls of the binding, and turns their statuses into typed errors. */
final class Calls {
  /** One of the {@code clGet…Info} functions, with its object and its query filled in. */
  @FunctionalInterface
  interface Query {
    int ask(long size, @Nullable Pointer value, long @Nullable [] sizeNeeded);
  }

  /** What NVIDIA's driver returns once a kernel has faulted. */
  private static final int NVIDIA_FAULT = -9999;

  private Calls() {}

  /** Returns a call's status, also if other code in this JVM has asked JOCL for exceptions. */
  static int status(IntSupplier call) {
    try {
      return call.getAsInt();
    } catch (CLException e) {
      return e.getStatus();
    }
  }

  static void check(String action, IntSupplier call) {
    int status = status(call);
    if (status != CL.CL_SUCCESS) {
      throw failure(action, status);
    }
  }

  /** Makes a call that returns an object, and gives its status through an array. */
  static <T> T create(String action, Function<int[], T> call) {
    int[] status = {CL.CL_SUCCESS};
    try {
      T made = call.apply(status);
      check(action, () -> status[0]);
      return made;
    } catch (CLException e) {
      throw failure(action, e.getStatus());
    }
  }

  /** Waits for submitted work. A failure here leaves the driver's context unusable. */
  static void await(IntSupplier wait) {
    int status = status(wait);
    if (status != CL.CL_SUCCESS) {
      throw codeOf(status) == ErrorCode.OUT_OF_MEMORY && status != CL.CL_OUT_OF_RESOURCES
          ? failure("run a command", status)
          : ErrorCode.DEVICE_LOST.error(
              "the OpenCL device failed as it ran a command ("
                  + CL.stringFor_errorCode(status)
                  + "); run the kernel on device cpu, which checks its accesses");
    }
  }

  /** Returns nothing if the driver does not know the query. */
  static Optional<ByteBuffer> bytes(Query query) {
    long[] size = {0};
    if (status(() -> query.ask(0, null, size)) != CL.CL_SUCCESS) {
      return Optional.empty();
    }
    byte[] value = new byte[Math.toIntExact(size[0])];
    return value.length == 0
            || status(() -> query.ask(value.length, Pointer.to(value), null)) == CL.CL_SUCCESS
        ? Optional.of(ByteBuffer.wrap(value).order(ByteOrder.nativeOrder()))
        : Optional.empty();
  }

  /** Returns empty text if the driver does not know the query. */
  static String text(Query query) {
    return bytes(query).map(value -> UTF_8.decode(value).toString().trim()).orElse("");
  }

  /** Returns 0 if the driver does not know the query. */
  static long number(Query query) {
    return bytes(query)
        .map(
            value ->
                switch (value.remaining()) {
                  case Integer.BYTES -> Integer.toUnsignedLong(value.getInt());
                  case Long.BYTES -> value.getLong();
                  default -> 0L;
                })
        .orElse(0L);
  }

  static Size size(Query query) {
    return bytes(query)
        .map(value -> Size.of(axis -> value.getLong(axis * Long.BYTES)))
        .orElse(Size.ZERO);
  }

  private static GantryException failure(String action, int status) {
    return codeOf(status)
        .error("the OpenCL driver cannot " + action + ": " + CL.stringFor_errorCode(status));
  }

  private static ErrorCode codeOf(int status) {
    return switch (status) {
      case CL.CL_MEM_OBJECT_ALLOCATION_FAILURE,
          CL.CL_OUT_OF_HOST_MEMORY,
          CL.CL_OUT_OF_RESOURCES,
          CL.CL_INVALID_BUFFER_SIZE ->
          ErrorCode.OUT_OF_MEMORY;
      case CL.CL_INVALID_COMMAND_QUEUE, CL.CL_INVALID_CONTEXT, NVIDIA_FAULT ->
          ErrorCode.DEVICE_LOST;
      case CL.CL_DEVICE_NOT_AVAILABLE, CL.CL_INVALID_DEVICE -> ErrorCode.DEVICE_UNAVAILABLE;
      case CL.CL_INVALID_BINARY -> ErrorCode.BAD_FILE;
      case CL.CL_INVALID_ARG_SIZE,
          CL.CL_INVALID_WORK_GROUP_SIZE,
          CL.CL_INVALID_WORK_ITEM_SIZE,
          CL.CL_INVALID_GLOBAL_WORK_SIZE,
          CL.CL_INVALID_GLOBAL_OFFSET ->
          ErrorCode.INVALID_ARGUMENT;
      case CL.CL_BUILD_PROGRAM_FAILURE -> ErrorCode.COMPILE_FAILED;
      case CL.CL_LINK_PROGRAM_FAILURE, CL.CL_INVALID_PROGRAM_EXECUTABLE -> ErrorCode.LINK_FAILED;
      default -> ErrorCode.UNSUPPORTED;
    };
  }
}

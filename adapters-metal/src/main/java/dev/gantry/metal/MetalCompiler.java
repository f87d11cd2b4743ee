package dev.gantry.metal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * Has Metal make libraries and functions of an image. Each method must be called in a pool, which
 * owns its result.
 */
record MetalCompiler(ObjectiveC objc, long device, Image image) {
  private static final long MSL_3_2 = (3 << 16) + 2;
  private static final long MATH_MODE_SAFE = 0;
  private static final long MATH_FUNCTIONS_PRECISE = 1;
  private static final long TYPE_UINT = 33;

  MetalCompiler(MetalSession session, Image image) {
    this(session.objc(), session.device(), image);
  }

  /** The default language version is that of the SDK that the JVM was built with. */
  long compile(String source) {
    long options = objc.create("MTLCompileOptions");
    objc.send(options, "setLanguageVersion:", MSL_3_2);
    objc.send(options, "setMathMode:", MATH_MODE_SAFE);
    objc.send(options, "setMathFloatingPointFunctions:", MATH_FUNCTIONS_PRECISE);
    return make(device, "newLibraryWithSource:options:error:", objc.string(source), options);
  }

  /** Takes the image as a {@code .metallib}. With no destructor, libdispatch copies the bytes. */
  long open() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bytes = arena.allocateFrom(JAVA_BYTE, image.content().toArray());
      long data =
          objc.call(
              "dispatch_data_create",
              bytes.address(),
              bytes.byteSize(),
              ObjectiveC.NIL,
              ObjectiveC.NIL);
      return make(device, "newLibraryWithData:error:", objc.autorelease(data));
    }
  }

  /** Takes the value of each function constant, by index. */
  long function(long library, String name, List<Integer> constants) {
    long values = objc.create("MTLFunctionConstantValues");
    try (Arena arena = Arena.ofConfined()) {
      for (int index = 0; index < constants.size(); index++) {
        objc.send(
            values,
            "setConstantValue:type:atIndex:",
            arena.allocateFrom(JAVA_INT, constants.get(index)).address(),
            TYPE_UINT,
            index);
      }
    }
    return make(library, "newFunctionWithName:constantValues:error:", objc.string(name), values);
  }

  /** Sends a message that compiles something, and takes an {@code NSError} last. */
  long make(long receiver, String selector, long... arguments) {
    return objc.autorelease(
        objc.sendOrFail(
            ErrorCode.COMPILE_FAILED,
            "Metal cannot compile " + image.name(),
            receiver,
            selector,
            arguments));
  }
}

package dev.gantry.metal;

import dev.gantry.domain.DataType;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.binary.Alignment;
import dev.gantry.ports.Argument;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/**
 * A buffer or a block of threadgroup memory that a kernel takes. Metal does not tell a reference
 * from a pointer, so a single value is a buffer too.
 *
 * @param index its number among those of its sort
 */
record Slot(String name, Parameter.Kind kind, long index, DataType type) {
  private static final long BUFFER = 0;
  private static final long THREADGROUP_MEMORY = 1;
  private static final long LOCAL_UNIT = 16;

  /** The {@code MTLDataType} of each scalar. Those of its three vectors follow. */
  private static final Map<Long, ScalarType> SCALARS =
      Map.of(
          3L,
          ScalarType.FLOAT,
          16L,
          ScalarType.HALF,
          29L,
          ScalarType.INT,
          33L,
          ScalarType.UINT,
          37L,
          ScalarType.SHORT,
          41L,
          ScalarType.USHORT,
          45L,
          ScalarType.CHAR,
          49L,
          ScalarType.UCHAR,
          81L,
          ScalarType.LONG,
          85L,
          ScalarType.ULONG);

  /** Reads an {@code MTLComputePipelineReflection}: the buffers by index, then the others. */
  static List<Slot> allOf(ObjectiveC objc, long reflection, String kernel) {
    return objc.elementsOf(objc.send(reflection, "bindings")).stream()
        .map(binding -> of(objc, binding, kernel))
        .sorted(Comparator.comparing(Slot::kind).thenComparingLong(Slot::index))
        .toList();
  }

  /** Returns how much threadgroup memory Metal must be asked for. */
  static long localBytesOf(Argument argument) {
    return argument instanceof Argument.Local(long byteSize)
        ? Alignment.roundUp(Math.min(byteSize, 1L << 48), LOCAL_UNIT)
        : 0;
  }

  Parameter toParameter(int position) {
    return new Parameter(position, name, kind, type);
  }

  private static Slot of(ObjectiveC objc, long binding, String kernel) {
    String name = objc.textOf(objc.send(binding, "name"));
    long index = objc.send(binding, "index");
    long sort = objc.send(binding, "type");
    if (sort == THREADGROUP_MEMORY) {
      return new Slot(
          name,
          Parameter.Kind.LOCAL_MEMORY,
          index,
          DataType.Struct.ofBytes((int) objc.send(binding, "threadgroupMemoryDataSize")));
    }
    if (sort != BUFFER) {
      throw ErrorCode.UNSUPPORTED.error(
          "kernel '"
              + kernel
              + "' takes '"
              + name
              + "', which is not a buffer; Gantry has no textures or samplers");
    }
    return new Slot(
        name,
        Parameter.Kind.GLOBAL_BUFFER,
        index,
        typeOf(objc.send(binding, "bufferDataType"), objc.send(binding, "bufferDataSize")));
  }

  private static DataType typeOf(long code, long size) {
    for (int length = 1; length <= 4; length++) {
      ScalarType scalar = SCALARS.get(code - (length - 1));
      if (scalar != null) {
        return length == 1
            ? scalar
            : new DataType.Vector(scalar, length, size == 3L * scalar.size());
      }
    }
    return DataType.Struct.UNKNOWN;
  }
}

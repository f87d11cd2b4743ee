package dev.gantry.data;

import dev.gantry.Buffer;
import dev.gantry.domain.DataType;
import dev.gantry.domain.ScalarType;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * A buffer, with the NumPy type and shape under which it is saved.
 *
 * @param dtype a little-endian NumPy type, as a Python literal
 */
public record ArrayData(Buffer buffer, String dtype, List<Long> shape) {
  /** Describes a buffer as a row of the numbers that its elements are made of, or else of bytes. */
  public static ArrayData flat(Buffer buffer, DataType element) {
    ScalarType scalar = element.scalar().orElse(ScalarType.UCHAR);
    return new ArrayData(
        buffer, NumpyTypes.literal(scalar), List.of(buffer.byteSize() / scalar.size()));
  }

  /** Reads the buffer, a piece at a time, as the text of each number. */
  public Stream<String> numbers() {
    ScalarType type = NumpyTypes.scalar(dtype).orElse(ScalarType.UCHAR);
    return LongStream.iterate(0, at -> at < buffer.byteSize(), at -> at + RawFiles.CHUNK)
        .boxed()
        .flatMap(
            at -> {
              ByteBuffer chunk =
                  ByteBuffer.allocate((int) Math.min(RawFiles.CHUNK, buffer.byteSize() - at))
                      .order(ByteOrder.LITTLE_ENDIAN);
              buffer.read(at, MemorySegment.ofBuffer(chunk));
              return IntStream.range(0, chunk.capacity() / type.size())
                  .mapToObj(_ -> Numbers.format(type, chunk));
            });
  }
}

package dev.gantry.benchmarks.compare;

import com.google.gson.annotations.SerializedName;
import dev.gantry.LocalMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.random.RandomGenerator;
import org.jspecify.annotations.Nullable;

/**
 * An argument, as {@code jobs.json} states it: a {@code value}, {@code local} memory, or a buffer
 * of {@code count} values from {@code low} up to {@code high}.
 */
record Input(
    NumberType type,
    @Nullable Double value,
    long local,
    int count,
    Fill fill,
    double low,
    double high) {
  /** What a buffer holds. */
  enum Fill {
    @SerializedName("zeros")
    ZEROS,
    @SerializedName("uniform")
    UNIFORM,
    @SerializedName("sorted")
    SORTED
  }

  /** Returns the value, the local memory, or the buffer's content as a segment. */
  Object draw(RandomGenerator random, Arena arena) {
    if (value != null) {
      return type.box(value);
    }
    if (local > 0) {
      return LocalMemory.of(local);
    }
    MemorySegment content = arena.allocate((long) count * type.size(), type.size());
    if (fill != Fill.ZEROS) {
      double[] values = new double[count];
      Arrays.setAll(values, _ -> low + (high - low) * random.nextDouble());
      if (fill == Fill.SORTED) {
        Arrays.sort(values);
      }
      for (int i = 0; i < count; i++) {
        type.set(content, i, values[i]);
      }
    }
    return content;
  }
}

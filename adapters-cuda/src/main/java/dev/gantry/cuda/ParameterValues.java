package dev.gantry.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.binary.Alignment;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceMemory;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The arguments of a launch, as the driver reads them: through an array of pointers to each. */
final class ParameterValues {
  private static final int LEAST_LOCAL_ALIGNMENT = 16;
  private static final int WIDEST_ACCESS = 16;
  private static final int WIDEST_TYPE = 128;

  /** In each, a narrower value is in the low bytes of the first word. */
  private final List<long[]> values = new ArrayList<>();

  private long localMemory;

  ParameterValues(KernelSignature kernel, List<Argument> arguments) {
    for (Parameter parameter : kernel.parameters()) {
      values.add(
          switch (arguments.get(parameter.position())) {
            case Argument.Value(Bytes bytes) -> wordsOf(bytes);
            case Argument.Memory(DeviceMemory memory) ->
                new long[] {aligned(kernel, parameter, CudaMemory.addressOf(memory))};
            case Argument.Null() -> new long[1];
            case Argument.Local(long byteSize) -> new long[] {reserve(parameter, byteSize)};
          });
    }
  }

  /** Returns the size of the launch's dynamic shared memory. */
  long localMemory() {
    return localMemory;
  }

  /**
   * Returns the pointers, with one more to a last value if that is not empty, and all the values
   * behind them.
   */
  MemorySegment followedBy(long... last) {
    int pointers = values.size() + 1;
    long words = (long) pointers + last.length;
    for (long[] value : values) {
      words += value.length;
    }
    MemorySegment block = Arena.ofAuto().allocate(JAVA_LONG, words);
    long at = (long) pointers * Long.BYTES;
    for (int i = 0; i < pointers; i++) {
      long[] value = i < values.size() ? values.get(i) : last;
      block.setAtIndex(JAVA_LONG, i, value.length == 0 ? 0 : block.address() + at);
      MemorySegment.copy(value, 0, block, JAVA_LONG, at, value.length);
      at += (long) value.length * Long.BYTES;
    }
    return block;
  }

  private long reserve(Parameter parameter, long byteSize) {
    long alignment =
        Math.clamp(
            Integer.lowestOneBit(parameter.type().size()), LEAST_LOCAL_ALIGNMENT, WIDEST_TYPE);
    long offset = Alignment.roundUp(localMemory, alignment);
    localMemory = offset + Math.min(byteSize, Long.MAX_VALUE >> 16);
    return offset;
  }

  /** A misaligned access would cost the process its context. */
  private static long aligned(KernelSignature kernel, Parameter parameter, long address) {
    int alignment =
        parameter.type().scalar().isPresent()
            ? Math.min(Integer.lowestOneBit(parameter.type().size()), WIDEST_ACCESS)
            : 1;
    if (address % alignment != 0) {
      throw kernel.refuse(
          parameter + " needs a buffer that starts at a multiple of " + alignment + " bytes");
    }
    return address;
  }

  private static long[] wordsOf(Bytes bytes) {
    long[] words = new long[Math.max(1, Math.ceilDiv(bytes.size(), Long.BYTES))];
    MemorySegment.ofArray(words).copyFrom(MemorySegment.ofArray(bytes.toArray()));
    return words;
  }
}

package dev.gantry.ports.entry;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceMemory;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.function.ToLongFunction;

/**
 * What an entry point is given for one launch.
 *
 * @param block the filled {@link LaunchBlock}, to be copied to where the code can read it
 * @param scratchBytes the memory that each thread needs, aligned to {@link KernelLayout#ALIGNMENT}
 * @param groups how many work-groups there are
 */
public record EntryCall(MemorySegment block, long scratchBytes, long groups) {
  /** Takes the size of the groups, and a way to find where the code sees each buffer. */
  public static EntryCall of(
      KernelSignature kernel,
      KernelLayout layout,
      Range range,
      Size local,
      List<Argument> arguments,
      ToLongFunction<DeviceMemory> addressOf) {
    var fields = new LaunchBlock(kernel);
    MemorySegment block =
        MemorySegment.ofArray(new long[Math.toIntExact(fields.size() / Long.BYTES)]);
    Size groupCount = Size.of(axis -> Math.ceilDiv(range.global().get(axis), local.get(axis)));
    long slots = layout.slots() == 0 ? KernelLayout.slotsFor(local.volume()) : layout.slots();
    block.set(JAVA_LONG, LaunchBlock.DIMENSIONS, range.dimensions());
    block.set(JAVA_LONG, LaunchBlock.SLOTS, slots);
    write(block, LaunchBlock.PerAxis.GLOBAL_SIZE, range.global());
    write(block, LaunchBlock.PerAxis.GLOBAL_OFFSET, range.offset());
    write(block, LaunchBlock.PerAxis.LOCAL_SIZE, local);
    write(block, LaunchBlock.PerAxis.GROUP_COUNT, groupCount);

    long free = KernelLayout.aligned(layout.fixedBytes() + layout.bytesPerSlot() * slots);
    for (int position = 0; position < arguments.size(); position++) {
      long at = fields.argument(position);
      long sizeAt = fields.argumentSize(position);
      switch (arguments.get(position)) {
        case Argument.Value(Bytes bytes) ->
            MemorySegment.copy(bytes.toArray(), 0, block, JAVA_BYTE, at, bytes.size());
        case Argument.Memory(DeviceMemory memory) -> {
          block.set(JAVA_LONG, at, addressOf.applyAsLong(memory));
          block.set(JAVA_LONG, sizeAt, memory.byteSize());
        }
        case Argument.Local(long byteSize) -> {
          block.set(JAVA_LONG, at, free);
          block.set(JAVA_LONG, sizeAt, byteSize);
          free += KernelLayout.aligned(Math.min(byteSize, KernelLayout.MAX_SCRATCH));
        }
        case Argument.Null() -> {}
      }
    }
    if (free + KernelLayout.MARGIN > KernelLayout.MAX_SCRATCH) {
      throw ErrorCode.OUT_OF_MEMORY.error(
          "kernel '"
              + kernel.name()
              + "' needs over "
              + (KernelLayout.MAX_SCRATCH >> 20)
              + " MiB of local and private memory for a work-group, which is the limit");
    }
    return new EntryCall(block, free + KernelLayout.MARGIN, groupCount.volume());
  }

  private static void write(MemorySegment block, LaunchBlock.PerAxis field, Size value) {
    for (int axis = 0; axis < Size.DIMENSIONS; axis++) {
      block.set(JAVA_LONG, field.offset(axis), value.get(axis));
    }
  }
}

package dev.gantry.ports.shader;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.DeviceProperties;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.LocalSizes;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.domain.binary.Alignment;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.domain.shader.ShaderKernel;
import dev.gantry.domain.shader.ShaderStatus;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.KernelLimits;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * A launch of a kernel that is compiled to a shader. For each of its {@link #dispatches}, a device
 * picks a pipeline by {@link #constants}, and passes what {@link #writeBlock} writes.
 */
public final class ShaderLaunch {
  /** The work-items in a row that fill the vectors of any GPU. */
  private static final long ROW = 64;

  private final ShaderKernel kernel;
  private final Range range;
  private final ShaderLimits limits;
  private final long constantsAddress;
  private final Size local;
  private final Size covered;
  private final List<Dispatch> dispatches;
  private final List<Argument> arguments;

  /** For each pointer parameter, the address or the local offset. */
  private final long[] pointers;

  private final long dynamicLocalBytes;

  /**
   * Plans a launch, or refuses one that needs more local memory than the device has.
   *
   * @param addresses gives the device address of a buffer
   * @param constantsAddress where the device has placed the kernel's constants, if it has some
   */
  public ShaderLaunch(
      ShaderKernel kernel,
      KernelSignature signature,
      Range range,
      List<Argument> arguments,
      ShaderLimits limits,
      ToLongFunction<DeviceMemory> addresses,
      long constantsAddress) {
    this.kernel = kernel;
    this.range = range;
    this.limits = limits;
    this.constantsAddress = constantsAddress;
    this.arguments = List.copyOf(arguments);
    Size global = range.global();
    local =
        Objects.requireNonNullElseGet(
            range.local(), () -> localSize(signature, global, limits.properties()));

    covered = signature.observesGroups() ? global : roundedUp(global, local::get);
    dispatches = Dispatch.covering(signature, covered, local, limits.maxGroups());

    pointers = new long[arguments.size()];
    long pool = 0;
    for (int position = 0; position < pointers.length; position++) {
      if (arguments.get(position) instanceof Argument.Memory(DeviceMemory memory)) {
        pointers[position] = addresses.applyAsLong(memory);
      } else if (arguments.get(position) instanceof Argument.Local(long byteSize)) {
        long alignment =
            Math.max(Integer.lowestOneBit(signature.parameters().get(position).type().size()), 16);
        pointers[position] = Alignment.roundUp(pool, alignment);
        pool = pointers[position] + Math.min(byteSize, 1L << 48);
      }
    }
    dynamicLocalBytes = pool;
    KernelLimits.requireLocalMemory(kernel.name(), pool + kernel.localBytes(), limits.properties());
  }

  public ShaderKernel kernel() {
    return kernel;
  }

  public List<Dispatch> dispatches() {
    return dispatches;
  }

  /** Returns the value of each {@link ShaderAbi.Constant}, in the order of their ids. */
  public List<Integer> constants(Dispatch dispatch) {
    return Stream.of(ShaderAbi.Constant.values())
        .map(constant -> (int) valueOf(constant, dispatch))
        .toList();
  }

  /**
   * Writes the block of a dispatch.
   *
   * @param push {@link ShaderAbi#PUSH_BYTES} for the push constants
   * @param overflow {@link ShaderKernel#overflowBytes}, which the device sees at the next address
   * @param statusAddress of {@link ShaderStatus#BYTES} zeros, if the kernel {@link #canFail}
   */
  public void writeBlock(
      Dispatch dispatch,
      MemorySegment push,
      MemorySegment overflow,
      long overflowAddress,
      long statusAddress) {
    ByteBuffer block =
        ByteBuffer.allocate(ShaderAbi.DIRECT_BYTES + kernel.overflowBytes())
            .order(ByteOrder.LITTLE_ENDIAN);
    for (ShaderAbi.Field field : kernel.fields()) {
      if (field.fact() == ShaderAbi.Fact.ARGUMENT
          && arguments.get(field.index()) instanceof Argument.Value(Bytes bytes)) {
        block.put(field.offset(), bytes.buffer(), 0, field.size());
      } else if (field.size() == Long.BYTES) {
        block.putLong(field.offset(), valueOf(field, dispatch, statusAddress));
      } else {
        block.putInt(field.offset(), (int) valueOf(field, dispatch, statusAddress));
      }
    }
    MemorySegment whole = MemorySegment.ofBuffer(block);
    push.copyFrom(whole.asSlice(0, ShaderAbi.DIRECT_BYTES));
    push.set(ValueLayout.JAVA_LONG_UNALIGNED, ShaderAbi.DIRECT_BYTES, overflowAddress);
    overflow.copyFrom(whole.asSlice(ShaderAbi.DIRECT_BYTES));
  }

  /** Whether the kernel needs a status. */
  public boolean canFail() {
    return !kernel.sites().isEmpty();
  }

  /** Throws the failure that the status of a finished launch records, if it has one. */
  public void check(MemorySegment status) {
    ShaderStatus.check(status, kernel, range.dimensions());
  }

  /** A kernel that cannot see its groups gets whole ones, whatever the global size. */
  private static Size localSize(KernelSignature kernel, Size global, DeviceProperties device) {
    Size divided =
        kernel.observesGroups()
            ? global
            : roundedUp(
                global,
                axis ->
                    axis == 0 || global.x() < ROW
                        ? Math.min(ROW, Long.highestOneBit(2 * global.get(axis) - 1))
                        : 1);
    return LocalSizes.dividing(divided, device.maxGroupSize(), device.maxLocalSize());
  }

  private static Size roundedUp(Size size, IntToLongFunction unit) {
    return Size.of(axis -> Alignment.roundUp(size.get(axis), unit.applyAsLong(axis)));
  }

  private long valueOf(ShaderAbi.Constant constant, Dispatch dispatch) {
    return switch (constant) {
      case LOCAL_SIZE_X -> dispatch.localSize().x();
      case LOCAL_SIZE_Y -> dispatch.localSize().y();
      case LOCAL_SIZE_Z -> dispatch.localSize().z();
      case KERNEL -> kernel.index();
      case DYNAMIC_LOCAL_BYTES -> dynamicLocalBytes;
      case PADDED -> covered.equals(range.global()) ? 0 : 1;
      case LAVAPIPE -> limits.lavapipe() ? 1 : 0;
      case FUSED_FMA -> limits.fusedFma() ? 1 : 0;
      case EXACT_DIVISION -> limits.exactDivision() ? 1 : 0;
    };
  }

  private long valueOf(ShaderAbi.Field field, Dispatch dispatch, long statusAddress) {
    int index = field.index();
    return switch (field.fact()) {
      case ARGUMENT -> pointers[index];
      case ARGUMENT_SIZE ->
          switch (arguments.get(index)) {
            case Argument.Memory(DeviceMemory memory) -> memory.byteSize();
            case Argument.Local(long byteSize) -> byteSize;
            case Argument.Value(Bytes bytes) -> bytes.size();
            case Argument.Null() -> 0;
          };
      case DIMENSIONS -> range.dimensions();
      case GLOBAL_SIZE -> range.global().get(index);
      case GLOBAL_OFFSET -> range.offset().get(index);
      case GROUP_COUNT -> Math.ceilDiv(range.global().get(index), local.get(index));
      case ENQUEUED_LOCAL_SIZE -> local.get(index);
      case FIRST_GROUP -> dispatch.firstGroup().get(index);
      case FIRST_ID -> range.offset().get(index) + itemsBefore(dispatch, index);
      case EXTENT ->
          Math.min(range.global().get(index) - itemsBefore(dispatch, index), Integer.MAX_VALUE);
      case CONSTANTS -> constantsAddress;
      case STATUS -> statusAddress;
    };
  }

  private long itemsBefore(Dispatch dispatch, int axis) {
    return dispatch.firstGroup().get(axis) * local.get(axis);
  }
}

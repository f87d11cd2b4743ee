package dev.gantry.domain.shader;

import dev.gantry.domain.Target;

/**
 * How a launch reaches a kernel that is compiled to a compute shader. Users store such shaders, so
 * the numbers and names here never change.
 *
 * <ul>
 *   <li><b>Entry.</b> A module has one entry point, {@code main}, and no descriptors. {@link
 *       Constant#KERNEL} picks the kernel, which a {@link ShaderKernel} describes.
 *   <li><b>The block.</b> Each kernel lists the {@link Fact}s that it reads, at byte offsets in a
 *       block. The first {@link #DIRECT_BYTES} of the block are push constants. The rest is the
 *       <i>overflow</i>, which lies in device memory; its address follows them as the last push
 *       constant.
 *   <li><b>Pointers</b> to buffers are 64-bit device addresses. Program-scope constants are in one
 *       more buffer, which the device fills from {@link ConstantData} once.
 *   <li><b>Local memory</b> arguments are byte offsets in one pool, whose size is {@link
 *       Constant#DYNAMIC_LOCAL_BYTES}.
 *   <li><b>Ranges.</b> A range becomes several dispatches if it has smaller groups at its edge, or
 *       more groups than a dispatch takes.
 *   <li><b>Failure.</b> A kernel that can fail gets the address of a zeroed {@link ShaderStatus},
 *       which the device reads once the launch has ended.
 * </ul>
 *
 * <p>{@code ShaderLaunch}, in the ports, works all of this out for a device.
 */
public final class ShaderAbi {
  /** The most work-items in a group, for which the group functions' local memory is sized. */
  public static final int MAX_GROUP_SIZE = 1024;

  /** The size of the push constants, which every Vulkan device has room for. */
  public static final int PUSH_BYTES = 128;

  public static final int DIRECT_BYTES = PUSH_BYTES - Long.BYTES;

  /** What the addresses of the overflow, the constants and the status are multiples of. */
  public static final int ALIGNMENT = 128;

  /** The specialisation constants. Each is a 32-bit unsigned integer, whose id is its ordinal. */
  public enum Constant {
    LOCAL_SIZE_X,
    LOCAL_SIZE_Y,
    LOCAL_SIZE_Z,
    /** The {@link ShaderKernel#index} of the kernel to run. */
    KERNEL,
    DYNAMIC_LOCAL_BYTES,
    /** 1 if a dispatch has work-items beyond its {@link Fact#EXTENT}, which must do nothing. */
    PADDED,
    /** 1 if the driver's {@code fma} rounds once. With 0, the shader computes it in other ways. */
    FUSED_FMA,
    /** 1 if the driver's division and square root round correctly. With 0, they are refined. */
    EXACT_DIVISION,
    /** 1 on lavapipe: the shader works around its faults, and reports loops that it cut short. */
    LAVAPIPE
  }

  /** What the block can hold. Each is a 64-bit integer, unless it says otherwise. */
  public enum Fact {
    /** For a parameter: the bytes of a value, the address of a buffer, or a local offset. */
    ARGUMENT,
    /** For a parameter: the size in bytes of its buffer or local memory. */
    ARGUMENT_SIZE,
    DIMENSIONS,
    /** For an axis, as are the next six. */
    GLOBAL_SIZE,
    GLOBAL_OFFSET,
    GROUP_COUNT,
    ENQUEUED_LOCAL_SIZE,
    /** The id of this dispatch's first group. */
    FIRST_GROUP,
    /** The global id of this dispatch's first work-item. */
    FIRST_ID,
    /** How many of this dispatch's work-items are in the range. */
    EXTENT,
    /** The address of the program-scope constants. */
    CONSTANTS,
    /** The address of the status. */
    STATUS
  }

  /**
   * A fact's place in the block.
   *
   * @param index the parameter's position or the axis, or else 0
   * @param size how many of its low bytes are stored
   */
  public record Field(Fact fact, int index, int offset, int size) {}

  /** What a kernel may need, and a device may lack. */
  public enum Feature {
    DOUBLES("double precision"),
    BYTES("8-bit memory access"),
    SHORTS("16-bit memory access"),
    GLOBAL_LONG_ATOMICS("64-bit atomics on global memory"),
    LOCAL_LONG_ATOMICS("64-bit atomics on local memory");

    private final String description;

    Feature(String description) {
      this.description = description;
    }

    public String description() {
      return description;
    }
  }

  private ShaderAbi() {}

  /** Whether kernels for a target are compiled to shaders. */
  public static boolean isFor(Target target) {
    return target.equals(Target.VULKAN) || target.equals(Target.METAL);
  }
}

package dev.gantry.llvm.shader;

import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import java.util.HashMap;
import java.util.Map;

/**
 * Declares the GLSL arrays behind private and local memory. An array has one unit, whatever types
 * the kernel views it as: wider accesses take several units, and narrower ones part of one.
 */
final class ArrayVariables {
  /** Drivers keep private arrays on a stack, and do not survive its overflow. */
  private static final long MAX_PRIVATE_BYTES = 128 << 10;

  private final Code code;
  private final int kernelIndex;
  private final Map<Region, Integer> narrowest = new HashMap<>();
  private final Map<Region, Integer> widestAtomic = new HashMap<>();
  private final Map<Region.Array, String> names = new HashMap<>();
  private final StringBuilder sharedDeclarations = new StringBuilder();
  private long localBytes;
  private long privateBytes;

  ArrayVariables(
      Code code, IrFunction kernel, int kernelIndex, Regions regions, DataLayout layout) {
    this.code = code;
    this.kernelIndex = kernelIndex;
    for (Instruction access : kernel.instructions()) {
      if (access.opcode().accessesMemory()) {
        regions.of(access.address()).forEach(region -> note(access, region, layout));
      }
    }
  }

  /**
   * Returns the size of an array's elements. Work-items may store neighbouring bytes of local
   * memory at once, so there it is the narrowest store, unless an atomic needs more.
   */
  int unitOf(Region.Array array) {
    return array.shared()
        ? widestAtomic.getOrDefault(array, narrowest.getOrDefault(array, Integer.BYTES))
        : Integer.BYTES;
  }

  String nameOf(Region.Array array) {
    return names.computeIfAbsent(
        array, array.shared() ? this::declareShared : this::declarePrivate);
  }

  String sharedDeclarations() {
    return sharedDeclarations.toString();
  }

  long localBytes() {
    return localBytes;
  }

  /** Returns the GLSL type of an integer in memory. */
  static String typeOf(int bytes, Code code) {
    if (bytes < Integer.BYTES) {
      code.need(bytes == 1 ? ShaderAbi.Feature.BYTES : ShaderAbi.Feature.SHORTS);
    }
    return bytes == Integer.BYTES ? "uint" : "uint" + bytes * Byte.SIZE + "_t";
  }

  private void note(Instruction access, Region region, DataLayout layout) {
    if (access.opcode().isAtomic()) {
      widestAtomic.merge(
          region, (int) Math.max(layout.accessSize(access.accessType()), Integer.BYTES), Math::max);
    } else if (access.opcode() == Opcode.STORE) {
      for (Layouts.Chunk chunk : Layouts.chunksOf(access.accessType(), layout)) {
        int element = chunk.forms().getFirst().bits() == Long.SIZE ? Long.BYTES : Integer.BYTES;
        narrowest.merge(
            region,
            (int) Long.lowestOneBit(chunk.offset() | chunk.size() | access.alignment() | element),
            Math::min);
      }
    }
  }

  private String declarePrivate(Region.Array array) {
    long bytes = array.bytes().orElseThrow();
    privateBytes += bytes;
    if (privateBytes > MAX_PRIVATE_BYTES) {
      throw new Untranslatable("over " + (MAX_PRIVATE_BYTES >> 10) + " KiB of private memory");
    }
    String name = "private" + array.number();
    code.declare("uint " + name + "[" + Math.max(Math.ceilDiv(bytes, Integer.BYTES), 1) + "];");
    return name;
  }

  /** The arrays of a module's other kernels shrink to one element. */
  private String declareShared(Region.Array array) {
    int unit = unitOf(array);
    String name = "local" + kernelIndex + "_" + array.number();
    String length = "(DYNAMIC_LOCAL_BYTES + " + (unit - 1) + "u) / " + unit + "u";
    String used = "KERNEL == " + kernelIndex + "u";
    if (array.bytes().isPresent()) {
      long units = Math.max(Math.ceilDiv(array.bytes().getAsLong(), unit), 1);
      localBytes += units * unit;
      length = Math.min(units, 1 << 24) + "u";
    } else {
      used += " && DYNAMIC_LOCAL_BYTES != 0u";
    }
    sharedDeclarations.append(
        "shared " + typeOf(unit, code) + " " + name + "[" + used + " ? " + length + " : 1u];\n");
    return name;
  }
}

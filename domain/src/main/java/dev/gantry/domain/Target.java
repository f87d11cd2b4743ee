package dev.gantry.domain;

import java.io.Serializable;
import java.util.Arrays;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The machine that code is generated for.
 *
 * @param triple an LLVM target triple, or {@code host}
 * @param cpu the processor; when empty, this machine's for the host and a generic one otherwise
 * @param features LLVM's feature list, such as {@code +avx2,-avx512f}
 */
public record Target(String triple, String cpu, String features) implements Serializable {
  public static final Target HOST = new Target("host", "", "");

  /** No machine: portable IR, which any device can finish compiling. */
  public static final Target PORTABLE = new Target("spir64-unknown-unknown", "", "");

  public static final Target VULKAN = new Target("vulkan", "", "");
  public static final Target METAL = new Target("metal", "", "");

  private static final String NVPTX = "nvptx64-nvidia-cuda";
  private static final String AMDGPU = "amdgcn-amd-amdhsa";
  private static final Pattern SYNTAX =
      Pattern.compile("\\w[\\w.-]*(:[\\w.-]*(:([+-][\\w.-]+,?)*)?)?");
  private static final Pattern AMD_ID = Pattern.compile("(gfx[\\w-]*\\w)((?::\\w+[+-])*)");

  /** The groups of targets that are compiled for in the same way. */
  public enum Family {
    CPU,
    NVPTX,
    AMDGPU,
    SPIRV,
    PORTABLE,
    /** One that LLVM has no code generator for, such as {@code vulkan}. */
    OTHER
  }

  /**
   * Reads {@code host}, {@code portable}, {@code spirv64}, an architecture such as {@code sm_90} or
   * {@code gfx90a:xnack-}, or {@code TRIPLE[:CPU[:FEATURES]]}.
   */
  public static Target parse(String text) {
    Matcher amd = AMD_ID.matcher(text);
    if (amd.matches()) {
      return new Target(
          AMDGPU,
          amd.group(1),
          amd.group(2).replaceAll(":(\\w+)([+-])", ",$2$1").replaceFirst("^,", ""));
    }
    if (!SYNTAX.matcher(text).matches()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "'"
              + text
              + "' is not a target; write host, sm_90, gfx942, spirv64 or TRIPLE[:CPU[:FEATURES]]");
    }
    String[] parts = Arrays.copyOf(text.split(":", 3), 3);
    String cpu = Objects.toString(parts[1], "");
    String features = Objects.toString(parts[2], "");
    return switch (parts[0]) {
      case "portable" -> PORTABLE;
      case "spirv64" -> new Target("spirv64v1.0-unknown-unknown", cpu, features);
      case String name when name.startsWith("sm_") -> new Target(NVPTX, name, features);
      default -> new Target(parts[0], cpu, features);
    };
  }

  public boolean isHost() {
    return triple.equals(HOST.triple);
  }

  /** Returns the first part of the triple, under one name for each instruction set. */
  public String architecture() {
    String first = isHost() ? System.getProperty("os.arch") : triple.replaceFirst("-.*", "");
    return first
        .replaceFirst("^amd64$", "x86_64")
        .replaceFirst("^arm64$", "aarch64")
        .replaceFirst("^(spirv\\d\\d)v.*", "$1");
  }

  public Family family() {
    return switch (architecture()) {
      case "nvptx64" -> Family.NVPTX;
      case "amdgcn" -> Family.AMDGPU;
      case "spirv64", "spirv32" -> Family.SPIRV;
      case "spir64", "spir" -> Family.PORTABLE;
      case "vulkan", "metal", "opencl", "nvptx", "r600", "spirv" -> Family.OTHER;
      default -> Family.CPU;
    };
  }

  /** Whether this is an NVIDIA or an AMD GPU. */
  public boolean isGpu() {
    return family() == Family.NVPTX || family() == Family.AMDGPU;
  }

  public int pointerBits() {
    return family() == Family.OTHER
            || architecture().matches(".*64(?!_32).*|amdgcn|s390x|systemz|sparcv9|bpf.*|ve")
        ? 64
        : 32;
  }

  /**
   * Returns the kind of binary that is ready to load on this target, and needs no other tool to
   * make.
   */
  public ImageKind loadableKind() {
    return switch (family()) {
      case NVPTX -> ImageKind.PTX;
      case AMDGPU -> ImageKind.HSACO;
      case SPIRV, OTHER -> ImageKind.SPIRV;
      case PORTABLE -> ImageKind.TARGET_BITCODE;
      case CPU ->
          isHost() || triple.contains("linux") ? ImageKind.SHARED_LIBRARY : ImageKind.OBJECT;
    };
  }

  /** Returns the kind of binary that a full link makes, with whatever tools that takes. */
  public ImageKind finishedKind() {
    return family() == Family.NVPTX ? ImageKind.CUBIN : loadableKind();
  }

  public Target withoutFeatures() {
    return new Target(triple, cpu, "");
  }

  /**
   * Whether the two name one processor. One that names none, or the host, matches any of its kind.
   */
  public boolean isSameProcessor(Target other) {
    return architecture().equals(other.architecture())
        && (cpu.isEmpty() || other.cpu.isEmpty() || cpu.equals(other.cpu));
  }

  /** Returns text that {@link #parse} reads back. */
  @Override
  public String toString() {
    boolean gpu = triple.equals(NVPTX) || triple.equals(AMDGPU);
    return gpu && !cpu.isEmpty() && features.isEmpty()
        ? cpu
        : equals(PORTABLE)
            ? "portable"
            : (triple + ":" + cpu + ":" + features).replaceFirst(":+$", "");
  }
}

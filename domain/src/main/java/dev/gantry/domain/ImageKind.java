package dev.gantry.domain;

import java.io.Serializable;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The format of an image. The set is open: a back end declares a kind of its own with the
 * constructor, and steps that name the same kind connect.
 */
public record ImageKind(String name) implements Serializable {
  public static final ImageKind OPENCL_C = new ImageKind("OpenCL C");

  /** CUDA C, or the same dialect as HIP. */
  public static final ImageKind CUDA_C = new ImageKind("CUDA C");

  public static final ImageKind C = new ImageKind("C");
  public static final ImageKind MLIR = new ImageKind("MLIR");
  public static final ImageKind LLVM_IR = new ImageKind("LLVM IR");
  public static final ImageKind BITCODE = new ImageKind("LLVM bitcode");

  /** Bitcode with every input and builtin merged in, and its kernels' signatures known. */
  public static final ImageKind LINKED_BITCODE = new ImageKind("linked LLVM bitcode");

  /** IR that a back end adds to a link; see the port {@code RuntimeLibrary}. */
  public static final ImageKind RUNTIME_LIBRARY = new ImageKind("runtime library");

  /** IR as text, lowered and optimised for a target. */
  public static final ImageKind TARGET_IR = new ImageKind("LLVM IR for a target");

  public static final ImageKind TARGET_BITCODE = new ImageKind("LLVM bitcode for a target");
  public static final ImageKind ASSEMBLY = new ImageKind("assembly");
  public static final ImageKind OBJECT = new ImageKind("object file");
  public static final ImageKind SHARED_LIBRARY = new ImageKind("shared library");
  public static final ImageKind PTX = new ImageKind("PTX");
  public static final ImageKind CUBIN = new ImageKind("cubin");
  public static final ImageKind FATBIN = new ImageKind("CUDA fat binary");

  /** A linked AMDGPU code object. */
  public static final ImageKind HSACO = new ImageKind("AMDGPU code object");

  public static final ImageKind SPIRV = new ImageKind("SPIR-V");
  public static final ImageKind GLSL = new ImageKind("GLSL");

  /** GLSL that a user wrote, as opposed to what Gantry makes of a kernel. */
  public static final ImageKind COMPUTE_SHADER = new ImageKind("GLSL compute shader");

  public static final ImageKind MSL = new ImageKind("MSL");
  public static final ImageKind METALLIB = new ImageKind("Metal library");

  /** Images for several targets, in LLVM's OffloadBinary format. */
  public static final ImageKind BUNDLE = new ImageKind("bundle");

  /**
   * Returns the kind that an output gets by its file's extension, or by that name for {@code
   * --emit}.
   */
  public static Optional<ImageKind> emittedAs(String word) {
    return Optional.ofNullable(
        switch (word.toLowerCase(Locale.ROOT)) {
          case "ll" -> TARGET_IR;
          case "bc" -> TARGET_BITCODE;
          case "asm", "s" -> ASSEMBLY;
          case "obj", "o" -> OBJECT;
          case "so", "dylib", "dll" -> SHARED_LIBRARY;
          case "ptx" -> PTX;
          case "cubin" -> CUBIN;
          case "hsaco", "co" -> HSACO;
          case "spv" -> SPIRV;
          case "glsl" -> GLSL;
          case "msl", "metal" -> MSL;
          default -> null;
        });
  }

  /** Returns the usual extension of a file of this kind, without the dot. */
  public String extension() {
    return equals(BITCODE)
        ? "bc"
        : equals(FATBIN)
            ? "fatbin"
            : Stream.of("ll", "bc", "s", "o", "so", "ptx", "cubin", "hsaco", "spv", "glsl", "msl")
                .filter(word -> emittedAs(word).equals(Optional.of(this)))
                .findFirst()
                .orElse("bin");
  }

  /** Returns the kind that an output has when it is read back as an input. */
  public ImageKind asInput() {
    return equals(TARGET_IR)
        ? LLVM_IR
        : equals(TARGET_BITCODE) || equals(LINKED_BITCODE) ? BITCODE : this;
  }

  @Override
  public String toString() {
    return name;
  }
}

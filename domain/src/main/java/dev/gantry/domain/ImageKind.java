package dev.gantry.domain;

import java.io.Serializable;

/**
 * The format of an image. The set is open: a back end declares a kind of its own with the
 * constructor, and steps that name the same kind connect.
 */
public record ImageKind(String name) implements Serializable {
  public static final ImageKind OPENCL_C = new ImageKind("OpenCL C");
  public static final ImageKind LLVM_IR = new ImageKind("LLVM IR");
  public static final ImageKind BITCODE = new ImageKind("LLVM bitcode");

  /** Bitcode with every input and builtin merged in, and its kernels' signatures known. */
  public static final ImageKind LINKED_BITCODE = new ImageKind("linked LLVM bitcode");

  public static final ImageKind OBJECT = new ImageKind("object file");
  public static final ImageKind SHARED_LIBRARY = new ImageKind("shared library");

  @Override
  public String toString() {
    return name;
  }
}

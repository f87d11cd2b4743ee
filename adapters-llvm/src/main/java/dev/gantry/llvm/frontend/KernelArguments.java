package dev.gantry.llvm.frontend;

import java.util.List;

/** The options of clang's front end that every kernel language gets. */
final class KernelArguments {
  static final List<String> COMMON =
      List.of(
          "-cc1",
          // Optimisation comes later, for a target. Here it only selects the form of the IR.
          "-O2",
          "-disable-llvm-passes",
          "-ffp-contract=on",
          "-fno-builtin",
          // Kernels often read memory as another type, and rely on loops that never end by the
          // book.
          "-relaxed-aliasing",
          "-fno-finite-loops",
          "-fno-delete-null-pointer-checks",
          "-no-enable-noundef-analysis");

  private KernelArguments() {}
}

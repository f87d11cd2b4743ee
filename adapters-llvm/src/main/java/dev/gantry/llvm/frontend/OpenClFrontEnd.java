package dev.gantry.llvm.frontend;

import com.google.inject.Inject;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.toolchain.LlvmStep;
import dev.gantry.llvm.toolchain.Toolchain;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.FrontEnd;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Compiles OpenCL C to portable IR. */
public final class OpenClFrontEnd extends LlvmStep implements FrontEnd {
  private static final List<String> FIXED_ARGUMENTS =
      List.of(
          "-cc1",
          "-x",
          "cl",
          "-emit-llvm-bc",
          "-finclude-default-header",
          "-fdeclare-opencl-builtins",
          "-cl-kernel-arg-info",
          "-cl-ext=-all,+cl_khr_fp64,+__opencl_c_fp64,+__opencl_c_generic_address_space,+cl_khr_byte_addressable_store"
              + ",+cl_khr_global_int32_base_atomics,+cl_khr_global_int32_extended_atomics"
              + ",+cl_khr_local_int32_base_atomics,+cl_khr_local_int32_extended_atomics"
              + ",+cl_khr_int64_base_atomics,+cl_khr_int64_extended_atomics,+cl_clang_storage_class_specifiers",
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
          "-no-enable-noundef-analysis",
          // An inline function with no other definition must still link.
          "-fgnu89-inline",
          "-debug-info-kind=line-tables-only",
          "-ferror-limit",
          "20",
          "-Wno-error=incompatible-pointer-types",
          "-Wno-error=int-conversion");

  private final Clang clang;

  @Inject
  OpenClFrontEnd(Clang clang) {
    super("clang", Set.of(ImageKind.OPENCL_C), ImageKind.BITCODE);
    this.clang = clang;
  }

  @Override
  public Image compile(Image source, BuildContext context) {
    BuildOptions options = context.request().options();
    List<String> arguments = new ArrayList<>(FIXED_ARGUMENTS);
    arguments.addAll(Clang.headerListing());
    arguments.addAll(
        List.of(
            "-triple",
            PortableIr.triple(context.request().target().pointerBits()),
            "-cl-std=" + options.standard(),
            "-internal-isystem",
            Toolchain.headers().toString()));
    if (options.fastMath()) {
      arguments.add("-cl-fast-relaxed-math");
    }
    return clang.compile(source, arguments, Set.of(), context);
  }
}

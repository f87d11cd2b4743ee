package dev.gantry.llvm.frontend;

import static java.util.stream.Collectors.joining;

import com.google.inject.Inject;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.llvm.builtins.MissingFeature;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.toolchain.LlvmStep;
import dev.gantry.llvm.toolchain.Resources;
import dev.gantry.llvm.toolchain.Toolchain;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.FrontEnd;
import dev.gantry.ports.Header;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Compiles OpenCL C to portable IR. */
public final class OpenClFrontEnd extends LlvmStep implements FrontEnd {
  private static final Header FEATURES =
      new Header(
          "opencl_features.h", Resources.read("dev/gantry/llvm/opencl_features.h").orElseThrow());

  /**
   * The features that the compiler accepts, of which {@link #FEATURES} hides those that are
   * refused.
   */
  private static final String EXTENSIONS =
      Stream.of(
              "cl_clang_storage_class_specifiers",
              "cl_khr_3d_image_writes",
              "cl_khr_byte_addressable_store",
              "cl_khr_fp64",
              "cl_khr_global_int32_base_atomics",
              "cl_khr_global_int32_extended_atomics",
              "cl_khr_int64_base_atomics",
              "cl_khr_int64_extended_atomics",
              "cl_khr_local_int32_base_atomics",
              "cl_khr_local_int32_extended_atomics",
              "cl_khr_subgroups",
              "__opencl_c_3d_image_writes",
              "__opencl_c_atomic_order_acq_rel",
              "__opencl_c_atomic_order_seq_cst",
              "__opencl_c_fp64",
              "__opencl_c_generic_address_space",
              "__opencl_c_images",
              "__opencl_c_pipes",
              "__opencl_c_program_scope_global_variables",
              "__opencl_c_read_write_images",
              "__opencl_c_subgroups")
          .collect(joining(",+", "-cl-ext=-all,+", ""));

  private static final List<String> FIXED_ARGUMENTS =
      List.of(
          "-x",
          "cl",
          "-emit-llvm-bc",
          "-finclude-default-header",
          "-fdeclare-opencl-builtins",
          "-include",
          FEATURES.name(),
          "-cl-kernel-arg-info",
          EXTENSIONS,
          // An inline function with no other definition must still link.
          "-fgnu89-inline",
          "-debug-info-kind=line-tables-only",
          "-ferror-limit",
          "20",
          // Other OpenCL compilers only warn about these.
          "-Wno-error=implicit-int",
          "-Wno-error=incompatible-pointer-types",
          "-Wno-error=int-conversion",
          "-Wno-error=return-mismatch");

  private final Clang clang;

  @Inject
  OpenClFrontEnd(Clang clang) {
    super("clang", Set.of(ImageKind.OPENCL_C), ImageKind.BITCODE);
    this.clang = clang;
  }

  @Override
  public Image compile(Image source, BuildContext context) {
    BuildOptions options = context.request().options();
    List<String> arguments = new ArrayList<>(KernelArguments.COMMON);
    arguments.addAll(FIXED_ARGUMENTS);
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
    try {
      return clang.compile(source, arguments, Set.of(FEATURES), context);
    } catch (GantryException e) {
      throw MissingFeature.behind(e.getMessage())
          .map(feature -> feature.refuse(e.getMessage()))
          .orElse(e);
    }
  }
}

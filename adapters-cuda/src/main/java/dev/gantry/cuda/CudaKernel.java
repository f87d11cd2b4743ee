package dev.gantry.cuda;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.LocalSizes;
import dev.gantry.domain.Range;
import dev.gantry.domain.Size;
import dev.gantry.domain.binary.PtxAbi;
import dev.gantry.ports.Argument;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.KernelLimits;
import dev.gantry.ports.shader.Dispatch;
import java.util.List;
import org.bytedeco.cuda.cudart.CUmod_st;
import org.jspecify.annotations.Nullable;

/** A kernel's entry points, as {@link PtxAbi} has them, and the choice between them. */
final class CudaKernel {
  private final CudaSession session;
  private final KernelSignature signature;
  private final CudaFunction plain;
  private final @Nullable CudaFunction part;

  CudaKernel(CudaSession session, CUmod_st module, KernelSignature signature) {
    this.session = session;
    this.signature = signature;
    plain =
        CudaFunction.find(session.context(), module, signature.symbol())
            .orElseThrow(
                () ->
                    ErrorCode.LINK_FAILED.error(
                        "the code has no entry point for kernel '" + signature.name() + "'"));
    part =
        CudaFunction.find(session.context(), module, PtxAbi.partEntryOf(signature.symbol()))
            .orElse(null);
  }

  long maxGroupSize() {
    return plain.maxGroupSize();
  }

  DeviceLaunch prepare(Range range, List<Argument> arguments) {
    Size local = range.local() != null ? range.local() : localSizeFor(range.global());
    Size groups = Size.of(axis -> Math.ceilDiv(range.global().get(axis), local.get(axis)));
    CudaFunction function = entryFor(range, local, groups);
    KernelLimits.requireGroupSize(signature, local, function.maxGroupSize());
    var values = new ParameterValues(signature, arguments);
    KernelLimits.requireLocalMemory(
        signature.name(),
        function.staticLocalMemory() + values.localMemory(),
        session.properties());
    function.allowLocalMemory((int) values.localMemory());
    List<CudaLaunch.Call> calls =
        function.equals(plain)
            ? List.of(new CudaLaunch.Call(groups, local, values.followedBy()))
            : partsOf(range, local, groups).stream()
                .map(
                    box ->
                        new CudaLaunch.Call(
                            box.groups(),
                            box.localSize(),
                            values.followedBy(PtxAbi.describePart(range, local, box.firstGroup()))))
                .toList();
    return new CudaLaunch(
        session.stream(), signature.name(), function, (int) values.localMemory(), calls);
  }

  private List<Dispatch> partsOf(Range range, Size local, Size groups) {
    Size global = range.global();
    Size covered =
        signature.observesGroups()
            ? global
            : new Size(groups.x() * local.x(), global.y(), global.z());
    return Dispatch.covering(signature, covered, local, session.maxGrid());
  }

  private Size localSizeFor(Size global) {
    long limit =
        Math.min(plain.maxGroupSize(), part == null ? Long.MAX_VALUE : part.maxGroupSize());
    Size axes = session.properties().maxLocalSize();
    return part != null && !(signature.observesGroups() && signature.needsUniformGroups())
        ? LocalSizes.filling(global, limit, axes)
        : LocalSizes.dividing(global, limit, axes);
  }

  private CudaFunction entryFor(Range range, Size local, Size groups) {
    String need =
        !range.offset().equals(Size.ZERO)
            ? "a global offset"
            : !local.divides(range.global())
                ? "a local size that does not divide the global size"
                : Size.of(axis -> session.maxGrid().get(axis) - groups.get(axis)).min() < 0
                    ? "more work-groups than " + session.maxGrid()
                    : null;
    if (part != null) {
      return need == null && range.dimensions() == PtxAbi.plainDimensions(range.global())
          ? plain
          : part;
    }
    if (need != null) {
      throw ErrorCode.UNSUPPORTED.error(
          "kernel '"
              + signature.name()
              + "' cannot take "
              + need
              + " on CUDA; that needs code that this Gantry built from source, in which no"
              + " recursive or separately compiled function can call a work-item function");
    }
    return plain;
  }
}

package dev.gantry.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.bytedeco.cuda.global.cudart.CUDA_ERROR_INVALID_VALUE;
import static org.bytedeco.cuda.global.cudart.cuFuncGetName;
import static org.bytedeco.cuda.global.cudart.cuFuncGetParamInfo;
import static org.bytedeco.cuda.global.cudart.cuModuleGetFunctionCount;

import dev.gantry.domain.DataType;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.binary.PtxAbi;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.bytedeco.cuda.cudart.CUfunc_st;
import org.bytedeco.cuda.cudart.CUmod_st;
import org.bytedeco.javacpp.SizeTPointer;

/** Finds the kernels of loaded code. Of a binary made elsewhere, only parameter sizes are known. */
final class Reflection {
  private static final String ENUMERATE = "cuModuleEnumerateFunctions";

  private Reflection() {}

  static List<KernelSignature> kernelsOf(CudaSession session, Image image, CUmod_st module) {
    if (image.kind().equals(ImageKind.PTX)) {
      return image.kernels().isEmpty()
          ? PtxInspector.read(image).image().kernels()
          : image.kernels();
    }
    if (!session
        .gpu()
        .binding()
        .has(ENUMERATE, "cuModuleGetFunctionCount", "cuFuncGetName", "cuFuncGetParamInfo")) {
      if (image.kernels().isEmpty()) {
        throw ErrorCode.UNSUPPORTED.error(
            image.name()
                + ": a driver older than CUDA 12.4 cannot list the kernels of a "
                + image.kind()
                + "; update it, or use PTX");
      }
      return image.kernels();
    }
    Map<String, KernelSignature> kernels = new LinkedHashMap<>();
    image.kernels().forEach(kernel -> kernels.put(kernel.symbol(), kernel));
    for (String name : namesIn(session, module)) {
      if (!PtxAbi.isPartEntry(name) && !kernels.containsKey(name)) {
        CudaFunction function = CudaFunction.find(session.context(), module, name).orElseThrow();
        kernels.put(
            name,
            new KernelSignature(name, parametersOf(session.context(), function), null, true, true));
      }
    }
    return List.copyOf(kernels.values());
  }

  private static List<String> namesIn(CudaSession session, CUmod_st module) {
    CudaContext context = session.context();
    int[] count = new int[1];
    context.run("count the kernels", () -> cuModuleGetFunctionCount(count, module));
    if (count[0] == 0) {
      return List.of();
    }
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment handles = arena.allocate(JAVA_LONG, count[0]);
      // The binding gives this function room for one handle only.
      context.run(
          "list the kernels",
          () ->
              session
                  .gpu()
                  .binding()
                  .call(ENUMERATE, handles.address(), count[0], module.address()));
      return LongStream.of(handles.toArray(JAVA_LONG))
          .mapToObj(handle -> new CUfunc_st(new Address(handle)))
          .map(
              function ->
                  Address.textWritten(
                      name -> context.run("name a kernel", () -> cuFuncGetName(name, function))))
          .sorted()
          .toList();
    }
  }

  /** The driver has no count of them, and refuses the position after the last. */
  private static List<Parameter> parametersOf(CudaContext context, CudaFunction function) {
    List<Parameter> parameters = new ArrayList<>();
    try (Arena arena = Arena.ofConfined()) {
      var offset = new SizeTPointer(new Address(arena.allocate(JAVA_LONG)));
      MemorySegment size = arena.allocate(JAVA_LONG);
      while (true) {
        int position = parameters.size();
        int result =
            context.call(
                () ->
                    cuFuncGetParamInfo(
                        function.handle(), position, offset, new SizeTPointer(new Address(size))));
        if (result == CUDA_ERROR_INVALID_VALUE) {
          return parameters;
        }
        context.check("describe a kernel", result);
        parameters.add(
            new Parameter(
                position,
                "",
                Parameter.Kind.VALUE,
                DataType.Struct.ofBytes((int) size.get(JAVA_LONG, 0))));
      }
    }
  }
}

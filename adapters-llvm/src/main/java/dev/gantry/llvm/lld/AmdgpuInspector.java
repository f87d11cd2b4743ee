package dev.gantry.llvm.lld;

import com.google.inject.Inject;
import dev.gantry.domain.DataType;
import dev.gantry.domain.Image;
import dev.gantry.domain.Inspection;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.ScalarType;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Inspector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/** Reads the resources of AMDGPU kernels, and the parameters of those that were made elsewhere. */
public final class AmdgpuInspector implements Inspector {
  private static final Map<String, String> RESOURCES =
      Map.of(
          "registers",
          ".vgpr_count",
          "scalarRegisters",
          ".sgpr_count",
          "localMemory",
          ".group_segment_fixed_size",
          "privateMemory",
          ".private_segment_fixed_size",
          "wavefrontSize",
          ".wavefront_size");

  @Inject
  AmdgpuInspector() {}

  @Override
  public Optional<Inspection> inspect(Image image, BuildContext context) {
    return AmdgpuObject.elfOf(image)
        .map(
            _ -> {
              AmdgpuObject object = AmdgpuObject.read(image);
              Map<String, KernelSignature> kernels = new LinkedHashMap<>();
              Map<String, Map<String, Long>> resources = new LinkedHashMap<>();
              for (Map<?, ?> kernel : object.kernels()) {
                String name = String.valueOf(kernel.get(".name"));
                kernels.put(
                    name, new KernelSignature(name, parametersOf(kernel), null, true, true));
                Map<String, Long> counts = resources.computeIfAbsent(name, _ -> new TreeMap<>());
                RESOURCES.forEach(
                    (resource, key) -> counts.put(resource, AmdgpuObject.number(kernel, key)));
              }
              image.kernels().forEach(kernel -> kernels.put(kernel.symbol(), kernel));
              return Inspection.of(
                  object
                      .target()
                      .map(image::withTarget)
                      .orElse(image)
                      .withSymbols(List.copyOf(kernels.values()), image.imports(), image.exports()),
                  resources);
            });
  }

  private static List<Parameter> parametersOf(Map<?, ?> kernel) {
    List<Parameter> parameters = new ArrayList<>();
    for (Map<?, ?> argument : AmdgpuObject.maps(kernel.get(".args"))) {
      String passed = String.valueOf(argument.get(".value_kind"));
      if (!passed.startsWith("hidden_")) {
        Parameter.Kind kind =
            passed.equals("global_buffer")
                ? Parameter.Kind.GLOBAL_BUFFER
                : passed.equals("dynamic_shared_pointer")
                    ? Parameter.Kind.LOCAL_MEMORY
                    : Parameter.Kind.VALUE;
        String spelled = Objects.toString(argument.get(".type_name"), "").replace("*", "");
        DataType unknown =
            kind == Parameter.Kind.VALUE
                ? DataType.Struct.ofBytes((int) AmdgpuObject.number(argument, ".size"))
                : DataType.Struct.UNKNOWN;
        parameters.add(
            new Parameter(
                parameters.size(),
                Objects.toString(argument.get(".name"), ""),
                kind,
                ScalarType.named(spelled).<DataType>map(type -> type).orElse(unknown)));
      }
    }
    return parameters;
  }
}

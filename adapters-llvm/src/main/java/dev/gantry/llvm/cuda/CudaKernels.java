package dev.gantry.llvm.cuda;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.SourceType;
import dev.gantry.llvm.ir.Symbol;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Names kernels as the source does, and states their parameters as OpenCL C's metadata would. */
final class CudaKernels {
  private static final Pattern LITERAL_SUFFIX = Pattern.compile("\\b(\\d+)U?L*\\b");

  private CudaKernels() {}

  /** Takes a module with full debug information, and the instances that the user asked for. */
  static void describe(IrModule module, List<String> instances) {
    List<IrFunction> kernels = definedIn(module);
    Map<IrFunction, String> names = new HashMap<>();
    kernels.forEach(
        kernel ->
            names.put(kernel, LITERAL_SUFFIX.matcher(SourceType.nameOf(kernel)).replaceAll("$1")));
    for (GlobalVariable variable : module.variables()) {
      if (variable.name().startsWith(CudaTask.INSTANCE)) {
        if (variable.initializer() instanceof IrFunction kernel) {
          int number = Integer.parseInt(variable.name().substring(CudaTask.INSTANCE.length()));
          names.put(kernel, instances.get(number));
        }
        variable.erase();
      }
    }
    for (IrFunction kernel : kernels) {
      String name = requireNonNull(names.get(kernel));
      List<ParameterType> types =
          SourceType.signatureOf(kernel).stream()
              .skip(1)
              .map(type -> ParameterType.of(type.orElseThrow()))
              .toList();
      boolean overloaded =
          !name.equals(kernel.name()) && Collections.frequency(names.values(), name) > 1;
      kernel.rename(
          overloaded
              ? types.stream().map(ParameterType::declared).collect(joining(", ", name + "(", ")"))
              : name);
      // Several files may make one instance, but two static kernels must not share a name.
      if (!name.contains("<")) {
        kernel.setLinkage(Symbol.Linkage.EXTERNAL);
      }
      kernel.set(PortableIr.CUDA_KERNEL, "true");
      kernel
          .parameters()
          .forEach(
              parameter ->
                  addToSignature(
                      kernel,
                      parameter.name().replaceFirst("\\..*", ""),
                      types.get(kernel.parameters().indexOf(parameter))));
    }
  }

  private static List<IrFunction> definedIn(IrModule module) {
    return module.functions().stream()
        .filter(function -> function.isKernel() && !function.isDeclaration())
        .toList();
  }

  static void addToSignature(IrFunction kernel, String name, ParameterType type) {
    Map.of(
            "kernel_arg_name",
            name,
            "kernel_arg_base_type",
            type.element(),
            PortableIr.ELEMENT_SIZES,
            String.valueOf(type.size()))
        .forEach(
            (list, item) ->
                kernel.setMetadata(
                    list, Stream.concat(kernel.metadata(list).stream(), Stream.of(item)).toList()));
  }
}

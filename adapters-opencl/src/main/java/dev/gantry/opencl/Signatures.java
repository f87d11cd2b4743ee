package dev.gantry.opencl;

import static java.util.Objects.requireNonNullElse;

import dev.gantry.domain.DataType;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.ScalarType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jocl.CL;

/** Reads kernels' signatures from what the driver says of their parameters. */
final class Signatures {
  private static final Pattern NUMBERS = Pattern.compile("([a-z]+?)(2|3|4|8|16)?");
  private static final Pattern OPAQUE = Pattern.compile("(image\\w+|sampler|queue)_t");

  private Signatures() {}

  /**
   * The driver gives a type only by the name in the source.
   *
   * @param resolver describes as many as it can of the names that are not built in
   */
  static List<KernelSignature> of(
      List<DriverKernel> kernels,
      boolean uniform,
      Function<Set<String>, Map<String, DataType>> resolver) {
    Set<String> declared = new TreeSet<>();
    for (DriverKernel kernel : kernels) {
      IntStream.range(0, kernel.parameterCount())
          .mapToObj(position -> typeName(kernel, position))
          .filter(name -> builtIn(name).isEmpty())
          .forEach(declared::add);
    }
    Map<String, DataType> resolved = declared.isEmpty() ? Map.of() : resolver.apply(declared);
    return kernels.stream()
        .map(
            kernel ->
                new KernelSignature(
                    kernel.name(),
                    IntStream.range(0, kernel.parameterCount())
                        .mapToObj(position -> parameter(kernel, position, resolved))
                        .toList(),
                    kernel.requiredLocalSize(),
                    true,
                    uniform))
        .toList();
  }

  static DataType numbers(ScalarType component, int width) {
    return width == 1 ? component : new DataType.Vector(component, width);
  }

  private static Parameter parameter(
      DriverKernel kernel, int position, Map<String, DataType> resolved) {
    String type = typeName(kernel, position);
    return new Parameter(
        position,
        Calls.text(kernel.parameterQuery(position, CL.CL_KERNEL_ARG_NAME)),
        switch ((int)
            Calls.number(kernel.parameterQuery(position, CL.CL_KERNEL_ARG_ADDRESS_QUALIFIER))) {
          case CL.CL_KERNEL_ARG_ADDRESS_GLOBAL -> Parameter.Kind.GLOBAL_BUFFER;
          case CL.CL_KERNEL_ARG_ADDRESS_CONSTANT -> Parameter.Kind.CONSTANT_BUFFER;
          case CL.CL_KERNEL_ARG_ADDRESS_LOCAL -> Parameter.Kind.LOCAL_MEMORY;
          default -> Parameter.Kind.VALUE;
        },
        builtIn(type).orElse(resolved.getOrDefault(type, DataType.Struct.UNKNOWN)));
  }

  private static String typeName(DriverKernel kernel, int position) {
    String name = Calls.text(kernel.parameterQuery(position, CL.CL_KERNEL_ARG_TYPE_NAME));
    if (name.isEmpty()) {
      throw ErrorCode.UNSUPPORTED.error(
          "the OpenCL driver does not tell the parameters of kernel '"
              + kernel.name()
              + "'; build it from its source");
    }
    if (OPAQUE.matcher(name).matches()) {
      throw ErrorCode.UNSUPPORTED.error(
          "kernel '"
              + kernel.name()
              + "' takes a value of type "
              + name
              + "; images, samplers and device queues are not supported");
    }
    return name.replaceFirst("\\s*\\*$", "");
  }

  private static Optional<DataType> builtIn(String name) {
    Matcher parts = NUMBERS.matcher(name);
    return name.equals("void")
        ? Optional.of(DataType.Struct.UNKNOWN)
        : !parts.matches()
            ? Optional.empty()
            : ScalarType.named(parts.group(1))
                .map(
                    component ->
                        numbers(
                            component, Integer.parseInt(requireNonNullElse(parts.group(2), "1"))));
  }
}

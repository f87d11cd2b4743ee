package dev.gantry.llvm.mlir;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ScalarType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The entry point of a {@code gpu.func} kernel, as portable IR. A memref becomes one buffer
 * parameter, followed by a {@code long} for each dimension whose size is dynamic; the entry point
 * builds the descriptor that MLIR's code expects.
 */
final class MlirKernel {
  private static final Pattern MEMREF =
      Pattern.compile("memref<((?:[?\\d]+x)*)(\\w+)(?:, (\\d))?>");
  private static final Map<String, ScalarType> SCALARS =
      Map.of(
          "i8",
          ScalarType.CHAR,
          "i16",
          ScalarType.SHORT,
          "i32",
          ScalarType.INT,
          "i64",
          ScalarType.LONG,
          "index",
          ScalarType.LONG,
          "f16",
          ScalarType.HALF,
          "f32",
          ScalarType.FLOAT,
          "f64",
          ScalarType.DOUBLE);

  private final String file;
  private final String name;
  private final List<String> parameters = new ArrayList<>();
  private final List<String> parameterNames = new ArrayList<>();
  private final List<String> parameterTypes = new ArrayList<>();
  private final List<String> arguments = new ArrayList<>();
  private final StringBuilder body = new StringBuilder();

  MlirKernel(String file, String name, List<String> names, List<String> types) {
    this.file = file;
    this.name = name;
    for (int i = 0; i < types.size(); i++) {
      String parameter = names.size() == types.size() ? names.get(i) : "arg" + i;
      Matcher memref = MEMREF.matcher(types.get(i));
      if (memref.matches()) {
        addMemref(parameter, memref);
      } else {
        ScalarType type = scalar(types.get(i));
        String irType = type.inIr();
        arguments.add(irType + " " + add(parameter, irType, type.toString()));
      }
    }
  }

  static String bodyOf(String kernel) {
    return kernel + ".body";
  }

  String toIr() {
    return "\ndefine spir_kernel void @"
        + name
        + "("
        + String.join(", ", parameters)
        + ") !kernel_arg_name "
        + strings(parameterNames)
        + " !kernel_arg_base_type "
        + strings(parameterTypes)
        + " {\n"
        + body
        + "call void @"
        + bodyOf(name)
        + "("
        + String.join(", ", arguments)
        + ")\nret void\n}\n";
  }

  private void addMemref(String parameter, Matcher memref) {
    String space = Objects.toString(memref.group(3), "0");
    String passed = "ptr addrspace(" + (space.equals("0") ? "1" : space) + ")";
    String pointer = add(parameter, passed, scalar(memref.group(2)) + "*");
    String expected =
        space.equals("0")
            ? "ptr " + compute("addrspacecast " + passed + " " + pointer + " to ptr")
            : passed + " " + pointer;
    List<String> sizes = new ArrayList<>();
    for (String size :
        Pattern.compile("x")
            .splitAsStream(memref.group(1))
            .filter(size -> !size.isEmpty())
            .toList()) {
      sizes.add(size.equals("?") ? add(parameter + "_size" + sizes.size(), "i64", "long") : size);
    }
    Deque<String> strides = new ArrayDeque<>();
    String stride = "1";
    for (String size : sizes.reversed()) {
      strides.push(stride);
      stride = compute("mul i64 " + stride + ", " + size);
    }
    arguments.addAll(List.of(expected, expected, "i64 0"));
    Stream.concat(sizes.stream(), strides.stream())
        .forEach(number -> arguments.add("i64 " + number));
  }

  private String add(String parameter, String irType, String sourceType) {
    String value = "%p" + parameters.size();
    parameters.add(irType + " " + value);
    parameterNames.add(parameter);
    parameterTypes.add(sourceType);
    return value;
  }

  private String compute(String instruction) {
    String value = "%v" + body.length();
    body.append(value).append(" = ").append(instruction).append('\n');
    return value;
  }

  private ScalarType scalar(String type) {
    ScalarType known = SCALARS.get(type);
    if (known == null) {
      throw ErrorCode.UNSUPPORTED.error(
          file
              + ": kernel '"
              + name
              + "' has a parameter of type "
              + type
              + "; numbers, and memrefs of them with the default layout, are supported");
    }
    return known;
  }

  private static String strings(List<String> texts) {
    return texts.stream().map(text -> "!\"" + text + "\"").collect(joining(", ", "!{", "}"));
  }
}

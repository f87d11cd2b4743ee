package dev.gantry.domain.binary;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.DataType;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Export;
import dev.gantry.domain.FunctionType;
import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.NativeType;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Size;
import dev.gantry.domain.Supplied;
import dev.gantry.domain.Target;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The target, the kernel signatures and the function types that Gantry embeds in everything it
 * emits, as one word of plain text. It needs no escaping in any format, and is found by searching,
 * so it survives other linkers.
 *
 * <p>Users store it, so every later release must read version 1: fields are separated by {@code ;}
 * for the target, each kernel and each function, {@code ,} within those and {@code :} within a
 * parameter.
 */
public record Manifest(Target target, List<KernelSignature> kernels, List<Export> functions) {
  private static final int VERSION = 1;
  private static final String KERNEL = "kernel";
  private static final String FUNCTION = "function";
  private static final String PACKED = "packed";
  private static final String START = "{gantry-manifest-";
  private static final Pattern EMBEDDED =
      Pattern.compile(Pattern.quote(START) + "(\\d{1,6});([\\w%.*+,:;-]*+)}");

  /** Describes an image, of whose exports it keeps the functions with a known type. */
  public static Manifest of(Target target, Image image) {
    return new Manifest(
        target,
        image.kernels(),
        image.exports().stream().filter(export -> export.type() instanceof FunctionType).toList());
  }

  /** Returns every manifest in a binary, which has one for each file that was linked into it. */
  public static List<Manifest> findIn(String name, Bytes content) {
    return EMBEDDED
        .matcher(content.latin1())
        .results()
        .map(
            match -> {
              if (Integer.parseInt(match.group(1)) != VERSION) {
                throw ErrorCode.UNSUPPORTED.error(
                    name
                        + " was made by a newer Gantry, with manifest version "
                        + match.group(1)
                        + "; this one reads version "
                        + VERSION);
              }
              return Damage.guard(name, "file", () -> parse(match.group(2)));
            })
        .toList();
  }

  /** Gives exports the types that manifests record, which emitted code no longer shows. */
  public static List<Export> retyped(List<Export> exports, List<Manifest> manifests) {
    Map<String, Export> recorded = new HashMap<>();
    manifests.forEach(
        manifest ->
            manifest.functions.forEach(function -> recorded.put(function.name(), function)));
    return exports.stream().map(export -> recorded.getOrDefault(export.name(), export)).toList();
  }

  public String format() {
    return Stream.of(
            Stream.of(join(",", target.triple(), target.cpu(), target.features())),
            kernels.stream().map(Manifest::format),
            functions.stream().map(Manifest::format))
        .flatMap(rows -> rows)
        .collect(joining(";", START + VERSION + ";", "}"));
  }

  private static String format(KernelSignature kernel) {
    Size local = Objects.requireNonNullElse(kernel.requiredLocalSize(), Size.ZERO);
    return join(
            ",",
            KERNEL,
            kernel.name(),
            kernel.observesGroups(),
            kernel.needsUniformGroups(),
            local.x(),
            local.y(),
            local.z())
        + kernel.parameters().stream().map(parameter -> "," + format(parameter)).collect(joining());
  }

  private static String format(Export function) {
    var type = (FunctionType) requireNonNull(function.type());
    return join(",", FUNCTION, function.name(), type.result().encode(), type.variadic())
        + IntStream.range(0, type.parameters().size())
            .mapToObj(
                i ->
                    ","
                        + join(
                            ":", type.parameterNames().get(i), type.parameters().get(i).encode()))
            .collect(joining());
  }

  private static String format(Parameter parameter) {
    return join(":", parameter.name(), parameter.kind())
        + ":"
        + switch (parameter.type()) {
          case ScalarType scalar -> join(":", scalar, 1);
          case DataType.Vector vector ->
              join(":", vector.component(), vector.length())
                  + (vector.packed() ? ":" + PACKED : "");
          case DataType.Struct struct -> join(":", "struct", struct.size(), struct.name());
        }
        + (parameter.supplied() == null ? "" : ":" + join(":", parameter.supplied().encode()));
  }

  private static Manifest parse(String text) {
    List<List<String>> rows =
        Arrays.stream(text.split(";", -1)).map(row -> List.of(row.split(",", -1))).toList();
    List<String> target = rows.getFirst();
    return new Manifest(
        new Target(decode(target.get(0)), decode(target.get(1)), decode(target.get(2))),
        rowsOf(KERNEL, rows).map(Manifest::kernel).toList(),
        rowsOf(FUNCTION, rows).map(Manifest::function).toList());
  }

  private static Stream<List<String>> rowsOf(String kind, List<List<String>> rows) {
    return rows.stream()
        .skip(1)
        .filter(row -> row.getFirst().equals(kind))
        .map(row -> row.subList(1, row.size()));
  }

  private static Export function(List<String> fields) {
    List<String[]> parameters = fields.stream().skip(3).map(field -> field.split(":", -1)).toList();
    return new Export(
        decode(fields.get(0)),
        true,
        new FunctionType(
            NativeType.decode(decode(fields.get(1))),
            parameters.stream().map(parts -> NativeType.decode(decode(parts[1]))).toList(),
            parameters.stream().map(parts -> decode(parts[0])).toList(),
            Boolean.parseBoolean(fields.get(2))));
  }

  private static KernelSignature kernel(List<String> fields) {
    Size local = Size.of(axis -> Long.parseLong(fields.get(3 + axis)));
    return new KernelSignature(
        decode(fields.get(0)),
        IntStream.range(6, fields.size())
            .mapToObj(i -> parameter(i - 6, fields.get(i).split(":", -1)))
            .toList(),
        local.min() > 0 ? local : null,
        Boolean.parseBoolean(fields.get(1)),
        Boolean.parseBoolean(fields.get(2)));
  }

  private static Parameter parameter(int position, String[] fields) {
    int count = Objects.checkIndex(Integer.parseInt(fields[3]), Integer.MAX_VALUE);
    boolean packed = count == 3 && fields.length > 4 && fields[4].equals(PACKED);
    DataType type =
        fields[2].equals("struct")
            ? new DataType.Struct(decode(fields[4]), count)
            : count == 1
                ? ScalarType.named(fields[2]).orElseThrow()
                : new DataType.Vector(
                    ScalarType.named(fields[2]).orElseThrow(),
                    Objects.checkIndex(count, 1025),
                    packed);
    int rest = type instanceof DataType.Struct || packed ? 5 : 4;
    return new Parameter(
        position,
        decode(fields[0]),
        Parameter.Kind.valueOf(fields[1]),
        type,
        fields.length > rest ? Supplied.decode(decode(fields[rest])) : null);
  }

  private static String join(String separator, Object... fields) {
    return Arrays.stream(fields)
        .map(field -> URLEncoder.encode(field.toString(), UTF_8))
        .collect(joining(separator));
  }

  private static String decode(String field) {
    return URLDecoder.decode(field, UTF_8);
  }
}

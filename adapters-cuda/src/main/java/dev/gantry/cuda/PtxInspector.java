package dev.gantry.cuda;

import com.google.inject.Inject;
import dev.gantry.domain.DataType;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Export;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Inspection;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Size;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.PtxAbi;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.Inspector;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Reads the target, the kernels and the functions of PTX. Its registers are virtual, so it has no
 * count.
 */
final class PtxInspector implements Inspector {
  private static final Pattern COMMENT = Pattern.compile("//[^\\n]*+|/\\*.*?\\*/", Pattern.DOTALL);
  private static final Pattern TARGET = Pattern.compile("\\.target\\s+(sm_\\w+)");
  private static final Pattern ENTRY =
      Pattern.compile("\\.entry\\s+([\\w$]+)\\s*(?:\\(([^)]*+)\\))?");
  private static final Pattern FUNCTION =
      Pattern.compile("\\.(visible|extern|weak)\\s+\\.func\\s*(?:\\([^)]*+\\))?\\s*([\\w$]+)");
  private static final Pattern DYNAMIC_SHARED =
      Pattern.compile("\\.extern\\s+\\.shared[^;\\[]*?([\\w$]+)\\s*\\[\\s*]");
  private static final Pattern REQUIRED_SIZE =
      Pattern.compile("\\.reqntid\\s+(\\d{1,9})(?:\\s*,\\s*(\\d{1,9}))?(?:\\s*,\\s*(\\d{1,9}))?");
  private static final Pattern VARIABLE =
      Pattern.compile(
          "\\.(param|shared|local)[^;,]*?\\.([busf])(8|16|32|64)\\b([^;,]*?)([\\w$]+)\\s*(?:\\[(\\d{1,9})])?\\s*(?=[;,]|$)");

  @Inject
  PtxInspector() {}

  @Override
  public Optional<Inspection> inspect(Image image, BuildContext context) {
    return image.kind().equals(ImageKind.PTX) ? Optional.of(read(image)) : Optional.empty();
  }

  static Inspection read(Image image) {
    String text = COMMENT.matcher(image.content().text()).replaceAll("");
    String architecture =
        TARGET
            .matcher(text)
            .results()
            .map(target -> target.group(1))
            .findFirst()
            .orElseThrow(
                () ->
                    ErrorCode.BAD_FILE.error(image.name() + " is not PTX: it has no .target line"));
    List<String> dynamic =
        DYNAMIC_SHARED.matcher(text).results().map(found -> found.group(1)).toList();
    Map<String, KernelSignature> kernels = new LinkedHashMap<>();
    Map<String, Map<String, Long>> resources = new LinkedHashMap<>();
    for (MatchResult entry :
        ENTRY
            .matcher(text)
            .results()
            .filter(found -> !PtxAbi.isPartEntry(found.group(1)))
            .toList()) {
      int end = text.indexOf("\n}", entry.end());
      int next = text.indexOf(".entry", entry.end());
      String body = text.substring(entry.end(), end >= 0 ? end : next >= 0 ? next : text.length());
      List<Parameter> parameters = parametersOf(Objects.toString(entry.group(2), ""));
      // The launch gives the size of this memory, as if for a last parameter.
      dynamic.stream()
          .filter(
              name ->
                  Pattern.compile("(?<![\\w$])" + Pattern.quote(name) + "(?![\\w$])")
                      .matcher(body)
                      .find())
          .findFirst()
          .ifPresent(
              name ->
                  parameters.add(
                      new Parameter(
                          parameters.size(), name, Parameter.Kind.LOCAL_MEMORY, ScalarType.UCHAR)));
      kernels.put(
          entry.group(1),
          new KernelSignature(entry.group(1), parameters, requiredSizeIn(body), true, true));
      resources.put(
          entry.group(1),
          new TreeMap<>(
              Map.of(
                  "localMemory",
                  bytesIn(body, "shared"),
                  "privateMemory",
                  bytesIn(body, "local"))));
    }
    image.kernels().forEach(kernel -> kernels.put(PtxAbi.identifierOf(kernel.symbol()), kernel));
    Map<Boolean, List<String>> external =
        FUNCTION
            .matcher(text)
            .results()
            .collect(
                Collectors.partitioningBy(
                    function -> function.group(1).equals("extern"),
                    Collectors.mapping(function -> function.group(2), Collectors.toList())));
    return Inspection.of(
        image
            .withTarget(Target.parse(architecture))
            .withSymbols(
                List.copyOf(kernels.values()),
                external.getOrDefault(true, List.of()).stream()
                    .map(name -> new Image.Import(name, name, image.name()))
                    .toList(),
                external.getOrDefault(false, List.of()).stream()
                    .distinct()
                    .map(name -> new Export(name, true, null))
                    .toList()),
        resources);
  }

  private static @Nullable Size requiredSizeIn(String body) {
    Matcher sizes = REQUIRED_SIZE.matcher(body);
    return sizes.find()
        ? Size.of(axis -> Long.parseLong(Objects.toString(sizes.group(axis + 1), "1")))
        : null;
  }

  /** PTX tells a float from other bits, and a pointer from an integer only if it is marked. */
  private static List<Parameter> parametersOf(String list) {
    List<Parameter> parameters = new ArrayList<>();
    VARIABLE
        .matcher(list.strip())
        .results()
        .forEach(
            declared -> {
              boolean pointer = declared.group(4).contains(".ptr");
              boolean floating = declared.group(2).equals("f") && declared.group(6) == null;
              int size = (int) sizeOf(declared);
              DataType type =
                  pointer
                      ? DataType.Struct.UNKNOWN
                      : ScalarType.of(ScalarType.Family.FLOATING, size)
                          .filter(_ -> floating)
                          .<DataType>map(known -> known)
                          .orElse(DataType.Struct.ofBytes(size));
              parameters.add(
                  new Parameter(
                      parameters.size(),
                      declared.group(5),
                      pointer ? Parameter.Kind.GLOBAL_BUFFER : Parameter.Kind.VALUE,
                      type));
            });
    return parameters;
  }

  private static long bytesIn(String body, String space) {
    return body.lines()
        .map(String::strip)
        .filter(line -> line.startsWith("." + space))
        .flatMap(line -> VARIABLE.matcher(line).results())
        .mapToLong(PtxInspector::sizeOf)
        .sum();
  }

  private static long sizeOf(MatchResult variable) {
    return Long.parseLong(variable.group(3))
        / Byte.SIZE
        * Long.parseLong(Objects.toString(variable.group(6), "1"));
  }
}

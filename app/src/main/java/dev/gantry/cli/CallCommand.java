package dev.gantry.cli;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import dev.gantry.Buffer;
import dev.gantry.Gantry;
import dev.gantry.data.Numbers;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.DataType;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.FunctionType;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.NativeType;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.jit.Handlers;
import dev.gantry.jit.ModuleSpec;
import dev.gantry.jit.NativeFunction;
import dev.gantry.jit.NativeModule;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code gantry call}. */
@Command(
    name = "call",
    description = "Load host code, call a function, and print what it returns.",
    sortOptions = false,
    customSynopsis = "gantry call FILE... --function NAME [--arg KEY=VALUE]... [OPTIONS]",
    footer = {
      "",
      "Values are as for run, and text:STRING for a C string. Where the file does not state",
      "a function's type, give --returns, and each value with its type, as in 0=float:2.5."
    })
final class CallCommand extends Subcommand {
  @Parameters(
      paramLabel = "FILE",
      arity = "0..*",
      description =
          "C, LLVM IR, bitcode, MLIR or object files. With none, the function is a library's.")
  List<Path> files = new ArrayList<>();

  @Option(
      names = "--function",
      paramLabel = "NAME",
      required = true,
      description = "The function to call.")
  String name = "";

  @Option(
      names = "--returns",
      paramLabel = "TYPE",
      description = "The result's type, such as int, double or void, if it is not known.")
  @Nullable String returns;

  @Mixin ArgumentFlags data = new ArgumentFlags();

  @Mixin BuildFlags build = new BuildFlags();

  @Override
  public void run() {
    ModuleSpec spec =
        module().withHandlers(Handlers.none().withPrint(text -> out().append(text).flush()));
    try (Gantry gantry = main().open()) {
      NativeModule module = gantry.load(spec);
      module.report().warnings().forEach(err()::println);
      build.print(module.report(), err());
      boolean known =
          module.exports().stream()
              .anyMatch(export -> export.name().equals(name) && export.type() != null);
      NativeFunction function =
          known || returns == null
              ? module.function(name)
              : module.function(name, statedType(returns));
      var given =
          new CommandArguments(
              "function '" + name + "'",
              parametersOf(function.type()),
              gantry.device("cpu"),
              data.arguments);
      var outputs = new Outputs(given, data.saves, data.prints, files);
      @Nullable Object[] values = given.values();
      Object result =
          function.call(
              IntStream.range(0, values.length)
                  .mapToObj(i -> toNative(values[i], function.type().parameters().get(i)))
                  .toArray());
      gantry
          .load(ModuleSpec.of("C"))
          .function("fflush", FunctionType.of(NativeType.of(ScalarType.INT), NativeType.POINTER))
          .call((Object) null);
      outputs.save();
      if (result != null) {
        out().println(Numbers.format(function.type().result(), result));
      }
      outputs.print(out());
    }
  }

  /** A shared library among the files is one that the module uses. */
  private ModuleSpec module() {
    BuildOptions options = build.toOptions();
    List<Source> sources = new ArrayList<>();
    for (Path file : files) {
      Source source = main().read(file);
      if (source.kind().equals(ImageKind.SHARED_LIBRARY)) {
        options = options.withLibrary(file.toAbsolutePath().toString());
      } else {
        sources.add(source);
      }
    }
    return ModuleSpec.of(
            files.isEmpty() ? "the libraries" : files.getFirst().toString(),
            sources.toArray(Source[]::new))
        .withOptions(options);
  }

  private static @Nullable Object toNative(@Nullable Object value, NativeType type) {
    return value instanceof Buffer buffer
        ? buffer.segment()
        : value instanceof MemorySegment bytes && type.equals(NativeType.BOOL)
            ? (Object) (bytes.get(JAVA_BYTE, 0) != 0)
            : value;
  }

  private static List<Parameter> parametersOf(FunctionType type) {
    return IntStream.range(0, type.parameters().size())
        .mapToObj(
            i -> {
              NativeType parameter = type.parameters().get(i);
              return parameter.isPointer()
                  ? new Parameter(
                      i,
                      type.parameterNames().get(i),
                      Parameter.Kind.GLOBAL_BUFFER,
                      Objects.<DataType>requireNonNullElse(
                          parameter.scalar(), DataType.Struct.UNKNOWN))
                  : new Parameter(
                      i, type.parameterNames().get(i), Parameter.Kind.VALUE, parameter.asNumber());
            })
        .toList();
  }

  /** A typed number is a value. A list, a file or anything else is passed by its address. */
  private FunctionType statedType(String result) {
    NativeType[] parameters =
        IntStream.range(0, data.arguments.size())
            .mapToObj(
                position -> {
                  String text =
                      data.arguments.stream()
                          .filter(option -> option.startsWith(position + "="))
                          .map(option -> option.substring(option.indexOf('=') + 1))
                          .findFirst()
                          .orElseThrow(
                              () ->
                                  ErrorCode.INVALID_ARGUMENT.error(
                                      "function '"
                                          + name
                                          + "' has no known parameter names; give them by position,"
                                          + " and "
                                          + position
                                          + " is missing"));
                  if (text.matches("[+-]?[\\d.][\\d.eE+-]*")) {
                    throw ErrorCode.INVALID_ARGUMENT.error(
                        "the type of argument "
                            + position
                            + " is not known; state it, as in "
                            + position
                            + "=double:"
                            + text);
                  }
                  ArgumentText argument = ArgumentText.of(DataType.Struct.UNKNOWN, text);
                  return argument.type() instanceof ScalarType number
                          && argument.text().matches("[^,:]+")
                          && argument.file().isEmpty()
                      ? NativeType.of(number)
                      : NativeType.POINTER;
                })
            .toArray(NativeType[]::new);
    return FunctionType.of(
        result.equals("void")
            ? NativeType.VOID
            : ScalarType.named(result)
                .map(NativeType::of)
                .orElseThrow(
                    () ->
                        ErrorCode.INVALID_ARGUMENT.error(
                            "--returns takes void or a number type, not '" + result + "'")),
        parameters);
  }
}

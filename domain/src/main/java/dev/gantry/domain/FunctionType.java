package dev.gantry.domain;

import static java.util.stream.Collectors.joining;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The type of a native function. A parameter whose name is not known has an empty one. */
public record FunctionType(
    NativeType result, List<NativeType> parameters, List<String> parameterNames, boolean variadic)
    implements SymbolType {
  public FunctionType {
    parameters = List.copyOf(parameters);
    parameterNames = List.copyOf(parameterNames);
  }

  public static FunctionType of(NativeType result, NativeType... parameters) {
    return new FunctionType(
        result, List.of(parameters), Collections.nCopies(parameters.length, ""), false);
  }

  /**
   * Returns the type of a function that takes further arguments after these, as {@code printf}
   * does.
   */
  public FunctionType withVariableArguments() {
    return new FunctionType(result, parameters, parameterNames, true);
  }

  @Override
  public boolean isPlain() {
    return !result.equals(NativeType.OTHER) && !parameters.contains(NativeType.OTHER);
  }

  @Override
  public String declare(String name) {
    Stream<String> declared =
        IntStream.range(0, parameters.size())
            .mapToObj(i -> parameters.get(i).declare(parameterNames.get(i)).strip());
    String list =
        Stream.concat(declared, Stream.of("...").filter(_ -> variadic)).collect(joining(", "));
    return result.declare(name + "(" + (list.isEmpty() ? "void" : list) + ")");
  }

  /** Names a parameter for a message. */
  public String describe(int position) {
    String name = parameterNames.get(position);
    return "parameter "
        + position
        + (name.isEmpty() ? "" : " '" + name + "'")
        + " ("
        + parameters.get(position)
        + ")";
  }
}

package dev.gantry.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.gantry.Device;
import dev.gantry.data.ArrayData;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The {@code --arg} options of a command, matched to parameters and read as their types. */
final class CommandArguments {
  /** A {@code KEY=TEXT} option, with the parameter that its key names. */
  record Assignment(Parameter parameter, String text) {}

  private final String owner;
  private final List<Parameter> parameters;
  private final Map<Parameter, ArrayData> buffers = new HashMap<>();
  private final List<Path> files = new ArrayList<>();
  private final List<@Nullable Object> values = new ArrayList<>();

  /** Takes what the parameters belong to, for messages, such as {@code kernel 'saxpy'}. */
  CommandArguments(String owner, List<Parameter> parameters, Device device, List<String> options) {
    this.owner = owner;
    this.parameters = parameters;
    Map<Parameter, String> texts = new HashMap<>();
    for (String option : options) {
      Assignment given = assignment("--arg", option);
      if (texts.put(given.parameter(), given.text()) != null) {
        throw refuse(given.parameter(), "it is given twice");
      }
    }
    for (Parameter parameter : parameters) {
      if (!texts.containsKey(parameter)) {
        throw refuse(
            parameter,
            "it has no argument; add --arg "
                + (parameter.name().isEmpty() ? parameter.position() : parameter.name())
                + (parameter.kind() == Parameter.Kind.LOCAL_MEMORY
                    ? "=local:N, or --shared BYTES"
                    : "=VALUE"));
      }
    }
    parameters.forEach(
        parameter -> values.add(read(parameter, requireNonNull(texts.get(parameter)), device)));
  }

  static CommandArguments of(KernelSignature kernel, Device device, List<String> options) {
    return new CommandArguments(
        "kernel '" + kernel.name() + "'", kernel.parameters(), device, options);
  }

  @Nullable Object[] values() {
    return values.toArray();
  }

  /** Returns the data files that were read. */
  List<Path> files() {
    return files;
  }

  Assignment assignment(String option, String text) {
    String[] parts = text.split("=", 2);
    if (parts.length < 2) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          option
              + " takes KEY="
              + (option.equals("--arg") ? "VALUE" : "FILE")
              + ", not '"
              + text
              + "'");
    }
    return new Assignment(parameter(parts[0]), parts[1]);
  }

  Parameter parameter(String key) {
    return parameters.stream()
        .filter(
            parameter ->
                (!key.isEmpty() && key.equals(parameter.name()))
                    || key.equals(String.valueOf(parameter.position())))
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.INVALID_ARGUMENT.error(
                    owner
                        + " has no parameter '"
                        + key
                        + "'; it takes "
                        + parameters.stream()
                            .map(
                                parameter ->
                                    (parameter.typeName() + " " + parameter.name()).strip())
                            .collect(joining(", ", "(", ")"))));
  }

  ArrayData buffer(Parameter parameter) {
    ArrayData data = buffers.get(parameter);
    if (data == null) {
      throw refuse(parameter, "only a buffer can be saved or printed");
    }
    return data;
  }

  private @Nullable Object read(Parameter parameter, String text, Device device) {
    try {
      Parameter taken =
          parameter.mayBePointer() && ArgumentText.of(parameter.type(), text).isBuffer()
              ? parameter.asPointer()
              : parameter;
      ArgumentText argument = ArgumentText.of(taken.type(), text);
      argument.file().ifPresent(files::add);
      return switch (taken.kind()) {
        case VALUE -> argument.toValue();
        case LOCAL_MEMORY -> argument.toLocalMemory();
        case GLOBAL_BUFFER, CONSTANT_BUFFER -> {
          Optional<ArrayData> data = argument.toBuffer(device);
          data.ifPresent(array -> buffers.put(parameter, array));
          yield data.map(ArrayData::buffer).orElse(null);
        }
      };
    } catch (GantryException e) {
      throw e.code().error(refuse(parameter, e.getMessage()).getMessage(), e);
    }
  }

  private GantryException refuse(Parameter parameter, String reason) {
    return ErrorCode.INVALID_ARGUMENT.error(owner + ", " + parameter + ": " + reason);
  }
}

package dev.gantry.domain;

import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a caller and a device must know about a kernel.
 *
 * @param requiredLocalSize the size that {@code reqd_work_group_size} states, or null
 * @param observesGroups whether it can tell how the range is split into work-groups: through local
 *     or group ids and sizes, barriers or local memory
 * @param needsUniformGroups whether the local size must divide the global size, as in OpenCL C 1.2
 */
public record KernelSignature(
    String name,
    List<Parameter> parameters,
    @Nullable Size requiredLocalSize,
    boolean observesGroups,
    boolean needsUniformGroups)
    implements Serializable {
  public KernelSignature {
    parameters = List.copyOf(parameters);
  }

  /** Returns the kernel as its source has it, without the parameters that Gantry supplies. */
  public KernelSignature declared() {
    return new KernelSignature(
        name,
        parameters.stream().filter(parameter -> parameter.supplied() == null).toList(),
        requiredLocalSize,
        observesGroups,
        needsUniformGroups);
  }

  /** Returns what describes its buffer for {@code printf}, if it prints to one. */
  public Optional<Supplied.Output> output() {
    return parameters.stream()
        .map(Parameter::supplied)
        .filter(Supplied.Output.class::isInstance)
        .map(Supplied.Output.class::cast)
        .findFirst();
  }

  /** Returns the name by which a GPU's driver finds the kernel. Only a C++ name differs from it. */
  public String symbol() {
    return KernelNames.symbol(name);
  }

  /** Returns the range to launch, which has the required local size, or refuses it. */
  public Range check(Range range) {
    Size local = range.local();
    if (requiredLocalSize != null) {
      if (local != null && !local.equals(requiredLocalSize)) {
        throw refuse("it requires the local size " + requiredLocalSize + ", not " + local);
      }
      local = requiredLocalSize;
    }
    if (local != null && needsUniformGroups && !local.divides(range.global())) {
      throw refuse(
          "the local size "
              + local
              + " does not divide the global size "
              + range.global()
              + "; round the global size up, or build as OpenCL C 2.0, which allows smaller groups"
              + " at the edge");
    }
    return new Range(range.dimensions(), range.global(), local, range.offset());
  }

  /** Returns the error for a launch that does not suit this kernel. */
  public GantryException refuse(String reason) {
    return ErrorCode.INVALID_ARGUMENT.error("kernel '" + name + "': " + reason);
  }

  @Override
  public String toString() {
    return parameters.stream()
        .map(parameter -> parameter.typeName() + " " + parameter.name())
        .collect(joining(", ", name + "(", ")"));
  }
}

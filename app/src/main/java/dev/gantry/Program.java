package dev.gantry;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.BuildReport;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.KernelNames;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.Supplied;
import dev.gantry.lifetime.Lifetime;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Kernels that have been built for a device. It closes with its {@link Gantry} at the latest. */
public final class Program implements AutoCloseable {
  private final Device device;
  private final ProgramCode code;
  private final ProgramVariables variables;
  private final Printer printer;
  private final Lifetime lifetime;

  /** Set before the program is handed out, if it has any. */
  private @Nullable TunedLaunches tunings;

  Program(Device device, ProgramCode code, Lifetime owner) {
    this.device = device;
    this.code = code;
    variables = new ProgramVariables(device, code.kernels());
    printer = new Printer(device);
    lifetime = owner.child("the program", this::free);
  }

  public Device device() {
    return device;
  }

  public List<Kernel> kernels() {
    return code.kernels().stream().map(this::kernel).toList();
  }

  public Kernel kernel(String name) {
    return KernelNames.find(code.kernels(), name)
        .map(this::kernel)
        .orElseThrow(
            () ->
                noSuchKernel(
                    "has no kernel '"
                        + name
                        + "'"
                        + (KernelNames.isInstance(name)
                            ? "; BuildOptions.withInstance instantiates a template"
                            : "")));
  }

  /** Returns the program's only kernel. */
  public Kernel kernel() {
    if (code.kernels().size() != 1) {
      throw noSuchKernel(
          code.kernels().isEmpty() ? "has no kernel" : "has several kernels, so name one");
    }
    return kernels().getFirst();
  }

  /** Returns a program-scope variable as a buffer, which closes with the program at the latest. */
  public Buffer global(String name) {
    return lifetime.use(
        () ->
            variables
                .named(name)
                .or(
                    () ->
                        code.global(name)
                            .map(
                                memory ->
                                    new Buffer(device, null, Storage.borrowed(memory), lifetime)))
                .orElseThrow(
                    () ->
                        ErrorCode.INVALID_ARGUMENT.error(
                            code.name()
                                + " has no variable '"
                                + name
                                + "' that the host can reach")));
  }

  /**
   * Sends what the kernels print to a consumer, in place of {@code System.out}, as each launch
   * ends. The drivers of CUDA and OpenCL print to the process's standard output themselves.
   */
  public void printTo(Consumer<String> output) {
    printer.sendTo(output);
  }

  /**
   * Returns what the build has reported so far. Binding a kernel may compile more, and add to it.
   */
  public BuildReport report() {
    return code.report();
  }

  /** Waits for the launches of its kernels, and frees their code. */
  @Override
  public void close() {
    lifetime.close();
  }

  ProgramCode code() {
    return code;
  }

  Lifetime lifetime() {
    return lifetime;
  }

  void use(TunedLaunches tunings) {
    this.tunings = tunings;
  }

  @Nullable TunedLaunches tunings() {
    return tunings;
  }

  Printer printer() {
    return printer;
  }

  /** Completes the arguments of a kernel with its variables, and its buffer for {@code printf}. */
  void supply(KernelSignature kernel, Arguments arguments) {
    for (Parameter parameter : kernel.parameters()) {
      Supplied supplied = parameter.supplied();
      if (supplied != null) {
        arguments.supply(
            parameter,
            lifetime.use(
                () ->
                    supplied instanceof Supplied.Variable variable
                        ? variables.get(variable.symbol())
                        : printer.buffer()));
      }
    }
  }

  private void free() {
    try (variables;
        printer) {
      code.unload();
    }
  }

  private Kernel kernel(KernelSignature signature) {
    return lifetime.use(() -> new Kernel(this, signature));
  }

  private GantryException noSuchKernel(String problem) {
    String names = code.kernels().stream().map(KernelSignature::name).collect(joining(", "));
    return ErrorCode.INVALID_ARGUMENT.error(
        code.name() + " " + problem + (names.isEmpty() ? "" : "; its kernels are " + names));
  }
}

package dev.gantry.llvm.shader;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Size;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.domain.shader.ShaderKernel;
import dev.gantry.domain.shader.ShaderVariant;
import dev.gantry.llvm.analysis.Use;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.builtins.Primitive;
import dev.gantry.llvm.check.Check;
import dev.gantry.llvm.ir.DataLayout;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Modifiers;
import dev.gantry.llvm.ir.Opcode;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Writes one prepared kernel as a GLSL function. */
final class KernelWriter {
  private static final Pattern HINT =
      Pattern.compile(
          "llvm\\.(lifetime\\..*|invariant\\..*|assume|experimental\\.noalias\\.scope\\.decl|prefetch|donothing|sideeffect|dbg\\..*)");
  private static final long GLOBAL_FENCE = 2;

  /**
   * A kernel in GLSL.
   *
   * @param references the buffer reference types that it uses, which kernels share
   */
  record Written(ShaderKernel kernel, Set<String> references, String text) {}

  private final IrFunction kernel;
  private final KernelSignature signature;
  private final int index;
  private final Code code;
  private final Integers integers;
  private final LaunchFields fields;
  private final Regions regions;
  private final Values values;
  private final ArrayVariables arrays;
  private final Places places;
  private final Accesses accesses;
  private final Atomics atomics;
  private final Computations computations;
  private final Failures failures;

  private KernelWriter(
      IrModule module, KernelSignature signature, int index, BuildRequest request, Code code) {
    this.signature = signature;
    this.index = index;
    this.code = code;
    kernel = module.function(signature.name()).orElseThrow();
    DataLayout layout = module.layout();

    integers = new Integers(code);
    var floats =
        new Floats(
            code,
            integers,
            request.options().fastMath(),
            ShaderVariant.of(request, signature).hasDoubles());
    fields = new LaunchFields(code, signature);
    regions = new Regions(module, kernel, signature);
    values = new Values(code, module, kernel, signature, fields, regions);
    arrays = new ArrayVariables(code, kernel, index, regions, layout);
    places = new Places(code, values, regions, arrays, layout);
    accesses =
        new Accesses(
            code,
            integers,
            values,
            places,
            layout,
            kernel.instructions().stream().anyMatch(KernelWriter::ordersDeviceMemory));
    atomics = new Atomics(code, integers, floats, values, places);
    computations = new Computations(code, integers, floats, values, layout);
    failures = new Failures(code, module, kernel, values, fields, places);
  }

  static Written write(
      IrModule module, KernelSignature signature, int index, BuildRequest request) {
    var code = new Code(!request.options().fastMath());
    try {
      code.at(module.function(signature.name()).orElseThrow().location());
      return new KernelWriter(module, signature, index, request, code).write();
    } catch (Untranslatable e) {
      throw ErrorCode.UNSUPPORTED.error(
          code.location().prefix()
              + "kernel '"
              + signature.name()
              + "' uses "
              + e.getMessage()
              + ", which is not supported on "
              + request.target(),
          e);
    }
  }

  static String functionName(int index) {
    return "kernel" + index;
  }

  private Written write() {
    if (!signature.observesGroups()) {
      String extent =
          IntStream.range(0, Size.DIMENSIONS)
              .mapToObj(axis -> fields.word(ShaderAbi.Fact.EXTENT, axis, 0).text())
              .collect(joining(", "));
      code.line(
          "if (PADDED != 0u && any(greaterThanEqual(gl_GlobalInvocationID, uvec3("
              + extent
              + ")))) return;");
    }
    new ControlWriter(code, kernel, values, failures, this::translate).write();
    failures.report();
    return new Written(
        new ShaderKernel(
            signature.name(),
            index,
            arrays.localBytes(),
            fields.fields(),
            values.constantData(),
            code.needs(),
            failures.sites(),
            failures.objects()),
        places.references(),
        "// "
            + signature.name().replaceAll("[^\\w<>:, ]", "?")
            + "\n"
            + arrays.sharedDeclarations()
            + code.function(functionName(index)));
  }

  private void translate(Instruction instruction) {
    switch (instruction.opcode()) {
      case ALLOCA -> {}
      case LOAD, STORE, ATOMIC_UPDATE, COMPARE_EXCHANGE -> access(instruction);
      case FENCE -> code.line("FENCE;");
      case CALL -> call(instruction);
      case ELEMENT_POINTER, ADDRESS_SPACE_CAST -> {
        if (isAddressNeeded(instruction)) {
          values.define(instruction, computations.compute(instruction));
        }
      }
      default -> values.define(instruction, computations.compute(instruction));
    }
  }

  private void access(Instruction access) {
    List<Scalar> results =
        access.type().isVoid()
            ? List.of()
            : Form.allOf(access.type()).stream().map(code::variable).toList();
    Runnable fence =
        () -> {
          if (Modifiers.synchronises(access)) {
            code.line("FENCE;");
          }
        };
    fence.run();
    failures.unlessFailed(
        () -> {
          switch (access.opcode()) {
            case LOAD -> accesses.load(access, results);
            case STORE -> accesses.store(access);
            default -> atomics.perform(access, results);
          }
        });
    fence.run();
    values.define(access, results);
  }

  private void call(Instruction call) {
    Optional<Marker> marker = Marker.of(call);
    if (marker.isPresent()) {
      marker(marker.get(), call);
    } else if (isBarrier(call)) {
      code.line(ordersDeviceMemory(call) ? "memoryBarrierBuffer(); barrier();" : "barrier();");
    } else if (Failures.isTrap(call)) {
      failures.trap(call);
    } else if (call.intrinsic().isEmpty()) {
      throw new Untranslatable(
          "the function '" + PortableIr.sourceName(call.callee().orElseThrow().name()) + "'");
    } else if (!HINT.matcher(call.intrinsic()).matches()) {
      values.define(call, computations.compute(call));
    }
  }

  private void marker(Marker marker, Instruction call) {
    if (marker == Marker.CHECK) {
      failures.check(Check.of(call));
      return;
    }
    Scalar value =
        switch (marker) {
          case GLOBAL_ID -> builtIn("gl_GlobalInvocationID", call);
          case LOCAL_ID -> builtIn("gl_LocalInvocationID", call);
          case GROUP_ID -> builtIn("gl_WorkGroupID", call);
          case LOCAL_SIZE -> builtIn("gl_WorkGroupSize", call);
          case ARGUMENT_SIZE ->
              fields.whole(ShaderAbi.Fact.ARGUMENT_SIZE, (int) Marker.argument(call, 0));
          case LAUNCH_VALUE -> LaunchReads.valueOf(call, fields);
          case ORIGIN -> Form.LONG.constant(0);
          default -> throw new IllegalStateException("a shader has no " + marker);
        };
    values.define(call, List.of(value));
  }

  private static Scalar builtIn(String vector, Instruction call) {
    return new Scalar(Form.INT, vector + "." + "xyz".charAt((int) Marker.argument(call, 0)));
  }

  /** An access to an array works its index out from the address's terms, in 32 bits. */
  private boolean isAddressNeeded(Instruction address) {
    return !regions.isInOneArray(address)
        || Use.allOf(address).stream()
            .anyMatch(
                use ->
                    switch (use.user().opcode()) {
                      case ELEMENT_POINTER, ADDRESS_SPACE_CAST -> isAddressNeeded(use.user());
                      default ->
                          !use.user().opcode().accessesMemory()
                              || use.position() != use.user().addressPosition();
                    });
  }

  private static boolean isBarrier(Instruction call) {
    return call.callee()
        .flatMap(callee -> Primitive.of(callee.name()))
        .equals(Optional.of(Primitive.BARRIER));
  }

  private static boolean ordersDeviceMemory(Instruction instruction) {
    return isBarrier(instruction)
        ? (instruction.operand(0).asLong().orElse(GLOBAL_FENCE) & GLOBAL_FENCE) != 0
        : instruction.opcode() == Opcode.FENCE
            || (instruction.opcode().accessesMemory() && Modifiers.synchronises(instruction));
  }
}

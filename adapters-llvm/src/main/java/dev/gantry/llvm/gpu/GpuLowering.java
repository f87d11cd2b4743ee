package dev.gantry.llvm.gpu;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Size;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.PtxAbi;
import dev.gantry.llvm.analysis.ControlFlow;
import dev.gantry.llvm.builtins.BuiltinLibrary;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Attribute;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.stages.OffloadEntries;
import dev.gantry.llvm.stages.Stages;
import dev.gantry.llvm.transform.NaturalLoops;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Lowers a program for NVPTX or AMDGPU. Each portable kernel becomes a plain function behind a new
 * entry point, which has the target's calling convention and its way of passing each parameter.
 */
public final class GpuLowering {
  private static final int AMDGPU_PRIVATE = 5;

  private final List<KernelSignature> kernels;
  private final Target target;
  private final Stages stages;
  private final IrModule module;
  private final Builder builder;
  private final Restrictions restrictions;
  private final boolean amd;

  public GpuLowering(List<KernelSignature> kernels, Target target, Stages stages) {
    this.kernels = kernels;
    this.target = target;
    this.stages = stages;
    module = stages.module();
    builder = module.builder();
    restrictions = new Restrictions(module);
    amd = target.family() == Target.Family.AMDGPU;
  }

  public IrModule run() {
    stages.run("lower", this::lower);
    stages.verify();
    if (amd || stages.options().optimization() < 2) {
      stages.optimize();
    } else {
      stages.run("optimise", () -> stages.optimize(this::optimizeForNvptx));
    }
    if (amd) {
      // The back end would do this itself, in the way that loses values.
      module.functions().stream()
          .filter(function -> !function.isDeclaration() && !new ControlFlow(function).isReducible())
          .forEach(NaturalLoops::make);
    }
    return module;
  }

  private void optimizeForNvptx() {
    String level = "<O" + stages.options().optimization() + ">";
    // This is the usual pipeline up to where it unrolls loops of unknown length.
    stages.machine().runPasses(module, "thinlto-pre-link" + level);
    module.functions().stream()
        .filter(function -> !function.isDeclaration())
        .forEach(LoadingLoops::unroll);
    stages.machine().runPasses(module, "default" + level);
  }

  private void lower() {
    module.stripDebugInfo();
    Optional<PartEntries> parts = amd ? Optional.empty() : Optional.of(new PartEntries(builder));
    if (!amd && stages.options().fastMath()) {
      RelaxedMaths.apply(module);
    }
    BuiltinLibrary.linkPrimitives(module, target);
    List<IrFunction> portable =
        module.functions().stream()
            .filter(IrFunction::isPortableKernel)
            .filter(kernel -> !kernel.isDeclaration())
            .toList();
    module.functions().forEach(IrFunction::dropPortableConvention);
    for (String name : stages.options().offloadEntries()) {
      addOffloadEntry(OffloadEntries.find(module, name));
    }
    portable.stream()
        .filter(kernel -> kernel.linkage() != Symbol.Linkage.INTERNAL)
        .forEach(kernel -> addEntryPoints(kernel, parts));
    BuiltinLibrary.prepareForTarget(module);
    for (IrFunction function : module.functions()) {
      if (!function.isDeclaration() && !function.isKernel()) {
        prepareCallee(function);
      }
    }
    parts.ifPresent(PartEntries::inlineAskers);
    module.runPasses("always-inline,globaldce");
    restrictions.keepForReading();
    parts.ifPresent(PartEntries::answer);
    if (amd) {
      module
          .functions()
          .forEach(
              function -> function.instructions(Opcode.ALLOCA).forEach(this::moveToPrivateSpace));
    } else {
      module.symbols().forEach(symbol -> symbol.rename(PtxAbi.identifierOf(symbol.name())));
    }
  }

  /** Inlining keeps a kernel's resource counts exact, and lets its callees use local memory. */
  private void prepareCallee(IrFunction function) {
    if (!function.has(Attribute.NO_INLINE)) {
      function.add(Attribute.ALWAYS_INLINE);
    }
    if (amd && function.linkage() == Symbol.Linkage.EXTERNAL) {
      function.hide();
    }
  }

  private void addOffloadEntry(IrFunction function) {
    if (kernels.stream()
        .anyMatch(kernel -> kernel.name().equals(function.name()) && kernel.output().isPresent())) {
      throw ErrorCode.UNSUPPORTED.error(
          "'"
              + function.name()
              + "' cannot be an offload entry on "
              + target
              + ": it calls printf, and OpenMP's runtime has no buffer for that");
    }
    if (function.isKernel()
        || function.parameters().stream().anyMatch(GpuLowering::isLocalPointer)) {
      throw ErrorCode.UNSUPPORTED.error(
          "'"
              + function.name()
              + "' cannot be an offload entry on "
              + target
              + ": it "
              + (function.isKernel()
                  ? "already is an entry point for that target"
                  : "has a local memory parameter"));
    }
    OffloadEntries.wrap(function, function.name(), builder).makeGpuKernel(amd);
  }

  private void addEntryPoints(IrFunction body, Optional<PartEntries> parts) {
    String name = body.name();
    KernelSignature kernel =
        kernels.stream()
            .filter(candidate -> candidate.name().equals(name))
            .findFirst()
            .orElseThrow();
    body.rename(name + ".body");
    body.setLinkage(Symbol.Linkage.INTERNAL);
    List<Type> types =
        IntStream.range(0, body.parameters().size()).mapToObj(i -> passedType(body, i)).toList();
    call(body, startEntryPoint(kernel.symbol(), types, body, kernel));
    builder.returnVoid();
    parts
        .flatMap(entries -> entries.parametersAfter(types))
        .ifPresent(
            all -> {
              IrFunction part =
                  startEntryPoint(PtxAbi.partEntryOf(kernel.symbol()), all, body, kernel);
              parts.orElseThrow().define(part, kernel.observesGroups(), () -> call(body, part));
              builder.returnVoid();
            });
  }

  private IrFunction startEntryPoint(
      String name, List<Type> types, IrFunction body, KernelSignature kernel) {
    IrFunction entry = module.addFunction(name, builder.context().voidType().function(types));
    entry.makeGpuKernel(amd);
    entry.copyMetadataFrom(body);
    List.of(Attribute.CONVERGENT, Attribute.NO_UNWIND).forEach(entry::add);
    entry.set(
        "uniform-work-group-size",
        String.valueOf(body.setting("uniform-work-group-size").equals("true")));
    Size required = kernel.requiredLocalSize();
    if (required != null && amd) {
      entry.set("amdgpu-flat-work-group-size", required.volume() + "," + required.volume());
    } else if (required != null) {
      entry.annotateForNvptx("maxntidx", required.volume());
    }
    applyLaunchBounds(entry);
    restrictions.passOn(body, kernel, entry);
    builder.atEnd(entry.addBlock("entry"));
    return entry;
  }

  private void applyLaunchBounds(IrFunction entry) {
    List<Long> bounds =
        entry.metadata(PortableIr.LAUNCH_BOUNDS).stream()
            .map(Long::valueOf)
            .takeWhile(bound -> bound > 0)
            .toList();
    if (amd) {
      bounds.stream()
          .limit(1)
          .forEach(most -> entry.set("amdgpu-flat-work-group-size", "1," + most));
      return;
    }
    List<String> keys = List.of("maxntidx", "minctasm");
    for (int i = 0; i < Math.min(bounds.size(), keys.size()); i++) {
      entry.annotateForNvptx(keys.get(i), bounds.get(i));
    }
  }

  private void call(IrFunction body, IrFunction entry) {
    List<Value> parameters = body.parameters();
    builder.call(
        body,
        IntStream.range(0, parameters.size())
            .mapToObj(
                i -> {
                  entry.parameters().get(i).rename(parameters.get(i).name());
                  return argumentFor(parameters.get(i), entry.parameters().get(i));
                })
            .toList());
  }

  /**
   * A struct goes as words of its alignment, which keeps the bytes that a union has in its padding.
   */
  private Type passedType(IrFunction body, int position) {
    Value parameter = body.parameters().get(position);
    Optional<Type> struct = body.byValueType(position);
    if (struct.isEmpty()) {
      return !amd && isLocalPointer(parameter)
          ? builder.context().integer(Integer.SIZE)
          : parameter.type();
    }
    int alignment = (int) body.parameterAlignment(position);
    Type unit =
        alignment <= Long.BYTES
            ? builder.context().integer(alignment * Byte.SIZE)
            : builder.context().integer(Integer.SIZE).vector(alignment / Integer.BYTES);
    return unit.array(module.layout().size(struct.get()) / alignment);
  }

  /** On NVPTX, local memory is given as a byte offset into the launch's dynamic shared memory. */
  private Value argumentFor(Value parameter, Value passed) {
    if (passed.type().equals(parameter.type())) {
      return passed;
    }
    if (isLocalPointer(parameter)) {
      return builder.advance(dynamicLocalMemory(), builder.resize(passed, Long.SIZE, false));
    }
    Instruction copy = builder.variable(passed.type());
    builder.store(passed, copy).setAlignment(copy.alignment());
    return builder.toAddressSpaceOf(parameter.type(), copy);
  }

  private Value dynamicLocalMemory() {
    String name = "gantry_dynamic_local";
    return module.variables().stream()
        .filter(variable -> variable.name().equals(name))
        .findFirst()
        .orElseGet(
            () ->
                module.declareVariable(
                    name,
                    builder.context().integer(Byte.SIZE).array(0),
                    PortableIr.LOCAL_SPACE,
                    128));
  }

  private void moveToPrivateSpace(Instruction variable) {
    if (variable.type().addressSpace() != AMDGPU_PRIVATE) {
      Instruction moved =
          builder.before(variable).allocate(variable.allocatedType(), variable.operand(0));
      moved.setAlignment(variable.alignment());
      variable.replaceWith(builder.toAddressSpaceOf(variable.type(), moved));
    }
  }

  private static boolean isLocalPointer(Value parameter) {
    return parameter.type().isPointer()
        && parameter.type().addressSpace() == PortableIr.LOCAL_SPACE;
  }
}

package dev.gantry.llvm.gpu;

import dev.gantry.domain.KernelNames;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.stages.Stages;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Prepares a program for LLVM's SPIR-V back end. Builtins stay calls, which become OpenCL's
 * extended instructions. The driver optimises, and the back end copes best with IR that is nearly
 * as clang made it.
 */
public final class SpirvLowering {
  private static final Pattern MIXED_BUILTIN =
      Pattern.compile(
          "(_Z\\d+(f?min|f?max|clamp|mix|step|smoothstep|ldexp)).*?((Dv\\d+_)(?:Dh|.)).*");

  private SpirvLowering() {}

  public static IrModule run(Stages stages) {
    IrModule module = stages.module();
    module.stripDebugInfo();
    for (IrFunction function : module.functions()) {
      if (function.isKernel()) {
        function.rename(KernelNames.symbol(function.name()));
      }
      function.instructions(Opcode.CALL).stream()
          .filter(call -> call.intrinsic().startsWith("llvm.lifetime"))
          .forEach(Instruction::erase);
      function.instructions(Opcode.CALL).forEach(call -> widenScalarArguments(call, module));
    }
    stages.run(
        "optimise",
        () ->
            stages.optimize(
                () ->
                    module.runPasses(
                        stages.options().optimization() > 0
                            ? "function(mem2reg,instsimplify,adce),globaldce"
                            : "globaldce")));
    return module;
  }

  /**
   * OpenCL C takes {@code fmin(float4, float)}, and the extended instruction takes only vectors.
   */
  private static void widenScalarArguments(Instruction call, IrModule module) {
    Matcher name =
        MIXED_BUILTIN.matcher(
            call.callee().filter(IrFunction::isDeclaration).map(IrFunction::name).orElse(""));
    List<Value> given = call.inputs();
    if (!name.matches() || given.stream().allMatch(argument -> argument.type().isVector())) {
      return;
    }
    Builder builder = module.builder().before(call);
    List<Value> arguments =
        given.stream()
            .map(
                argument ->
                    argument.type().isVector()
                        ? argument
                        : builder.splat(argument, call.type().length()))
            .toList();
    String others =
        name.group(2).equals("ldexp") ? name.group(4) + "i" : "S_".repeat(arguments.size() - 1);
    IrFunction widened =
        module.declare(
            name.group(1) + name.group(3) + others,
            call.type().function(arguments.stream().map(Value::type).toList()));
    call.replaceWith(builder.call(widened, arguments));
  }
}

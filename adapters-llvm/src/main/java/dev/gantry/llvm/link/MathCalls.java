package dev.gantry.llvm.link;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.Target;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Points a kernel's calls to libm and to LLVM's maths intrinsics at the builtins, which every
 * target has.
 */
final class MathCalls {
  private static final Pattern FUNCTION =
      Pattern.compile(
          "(?:llvm\\.)?(a?sinh?|a?cosh?|a?tanh?|atan2|exp|exp2|exp10|expm1|log|log2|log10|log1p|pow|cbrt|erfc?|hypot|fmod|remainder|[lt]gamma)(?:f|\\.f32|\\.f64)?");

  private MathCalls() {}

  /** Host code keeps its calls, since it has a C library. */
  static void useBuiltins(IrModule module, Target target) {
    if (target.family() == Target.Family.CPU
        && module.functions().stream().noneMatch(IrFunction::isKernel)) {
      return;
    }
    Builder builder = module.builder();
    for (IrFunction function : module.functions()) {
      Matcher name = FUNCTION.matcher(function.name());
      if (function.isDeclaration()
          && name.matches()
          && function.parameters().stream().allMatch(parameter -> parameter.type().isFloating())) {
        String mangled =
            "_Z"
                + name.group(1).length()
                + name.group(1)
                + function.parameters().stream()
                    .map(parameter -> parameter.type().toString().substring(0, 1))
                    .collect(joining());
        IrFunction builtin = module.declare(mangled, function.valueType());
        function
            .calls()
            .forEach(call -> call.replaceWith(builder.before(call).call(builtin, call.inputs())));
      }
    }
  }
}

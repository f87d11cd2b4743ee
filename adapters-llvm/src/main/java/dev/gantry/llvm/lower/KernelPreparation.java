package dev.gantry.llvm.lower;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.llvm.abi.LaunchFacts;
import dev.gantry.llvm.analysis.Use;
import dev.gantry.llvm.builtins.Marker;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.check.Texts;
import dev.gantry.llvm.ir.Attribute;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.GlobalVariable;
import dev.gantry.llvm.ir.Instruction;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.Opcode;
import dev.gantry.llvm.ir.Type;
import dev.gantry.llvm.ir.Value;
import dev.gantry.llvm.transform.BulkMemory;
import dev.gantry.llvm.transform.ConstantExpansion;
import java.util.List;
import java.util.regex.Pattern;

/** Tells LLVM what it may and may not assume about an inlined kernel, before it is optimised. */
final class KernelPreparation {
  private static final Pattern HINT =
      Pattern.compile(
          "llvm\\.(lifetime\\..*|assume|experimental\\.noalias\\.scope\\.decl|prefetch|donothing|sideeffect|dbg\\..*)");

  private final IrFunction kernel;
  private final KernelSignature signature;
  private final Builder builder;
  private final LaunchFacts facts;

  KernelPreparation(
      IrFunction kernel, KernelSignature signature, Builder builder, LaunchFacts facts) {
    this.kernel = kernel;
    this.signature = signature;
    this.builder = builder;
    this.facts = facts;
  }

  void run() {
    refuseSharedState();
    removeHints(kernel, builder);
    ConstantExpansion.run(kernel, builder);
    kernel.add(Attribute.NULL_IS_VALID);
    kernel.remove(Attribute.MUST_PROGRESS);
    for (Parameter parameter : signature.parameters()) {
      if (parameter.kind() == Parameter.Kind.LOCAL_MEMORY) {
        kernel.addToParameter(parameter.position(), Attribute.NO_ALIAS);
      }
      kernel.byValueType(parameter.position()).ifPresent(type -> copyIfChanged(parameter, type));
    }
    separateBuffers();
  }

  /** Tells LLVM that no buffer is reached but through its parameter, if that is known by now. */
  void separateBuffers() {
    if (buffersAreSeparate()) {
      signature.parameters().stream()
          .filter(Parameter::isBuffer)
          .forEach(buffer -> kernel.addToParameter(buffer.position(), Attribute.NO_ALIAS));
    }
  }

  /** A pointer that is read from memory, or made from an integer, may point into any buffer. */
  boolean buffersAreSeparate() {
    return facts.disjoint()
        && kernel.instructions().stream()
            .noneMatch(
                value ->
                    value.opcode() == Opcode.INT_TO_PTR
                        || (value.opcode() == Opcode.LOAD && value.type().isPointer()));
  }

  /**
   * Removes the calls that only advise the optimiser, and turns traps into failures of the launch.
   */
  static void removeHints(IrFunction kernel, Builder builder) {
    var texts = new Texts(builder.module());
    for (Instruction instruction : kernel.instructions()) {
      String intrinsic = instruction.intrinsic();
      boolean trap = intrinsic.endsWith("trap");
      if (trap || instruction.opcode() == Opcode.UNREACHABLE) {
        String message =
            trap
                ? instruction.annotation(PortableIr.TRAP_REASON).stream()
                    .findFirst()
                    .orElse("it trapped")
                : "it reached code with undefined behaviour, such as the use of an uninitialised"
                    + " value";
        Marker.FAIL.call(
            builder.before(instruction),
            builder.context().voidType(),
            texts.address(
                message
                    + (instruction.location().isKnown()
                        ? ", on line " + instruction.location().line()
                        : "")));
        if (!trap) {
          builder.returnVoid();
        }
        instruction.erase();
      } else if (intrinsic.startsWith("llvm.expect")) {
        instruction.replaceWith(instruction.operand(0));
      } else if (HINT.matcher(intrinsic).matches()) {
        instruction.erase();
      }
    }
  }

  /** Each variant of each kernel would get a copy of its own. */
  private void refuseSharedState() {
    for (GlobalVariable variable : builder.module().variables()) {
      if (variable.isUsed()
          && variable.type().addressSpace() != PortableIr.LOCAL_SPACE
          && (variable.isDeclaration() || !variable.isReadOnly())) {
        throw ErrorCode.UNSUPPORTED.error(
            "kernel '"
                + signature.name()
                + "' uses the variable '"
                + variable.name()
                + "', which is not defined in kernel code or is reached through C; pass a buffer");
      }
    }
  }

  /** All work-items read a struct argument from the launch block, unless they may write to it. */
  private void copyIfChanged(Parameter parameter, Type type) {
    Value argument = kernel.parameters().get(parameter.position());
    if (!isOnlyRead(argument)) {
      Instruction copy = builder.atStart(kernel.entry()).variable(type);
      copy.rename(parameter.name() + ".copy");
      argument.replaceUsesWith(builder.after(copy).toAddressSpaceOf(argument.type(), copy));
      Value size = builder.int64(parameter.type().size());
      builder.call(
          builder
              .module()
              .intrinsic("llvm.memcpy", List.of(copy.type(), argument.type(), size.type())),
          List.of(copy, argument, size, builder.context().integer(1).zero()));
    }
  }

  private static boolean isOnlyRead(Value pointer) {
    return Use.allOf(pointer).stream()
        .allMatch(
            use ->
                switch (use.user().opcode()) {
                  case LOAD -> true;
                  case ELEMENT_POINTER, ADDRESS_SPACE_CAST -> isOnlyRead(use.user());
                  default -> BulkMemory.is(use.user()) && use.position() == 1;
                });
  }
}

package dev.gantry.llvm.link;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Llvm;
import dev.gantry.llvm.ir.Symbol;
import dev.gantry.llvm.ir.TargetMachine;
import dev.gantry.llvm.toolchain.Toolchain;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a user's IR, and refuses what is damaged, from a newer LLVM or for another machine. */
final class IrInput {
  private static final int MAJOR = Integer.parseInt(Toolchain.VERSION.replaceFirst("\\..*", ""));
  private static final Pattern TEXT_PRODUCER =
      Pattern.compile("!\\{!\"[^\"\\n]*?((?:clang|LLVM|flang) version (\\d{1,4})[\\d.]*)");
  private static final Pattern BITCODE_PRODUCER = Pattern.compile("(LLVM ?(\\d{1,4})[\\d.]*)");

  private IrInput() {}

  static IrModule read(Context context, Image input) {
    boolean text = input.kind().equals(ImageKind.LLVM_IR);
    Matcher producer =
        text
            ? TEXT_PRODUCER.matcher(input.content().latin1())
            : BITCODE_PRODUCER.matcher(BitcodeHeader.producer(input.content()));
    if (producer.find() && Integer.parseInt(producer.group(2)) > MAJOR) {
      throw ErrorCode.COMPILE_FAILED.error(
          input.name()
              + " was made by "
              + producer.group(1)
              + ", which is newer than Gantry's LLVM "
              + Toolchain.VERSION
              + "; make it with version "
              + MAJOR
              + " or older");
    }
    IrModule module;
    try {
      module = context.parse(input.content(), input.name());
    } catch (GantryException e) {
      throw e.code()
          .error(
              e.getMessage() + "\nGantry reads the IR of LLVM " + Toolchain.VERSION + " and older",
              e);
    }
    module
        .problems()
        .ifPresent(
            problems -> {
              throw ErrorCode.COMPILE_FAILED.error(input.name() + " is not valid IR: " + problems);
            });
    // There is no library to supply the external definition that an inline kernel function
    // promises.
    module.symbols().stream()
        .filter(Symbol::isInlineOnly)
        .filter(_ -> module.triple().startsWith("spir"))
        .forEach(symbol -> symbol.setLinkage(Symbol.Linkage.MERGEABLE));
    return module;
  }

  /** Returns whether a module is portable IR. If it is not, it must be for the target. */
  static boolean isPortable(IrModule module, String name, Target target) {
    var own = new Target(module.triple(), "", "");
    boolean portable =
        module.triple().isEmpty()
            || own.family() == Target.Family.PORTABLE
            || own.family() == Target.Family.SPIRV;
    boolean suits =
        module.triple().isEmpty()
            || (portable
                ? own.pointerBits() == target.pointerBits()
                : own.architecture().equals(target.architecture()));
    if (!suits) {
      throw ErrorCode.LINK_FAILED.error(
          name
              + " is IR for "
              + module.triple()
              + ", and cannot be built for "
              + target
              + (target.isHost() ? ", which is " + target.architecture() : ""));
    }
    if ((!portable || module.triple().isEmpty())
        && !module.layoutText().isEmpty()
        && target.family() != Target.Family.PORTABLE) {
      requireLayout(
          module,
          name,
          module.triple().isEmpty()
              ? target.isHost() ? Llvm.hostTriple() : target.triple()
              : module.triple());
    }
    if (portable) {
      PortableIr.adopt(module, target.pointerBits());
    }
    return portable;
  }

  /** Two spellings of a layout can mean the same, so they are compared by what they do. */
  private static void requireLayout(IrModule module, String name, String triple) {
    IrModule reference = module.context().newModule("reference");
    TargetMachine.create(module.context(), new Target(triple, "", ""), 0).adopt(reference);
    if (!module.layout().agreesWith(reference.layout(), module.context())) {
      throw ErrorCode.LINK_FAILED.error(
          name
              + " has the data layout \""
              + module.layoutText()
              + "\", and that of "
              + triple
              + " is \""
              + reference.layoutText()
              + "\"");
    }
  }
}

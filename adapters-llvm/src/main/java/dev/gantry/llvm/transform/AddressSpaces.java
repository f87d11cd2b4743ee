package dev.gantry.llvm.transform;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Target;
import dev.gantry.llvm.builtins.PortableIr;
import dev.gantry.llvm.ir.IrModule;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Gives portable IR the address space numbers of a target. LLVM's C API cannot change a type, so
 * this is done on the module's text, and makes a new module.
 */
public final class AddressSpaces {
  private static final Pattern TOKEN = Pattern.compile("\"[^\"]*\"| addrspace\\((\\d+)\\)");
  private static final Pattern FLAT_TO_FLAT =
      Pattern.compile(
          "\"[^\"]*\"|addrspacecast( \\(?(?:ptr|<\\d+ x ptr>) (?!addrspace)(?:(?!addrspace\\()[^\\n])*? to (?:ptr|<\\d+ x ptr>)(?! addrspace))");
  private static final int GENERIC = 4;

  private AddressSpaces() {}

  /** Private and generic pointers both become the GPU's flat ones. */
  public static IrModule forGpu(IrModule portable, Target target) {
    int constant = target.family() == Target.Family.AMDGPU ? 4 : 1;
    return renumber(
        portable,
        space -> space == GENERIC ? 0 : space == PortableIr.CONSTANT_SPACE ? constant : space);
  }

  /**
   * x86 and Arm ignore the numbers. Other CPUs give some of them a meaning, or cannot cast between
   * them.
   */
  public static IrModule forCpu(IrModule lowered, Target target) {
    return Set.of("x86_64", "aarch64").contains(target.architecture())
        ? lowered
        : renumber(lowered, space -> space <= GENERIC ? 0 : space);
  }

  private static IrModule renumber(IrModule module, IntUnaryOperator newSpace) {
    module.stripDebugInfo();
    String text =
        TOKEN
            .matcher(module.toString())
            .replaceAll(
                token ->
                    token.group(1) == null
                        ? Matcher.quoteReplacement(token.group())
                        : spell(newSpace.applyAsInt(Integer.parseInt(token.group(1)))));
    text =
        FLAT_TO_FLAT
            .matcher(text)
            .replaceAll(
                cast ->
                    Matcher.quoteReplacement(
                        cast.group(1) == null ? cast.group() : "bitcast" + cast.group(1)));
    return module.context().parse(Bytes.utf8(text), "program");
  }

  private static String spell(int space) {
    return space == 0 ? "" : " addrspace(" + space + ")";
  }
}

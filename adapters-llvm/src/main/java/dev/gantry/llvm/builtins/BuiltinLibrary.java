package dev.gantry.llvm.builtins;

import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.toolchain.Resources;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/**
 * The builtins that are written in OpenCL C. The library is stored as small pieces, found by name,
 * so the time to link a kernel does not grow with it.
 */
public final class BuiltinLibrary {
  public static final String FOLDER = "dev/gantry/llvm/library/";
  public static final String STANDARD_NAMES = "standard-names.txt";

  /** The standard's functions that its header does not declare as overloads. */
  private static final Pattern OTHER_STANDARD_NAMES =
      Pattern.compile(
          "printf|__(to_(global|local|private)|\\w*pipe\\w*|enqueue_kernel\\w*|translate_sampler\\w*)");

  private BuiltinLibrary() {}

  /** Returns the file that holds a builtin: its name up to the first digit. */
  public static String pieceOf(String symbol) {
    return PortableIr.sourceName(symbol).replaceFirst("[^a-z_].*", "") + ".bc";
  }

  /** Defines every builtin that a module uses, and those that they use in turn. */
  public static void linkInto(IrModule module) {
    Set<String> tried = new HashSet<>();
    while (true) {
      Set<String> pieces = new TreeSet<>();
      for (IrFunction function : module.functions()) {
        if (function.isDeclaration()
            && function.name().startsWith("_Z")
            && Primitive.of(function.name()).isEmpty()
            && tried.add(function.name())) {
          pieces.add(pieceOf(function.name()));
        }
      }
      if (pieces.isEmpty()) {
        return;
      }
      for (String piece : pieces) {
        Resources.read(FOLDER + piece)
            .ifPresent(bitcode -> module.link(module.context().parseLazily(bitcode, piece)));
      }
    }
  }

  /** Whether the library marks a function as a long, rare path that is to stay a call. */
  public static boolean isOutlined(IrFunction function) {
    return function.section().equals("gantry.outlined");
  }

  /** Whether OpenCL C defines this function, be it in the library or not. */
  public static boolean isStandard(String symbol) {
    String name = PortableIr.sourceName(symbol);
    return OTHER_STANDARD_NAMES.matcher(symbol).matches()
        || (!name.equals(symbol)
            && Resources.read(FOLDER + STANDARD_NAMES)
                .orElseThrow()
                .text()
                .lines()
                .anyMatch(name::equals));
  }
}

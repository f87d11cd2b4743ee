package dev.gantry.llvm.builtins;

import dev.gantry.domain.Target;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Symbol;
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

  /**
   * What starts the name of a piece whose functions depend on {@code size_t}, in its 32-bit form.
   */
  public static final String NARROW = "narrow-";

  public static final String PRIMITIVES = "primitives_";

  /** The attribute, and its value, that each function of the library has. */
  public static final String MARK = "gantry-builtin";

  /** The standard's functions that its header does not declare as overloads. */
  private static final Pattern OTHER_STANDARD_NAMES =
      Pattern.compile(
          "printf|_Z\\d+gantry_.*|__(to_(global|local|private)|\\w*pipe\\w*|enqueue_kernel\\w*|translate_sampler\\w*)");

  private BuiltinLibrary() {}

  /** Returns the file that holds a builtin: its name up to the first digit. */
  public static String pieceOf(String symbol) {
    return PortableIr.sourceName(symbol).replaceFirst("[^a-z_].*", "") + ".bc";
  }

  /**
   * Whether a target gets the library. A SPIR-V driver has its own, and portable IR gets it later.
   */
  public static boolean isLinkedFor(Target target) {
    return target.family() != Target.Family.SPIRV && target.family() != Target.Family.PORTABLE;
  }

  /**
   * Asks a portable module for the builtins that code for a target calls, if they take no pointers.
   */
  public static void declareNeedsOf(IrModule forTarget, IrModule portable) {
    forTarget.functions().stream()
        .filter(
            function ->
                function.isDeclaration()
                    && function.name().startsWith("_Z")
                    && function.parameters().stream()
                        .noneMatch(parameter -> parameter.type().isPointer()))
        .forEach(function -> portable.declare(function.name(), function.valueType()));
  }

  /** Defines a GPU's primitives, and replaces the builtins that it has a better form of. */
  public static void linkPrimitives(IrModule module, Target target) {
    String piece = PRIMITIVES + target.architecture() + ".bc";
    IrModule primitives =
        module.context().parseLazily(Resources.read(FOLDER + piece).orElseThrow(), piece);
    for (IrFunction better : primitives.functions()) {
      module
          .function(better.name())
          .filter(portable -> !better.isDeclaration() && isMarked(portable))
          .ifPresent(
              portable -> {
                portable.rename("");
                portable.replaceUsesWith(module.addFunction(better.name(), portable.valueType()));
                portable.erase();
              });
    }
    module.link(primitives);
  }

  /**
   * Makes the builtins the module's own, to be inlined and dropped. They are stored as not to be
   * inlined.
   */
  public static void prepareForTarget(IrModule module) {
    for (IrFunction function : module.functions()) {
      boolean outlined = isOutlined(function);
      if (outlined || isShared(function)) {
        function.setSection("");
      }
      if (!outlined && isMarked(function) && !function.isDeclaration()) {
        function.requestInlining();
        function.setLinkage(Symbol.Linkage.INTERNAL);
      }
    }
  }

  /** Defines every builtin that a module uses, and those that they use in turn. */
  public static void linkInto(IrModule module, int pointerBits) {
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
        Resources.read(FOLDER + (pointerBits == Long.SIZE ? "" : NARROW) + piece)
            .or(() -> Resources.read(FOLDER + piece))
            .ifPresent(bitcode -> module.link(module.context().parseLazily(bitcode, piece)));
      }
    }
  }

  /** Whether a function is Gantry's own, and not one that the user wrote or called. */
  public static boolean isMarked(IrFunction function) {
    return function.setting(MARK).equals(MARK);
  }

  /** Whether the library marks a function as a long, rare path that is to stay a call. */
  public static boolean isOutlined(IrFunction function) {
    return function.section().equals("gantry.outlined");
  }

  /**
   * Whether the library marks a function as work that several builtins share, as sin and cos do.
   */
  public static boolean isShared(IrFunction function) {
    return function.section().equals("gantry.shared");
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

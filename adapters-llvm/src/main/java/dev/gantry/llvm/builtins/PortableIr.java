package dev.gantry.llvm.builtins;

import dev.gantry.domain.Target;
import dev.gantry.llvm.ir.Builder;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The conventions of clang's {@code spir64} bitcode, or {@code spir} for 32 bits, from which every
 * kernel target is lowered.
 */
public final class PortableIr {
  public static final int GLOBAL_SPACE = 1;
  public static final int CONSTANT_SPACE = 2;
  public static final int LOCAL_SPACE = 3;
  public static final int GENERIC_SPACE = 4;

  /** The attribute of a kernel that was written in CUDA C. */
  public static final String CUDA_KERNEL = "gantry-cuda";

  /** A kernel's metadata with the size of each parameter's type, or of what it points to. */
  public static final String ELEMENT_SIZES = "gantry.element_sizes";

  /** A kernel's metadata with the most threads in a block, and then the fewest blocks on a core. */
  public static final String LAUNCH_BOUNDS = "gantry.launch_bounds";

  /** The annotation by which a trap says why the kernel failed. */
  public static final String TRAP_REASON = "gantry.reason";

  private static final String LAYOUT =
      "i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1";
  private static final Pattern MANGLED = Pattern.compile("_ZL?(\\d{1,4})(.*)");

  private static final Pattern NESTED = Pattern.compile("_ZN(\\d\\w*)E");

  private PortableIr() {}

  public static boolean isCudaKernel(IrFunction function) {
    return !function.setting(CUDA_KERNEL).isEmpty();
  }

  /** Adds a trap that says why the kernel failed. */
  public static void trap(Builder builder, String reason) {
    builder
        .call(builder.module().intrinsic("llvm.trap", List.of()), List.of())
        .annotate(TRAP_REASON, List.of(reason));
  }

  public static String triple(int pointerBits) {
    return pointerBits == Long.SIZE ? Target.PORTABLE.triple() : "spir-unknown-unknown";
  }

  public static IrModule newModule(Context context, String name, int pointerBits) {
    IrModule module = context.newModule(name);
    adopt(module, pointerBits);
    return module;
  }

  public static void adopt(IrModule module, int pointerBits) {
    module.retarget(triple(pointerBits), (pointerBits == Long.SIZE ? "e-" : "e-p:32:32-") + LAYOUT);
  }

  /**
   * Returns the symbol of an overloaded function, given its parameters as a mangled name has them.
   */
  public static String symbolOf(String name, String parameters) {
    return "_Z" + name.length() + name + parameters;
  }

  /** Returns the name that the source gave an overloaded function, or else the symbol as it is. */
  public static String sourceName(String symbol) {
    Matcher nested = NESTED.matcher(symbol);
    if (nested.matches()) {
      return qualifiedName(nested.group(1)).orElse(symbol);
    }
    Matcher mangled = MANGLED.matcher(symbol);
    if (!mangled.matches()) {
      return symbol;
    }
    int length = Integer.parseInt(mangled.group(1));
    return length <= mangled.group(2).length() ? mangled.group(2).substring(0, length) : symbol;
  }

  /** Reads the name of a C++ variable in a namespace, whose every part follows its length. */
  private static Optional<String> qualifiedName(String parts) {
    List<String> names = new ArrayList<>();
    for (String rest = parts; !rest.isEmpty(); ) {
      String name = sourceName("_Z" + rest);
      if (name.equals("_Z" + rest)) {
        return Optional.empty();
      }
      names.add(name);
      rest = rest.replaceFirst("^L?\\d+", "").substring(name.length());
    }
    return Optional.of(String.join("::", names));
  }
}

package dev.gantry.domain;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** The rules for the names of C++ kernels, such as {@code sums::reduce<float, 256>}. */
public final class KernelNames {
  private static final Pattern INSTANCE = Pattern.compile("[A-Za-z_][\\w:]* *<[\\w:<>,*+ -]*>");

  private KernelNames() {}

  /** Whether a name is that of a template with its arguments, and nothing more. */
  public static boolean isInstance(String name) {
    return INSTANCE.matcher(name).matches();
  }

  /** Returns the kernel that has a name, or else the only one that the name is short for. */
  public static Optional<KernelSignature> find(List<KernelSignature> kernels, String name) {
    String wanted = compact(name);
    List<KernelSignature> meant =
        kernels.stream().filter(kernel -> compact(kernel.name()).equals(wanted)).toList();
    if (meant.isEmpty()) {
      Pattern longer = Pattern.compile("(\\w+::)*" + Pattern.quote(wanted) + "([<(].*)?");
      meant =
          kernels.stream()
              .filter(kernel -> longer.matcher(compact(kernel.name())).matches())
              .toList();
    }
    return meant.size() == 1 ? Optional.of(meant.getFirst()) : Optional.empty();
  }

  /** Returns the name of a kernel's entry point in GPU code, which must be an identifier. */
  public static String symbol(String name) {
    return name.chars().noneMatch(c -> "<(:".indexOf(c) >= 0)
        ? name
        : Pattern.compile("\\W")
            .matcher(name)
            .replaceAll(other -> "_" + Integer.toHexString(other.group().codePointAt(0)));
  }

  private static String compact(String name) {
    return name.replace(" ", "");
  }
}

package dev.gantry.domain;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The one value that flows through a build: code in some format, and what is known about it.
 *
 * @param name what diagnostics call it: the files that it was made from
 * @param directory the folder of a source file, or else empty
 * @param target the machine that it is for, or null if it is for any or that is not known
 * @param kernels its entry points, once a step has read them
 * @param imports the symbols that it uses and does not define
 * @param exports the functions and variables that it offers to other code
 */
public record Image(
    String name,
    String directory,
    ImageKind kind,
    Bytes content,
    @Nullable Target target,
    List<KernelSignature> kernels,
    List<Import> imports,
    List<Export> exports) {

  /**
   * An undefined symbol, with the name that a user would write, the file that uses it, and its type
   * if it is a function that IR declares.
   */
  public record Import(String symbol, String displayName, String file, @Nullable SymbolType type) {
    public Import(String symbol, String displayName, String file) {
      this(symbol, displayName, file, null);
    }

    /** Returns the error for symbols that nothing defines. */
    public static GantryException undefined(List<Import> imports) {
      return ErrorCode.LINK_FAILED.error(
          imports.stream()
              .map(
                  needed -> "undefined symbol '" + needed.displayName + "', used in " + needed.file)
              .collect(joining("\n")));
    }
  }

  public Image {
    kernels = List.copyOf(kernels);
    imports = List.copyOf(imports);
    exports = List.copyOf(exports);
  }

  /** Returns an image of which nothing more is known. */
  public static Image of(String name, ImageKind kind, Bytes content) {
    return new Image(name, "", kind, content, null, List.of(), List.of(), List.of());
  }

  /** Returns the same code in another format. */
  public Image convertedTo(ImageKind kind, Bytes content) {
    return new Image(name, "", kind, content, target, kernels, imports, exports);
  }

  public Image withTarget(Target target) {
    return new Image(name, directory, kind, content, target, kernels, imports, exports);
  }

  public Image withSymbols(
      List<KernelSignature> kernels, List<Import> imports, List<Export> exports) {
    return new Image(name, directory, kind, content, target, kernels, imports, exports);
  }

  /** Returns the image that results from linking others, with all their symbols. */
  public static Image linking(List<Image> inputs, ImageKind kind, Bytes content) {
    List<Export> exports = inputs.stream().flatMap(input -> input.exports.stream()).toList();
    return new Image(
        names(inputs),
        "",
        kind,
        content,
        inputs.stream().map(Image::target).filter(Objects::nonNull).findFirst().orElse(null),
        inputs.stream().flatMap(input -> input.kernels.stream()).toList(),
        inputs.stream()
            .flatMap(input -> input.imports.stream())
            .filter(
                needed ->
                    exports.stream().noneMatch(offered -> offered.name().equals(needed.symbol)))
            .toList(),
        exports);
  }

  /** Lists images by name, for a message. A long list is cut short. */
  public static String names(List<Image> images) {
    int shown = images.size() > 8 ? 4 : images.size();
    return images.stream().limit(shown).map(Image::name).collect(joining(", "))
        + (shown < images.size() ? " and " + (images.size() - shown) + " more" : "");
  }
}

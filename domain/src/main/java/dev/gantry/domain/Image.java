package dev.gantry.domain;

import java.util.List;

/**
 * The one value that flows through a build: code in some format, and what is known about it.
 *
 * @param name what diagnostics call it: the files that it was made from
 * @param directory the folder of a source file, or else empty
 * @param kernels its entry points, once a step has read them
 * @param imports the symbols that it uses and does not define
 */
public record Image(
    String name,
    String directory,
    ImageKind kind,
    Bytes content,
    List<KernelSignature> kernels,
    List<Import> imports) {

  /** An undefined symbol, with the name that a user would write and the file that uses it. */
  public record Import(String symbol, String displayName, String file) {}

  public Image {
    kernels = List.copyOf(kernels);
    imports = List.copyOf(imports);
  }

  /** Returns the same code in another format. */
  public Image convertedTo(ImageKind kind, Bytes content) {
    return new Image(name, "", kind, content, kernels, imports);
  }

  /** Returns the image that results from linking others, with all their kernels and imports. */
  public static Image joining(List<Image> inputs, ImageKind kind, Bytes content) {
    return new Image(
        names(inputs),
        "",
        kind,
        content,
        inputs.stream().flatMap(input -> input.kernels.stream()).toList(),
        inputs.stream().flatMap(input -> input.imports.stream()).toList());
  }

  /** Lists images by name, for a message. */
  public static String names(List<Image> images) {
    return String.join(", ", images.stream().map(Image::name).toList());
  }
}

package dev.gantry.domain.binary;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Fit;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.io.Serializable;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;

/** Images of one program for several targets, stored in LLVM's OffloadBinary format. */
public record Bundle(List<Entry> entries) implements Serializable {
  /** The section of a host object in which clang, and Gantry, embed a bundle. */
  public static final String SECTION = ".llvm.offloading";

  private static final String CHECKSUM = "gantry.sha256";
  private static final String FEATURES = "gantry.features";
  private static final String FORMAT = "gantry.format";
  private static final String VERSION = "1";

  /**
   * One image.
   *
   * @param properties its string table, with at least {@code triple} and {@code arch} if a tool
   *     made it
   */
  public record Entry(ImageKind kind, Bytes content, Map<String, String> properties)
      implements Serializable {
    public Entry {
      properties = Collections.unmodifiableMap(new TreeMap<>(properties));
    }

    /** Records an image with its target, its signatures and the options that it was built with. */
    public static Entry of(Image image, Target target, Map<String, String> options) {
      Map<String, String> properties =
          new TreeMap<>(
              Map.of(
                  "triple",
                  target.triple(),
                  "arch",
                  target.cpu().isEmpty() ? "generic" : target.cpu(),
                  FORMAT,
                  VERSION,
                  FEATURES,
                  target.features(),
                  CHECKSUM,
                  image.content().digest(),
                  "gantry.signatures",
                  Manifest.of(target, image).format()));
      options.forEach((key, value) -> properties.put("gantry.option." + key, value));
      return new Entry(image.kind().asInput(), image.content(), properties);
    }

    public Target target() {
      String arch = properties.getOrDefault("arch", "");
      Target amd = arch.matches("gfx\\w+(:\\w+[+-])+") ? Target.parse(arch) : null;
      return amd != null
          ? amd
          : new Target(
              properties.getOrDefault("triple", ""),
              arch.equals("generic") ? "" : arch,
              properties.getOrDefault(FEATURES, ""));
    }

    /** Returns the options that it was built with, as {@code BuildOptions.toMap} lists them. */
    public Map<String, String> options() {
      Map<String, String> options = new TreeMap<>();
      properties.forEach(
          (key, value) -> {
            if (key.startsWith("gantry.option.")) {
              options.put(key.substring("gantry.option.".length()), value);
            }
          });
      return options;
    }

    public Source toSource(String bundleName) {
      return new Source(bundleName + "[" + label() + "]", kind, content, "");
    }

    /** Names the target briefly. */
    public String label() {
      return target().withoutFeatures().toString();
    }

    private void verify(String name) {
      if (!properties.getOrDefault(FORMAT, VERSION).equals(VERSION)) {
        throw ErrorCode.UNSUPPORTED.error(
            name
                + " has format "
                + properties.get(FORMAT)
                + ", from a newer Gantry; this one reads format "
                + VERSION);
      }
      if (properties.containsKey(CHECKSUM) && !content.digest().equals(properties.get(CHECKSUM))) {
        throw ErrorCode.BAD_FILE.error(
            name
                + " is a damaged bundle: its image for "
                + label()
                + " does not match its checksum");
      }
    }
  }

  public Bundle {
    entries = List.copyOf(entries);
  }

  /** Reads a bundle file, or the bundle in an object. Any other input gives nothing. */
  public static Optional<Bundle> in(Source source) {
    List<Bytes> parts =
        source.kind().equals(ImageKind.BUNDLE)
            ? List.of(source.content())
            : ElfFile.read(source.name(), source.content()).stream()
                .flatMap(
                    elf ->
                        elf.sections().stream()
                            .filter(section -> section.name().equals(SECTION))
                            .map(elf::contentOf))
                .toList();
    List<Entry> entries =
        parts.stream().flatMap(part -> OffloadBinary.read(source.name(), part).stream()).toList();
    entries.forEach(entry -> entry.verify(source.name()));
    return entries.isEmpty() ? Optional.empty() : Optional.of(new Bundle(entries));
  }

  /** Reads a bundle file or the bundle in an object, or refuses the input. */
  public static Bundle read(Source source) {
    return in(source)
        .orElseThrow(
            () ->
                ErrorCode.BAD_FILE.error(
                    source.name()
                        + " is "
                        + source.kind()
                        + ", and is not a bundle and holds none"));
  }

  public Bytes toBytes() {
    return entries.stream()
        .map(entry -> OffloadBinary.write(entry).bytes())
        .reduce(Bytes.EMPTY, Bytes::concat);
  }

  public Source toSource(String name) {
    return new Source(name, ImageKind.BUNDLE, toBytes(), "");
  }

  /** Picks an image that fits exactly, then a compatible one, then portable IR. */
  public Entry bestFor(String name, String device, Function<Entry, Fit> fit) {
    return Stream.of(Fit.EXACT, Fit.COMPATIBLE)
        .flatMap(
            wanted ->
                entries.stream()
                    .filter(entry -> !isPortable(entry) && fit.apply(entry) == wanted)
                    .sorted(
                        Comparator.comparingInt((Entry entry) -> entry.target().features().length())
                            .thenComparing(entry -> entry.target().cpu())
                            .reversed()))
        .findFirst()
        .or(() -> entries.stream().filter(Bundle::isPortable).findFirst())
        .orElseThrow(
            () ->
                ErrorCode.UNSUPPORTED.error(
                    name
                        + " has no image for "
                        + device
                        + "; it holds "
                        + entries.stream()
                            .map(entry -> entry.label() + " (" + entry.kind() + ")")
                            .collect(joining(", "))
                        + ". Bundle it for that target, or for 'portable'"));
  }

  public static boolean isPortable(Entry entry) {
    return entry.kind().equals(ImageKind.BITCODE)
        && Set.of(Target.Family.PORTABLE, Target.Family.SPIRV).contains(entry.target().family());
  }
}

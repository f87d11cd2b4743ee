package dev.gantry.cli;

import dev.gantry.Artifact;
import dev.gantry.Compiler;
import dev.gantry.Gantry;
import dev.gantry.data.DataFormat;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.domain.files.AtomicFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** What the commands that build a file ahead of time have in common. */
abstract class BuildCommand extends Subcommand {
  static final String INPUTS =
      "Source (.cl, .cu, .hip, .c, .mlir), IR (.ll, bitcode), PTX, objects or bundles.";
  static final String TARGETS =
      "host, sm_90, gfx942, spirv64, portable or TRIPLE[:CPU[:FEATURES]].";

  @Option(
      names = {"-o", "--output"},
      paramLabel = "OUT",
      description = "The file to write.")
  @Nullable Path output;

  @Option(
      names = "--emit",
      paramLabel = "KIND",
      description = "ll, bc, asm, obj, so, ptx, cubin, hsaco or spv.")
  @Nullable String emit;

  @Option(
      names = "--export",
      paramLabel = "NAME",
      split = ",",
      description = "Keep only these kernels, functions and variables visible.")
  List<String> exports = new ArrayList<>();

  @Option(
      names = "--embed",
      paramLabel = "SYMBOL=FILE",
      description = "Define SYMBOL as a file's bytes, and SYMBOL_size.")
  List<String> embedded = new ArrayList<>();

  @Option(
      names = "--prefix",
      paramLabel = "PREFIX",
      description = "Prefix the exported names, and add PREFIXlookup(name), for static linking.")
  @Nullable String prefix;

  @Option(
      names = "--offload-entry",
      paramLabel = "NAME",
      split = ",",
      description = "Wrap a kernel or a function for OpenMP's offload runtime.")
  List<String> offloadEntries = new ArrayList<>();

  @Option(
      names = "--header",
      paramLabel = "FILE",
      description = "Also write a C header for the output.")
  @Nullable Path header;

  @Mixin BuildFlags build = new BuildFlags();

  /** Returns the files that the command reads, other than embedded data. */
  abstract List<Path> inputs();

  abstract Artifact build(Compiler compiler, BuildOptions options);

  @Override
  public void run() {
    var outputs =
        new OutputFiles(
            Stream.of(
                    inputs().stream(),
                    embedded.stream().map(option -> dataFile(option).getValue()),
                    build.libraryFiles())
                .flatMap(paths -> paths)
                .toList());
    Path file = outputs.claim(output());
    Optional<Path> headerFile = Optional.ofNullable(header).map(outputs::claim);
    try (Gantry gantry = main().open()) {
      Artifact artifact = build(gantry.compiler(), options());
      Optional<String> declarations = headerFile.map(_ -> artifact.cHeader());
      artifact.report().warnings().forEach(err()::println);
      build.print(artifact.report(), err());
      artifact.writeTo(file);
      headerFile.ifPresent(
          path -> AtomicFile.writeOutput(path, Bytes.utf8(declarations.orElseThrow())));
    }
  }

  final BuildOptions options() {
    BuildOptions options =
        prefix == null ? build.toOptions() : build.toOptions().withPrefix(prefix);
    return options
        .withEach(exports, BuildOptions::withExport)
        .withEach(offloadEntries, BuildOptions::withOffloadEntry);
  }

  /** Reads some files, and adds the embedded data. */
  final Source[] sources(List<Path> files) {
    return Stream.concat(
            files.stream().map(main()::read),
            embedded.stream()
                .map(BuildCommand::dataFile)
                .map(data -> Artifact.data(data.getKey(), Bytes.readInput(data.getValue()))))
        .toArray(Source[]::new);
  }

  /** Returns the kind that {@code --emit} names. */
  final Optional<ImageKind> emitted() {
    return Optional.ofNullable(emit)
        .map(
            word ->
                main()
                    .open()
                    .emittedAs(word)
                    .orElseThrow(
                        () ->
                            ErrorCode.INVALID_ARGUMENT.error(
                                "--emit takes ll, bc, asm, obj, so, ptx, cubin, hsaco, glsl, spv or"
                                    + " msl, not '"
                                    + word
                                    + "'")));
  }

  /** Returns that kind, or else the one that the output's extension stands for. */
  final Optional<ImageKind> outputKind() {
    String name = String.valueOf(output().getFileName());
    return emitted()
        .or(
            () ->
                name.contains(".")
                    ? main().open().emittedAs(name.substring(name.lastIndexOf('.') + 1))
                    : Optional.empty());
  }

  final Path output() {
    if (output == null) {
      throw ErrorCode.INVALID_ARGUMENT.error("name the file to write with -o");
    }
    return output;
  }

  private static Map.Entry<String, Path> dataFile(String option) {
    String[] parts = option.split("=", 2);
    if (parts.length < 2) {
      throw ErrorCode.INVALID_ARGUMENT.error("--embed takes SYMBOL=FILE, not '" + option + "'");
    }
    return Map.entry(parts[0], DataFormat.path(parts[1]));
  }
}

package dev.gantry.cli;

import dev.gantry.SharedMemory;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.Range;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that shape a launch, in OpenCL's spelling or CUDA's. */
final class RangeFlags {
  private static final String SIZES = "X[,Y[,Z]]";

  @Option(names = "--global", paramLabel = SIZES, description = "The number of work-items.")
  @Nullable String global;

  @Option(
      names = "--local",
      paramLabel = SIZES,
      description = "The size of a work-group. Default: chosen by the device.")
  @Nullable String local;

  @Option(
      names = "--offset",
      paramLabel = SIZES,
      description = "The global id of the first work-item.")
  @Nullable String offset;

  @Option(
      names = "--grid",
      paramLabel = SIZES,
      description = "The number of blocks, in place of --global.")
  @Nullable String grid;

  @Option(names = "--block", paramLabel = SIZES, description = "The number of threads in a block.")
  @Nullable String block;

  @Option(
      names = "--shared",
      paramLabel = "BYTES",
      description = "The size of a block's extern __shared__ memory.")
  @Nullable Long sharedBytes;

  Range toRange() {
    if (grid != null && block != null && global == null && local == null && offset == null) {
      return Range.grid(sizes("--grid", grid)).withBlock(sizes("--block", block));
    }
    if (global == null || grid != null || block != null) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "give the range either as --global, with --local and --offset if wanted, or as --grid and"
              + " --block");
    }
    Range range = Range.of(sizes("--global", global));
    range = local == null ? range : range.withLocal(sizes("--local", local));
    return offset == null ? range : range.withOffset(sizes("--offset", offset));
  }

  /** Adds {@code --shared} to the {@code --arg} options. As in CUDA, a kernel need not use it. */
  List<String> withShared(KernelSignature kernel, List<String> arguments) {
    if (sharedBytes == null) {
      return arguments;
    }
    var shared = new SharedMemory(sharedBytes);
    return Stream.concat(
            arguments.stream(),
            kernel.parameters().reversed().stream()
                .filter(parameter -> parameter.kind() == Parameter.Kind.LOCAL_MEMORY)
                .limit(1)
                .map(
                    last ->
                        last.position() + "=local:" + shared.asElementsOf(last.type()).elements()))
        .toList();
  }

  static long[] sizes(String option, String text) {
    try {
      return Arrays.stream(text.split(",", -1))
          .map(String::strip)
          .mapToLong(Long::parseLong)
          .toArray();
    } catch (NumberFormatException e) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          option + " takes whole numbers as " + SIZES + ", not '" + text + "'", e);
    }
  }
}

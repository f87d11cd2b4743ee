package dev.gantry.llvm.toolchain;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What the results of this adapter's steps depend on, beside their inputs. */
public final class Fingerprints {
  /**
   * The resource that the build writes: a digest of this adapter, its builtins and its libraries.
   */
  public static final String BUILD_RESOURCE = "dev/gantry/llvm/build-id";

  private static final String BUILD =
      Resources.read(BUILD_RESOURCE)
          .orElseThrow(
              () ->
                  new IllegalStateException(
                      BUILD_RESOURCE + " is missing; build Gantry with Maven"))
          .text();

  private static final Pattern PROCESSOR_FACT =
      Pattern.compile(
          "(vendor_id|cpu family|model|model name|flags|Features|CPU (implementer|part))\\s*:.*");

  private Fingerprints() {}

  public static String build() {
    return BUILD;
  }

  /** Where the processor cannot be told without LLVM, nothing is reused from another run. */
  public static String processorOrRun() {
    return ThisProcessor.TEXT;
  }

  private static final class ThisProcessor {
    static final String TEXT = processor().orElseGet(() -> UUID.randomUUID().toString());
  }

  /** Describes this machine's processor without loading LLVM, where the system tells of it. */
  public static Optional<String> processor() {
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"), ISO_8859_1)) {
      return Optional.of(
              lines
                  .takeWhile(line -> !line.isBlank())
                  .filter(PROCESSOR_FACT.asMatchPredicate())
                  .collect(joining("\n")))
          .filter(facts -> !facts.isEmpty());
    } catch (IOException | UncheckedIOException e) {
      return Optional.empty();
    }
  }
}

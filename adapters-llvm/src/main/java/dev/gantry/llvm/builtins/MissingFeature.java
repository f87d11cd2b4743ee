package dev.gantry.llvm.builtins;

import static java.util.Objects.requireNonNullElse;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** The optional parts of OpenCL C that Gantry does not have, and how each shows in a program. */
public enum MissingFeature {
  IMAGES(
      "images",
      "image[123]d_\\w*|sampler_t|(read|write)_image(f|i|ui|h)|get_image_\\w+"
          + "|__translate_sampler_initializer|\\w+_3d_image_writes|__opencl_c_\\w*images"),
  PIPES(
      "pipes",
      "pipe|reserve_id_t|is_valid_reserve_id|__opencl_c_pipes"
          + "|(__)?((work_|sub_)group_)?((reserve|commit)_)?(read|write)_pipe\\w*|(__)?get_pipe_\\w+"),
  ENQUEUE(
      "device-side enqueue",
      "queue_t|clk_event_t|ndrange_(t|[123]D)|get_default_queue|__opencl_c_device_enqueue"
          + "|(__)?enqueue_(kernel|marker)\\w*|(__)?get_kernel_\\w+|(retain|release|is_valid)_event"
          + "|create_user_event|set_user_event_status|capture_event_profiling_info");

  /**
   * The errors with which clang meets a name that this version of the language lacks. Where {@code
   * pipe} is no keyword, only the quoted line shows it.
   */
  private static final Pattern UNKNOWN_NAME =
      Pattern.compile(
          "error: (?:unknown type name '|no matching function for call to '|use of undeclared"
              + " identifier '|.*? requires |.*?support the ')(\\w+)|\\| .*[(, ](pipe) \\w+ \\w");

  private final String description;
  private final Pattern names;

  MissingFeature(String description, String names) {
    this.description = description;
    this.names = Pattern.compile(names);
  }

  /** Returns the feature that a type or a builtin belongs to. */
  public static Optional<MissingFeature> named(String name) {
    return Arrays.stream(values())
        .filter(feature -> feature.names.matcher(name).matches())
        .findFirst();
  }

  /** Returns the feature for want of which a source did not compile. */
  public static Optional<MissingFeature> behind(String diagnostics) {
    return UNKNOWN_NAME
        .matcher(diagnostics)
        .results()
        .flatMap(error -> named(requireNonNullElse(error.group(1), error.group(2))).stream())
        .findFirst();
  }

  /** Takes what shows that it is used. */
  public GantryException refuse(String evidence) {
    return ErrorCode.UNSUPPORTED.error("Gantry does not support " + description + ": " + evidence);
  }
}

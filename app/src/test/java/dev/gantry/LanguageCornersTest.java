package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs odd but legal kernels, which check themselves; {@code check.h} says how. */
final class LanguageCornersTest extends OnCpu {
  private static final int ITEMS = 48;
  private static final String GENERIC = "generic";
  private static final List<String> FILES = List.of("types", "pointers", "control", GENERIC);

  @OnEveryLoweredDevice
  void everyCasePasses(String id) {
    Device device = Devices.open(id);
    List<String> failures = new ArrayList<>();
    for (String file : FILES) {
      try (Program program = device.build(optionsFor(file, DEFAULTS), sourceOf(file))) {
        program.kernels().forEach(kernel -> failure(kernel, device).ifPresent(failures::add));
      }
    }
    assertThat(failures).isEmpty();
  }

  private static Optional<String> failure(Kernel kernel, Device device) {
    try (Buffer failed = device.allocate(ScalarType.INT, ITEMS);
        Buffer memory = device.allocate(ScalarType.INT, 64 * ITEMS)) {
      kernel.run(Range.of(ITEMS).withLocal(ITEMS / 2), failed, memory, 1);
      int[] lines = failed.toIntArray();
      return IntStream.range(0, ITEMS)
          .filter(id -> lines[id] != 0)
          .mapToObj(id -> kernel.name() + ": line " + lines[id] + " fails for work-item " + id)
          .findFirst();
    } catch (GantryException e) {
      return Optional.of(kernel.name() + ": " + e.getMessage());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm_80", "gfx942"})
  void everyCaseCompilesForAGpu(String name) {
    Target target = Target.parse(name);
    for (String file : FILES) {
      Artifact code =
          compiler()
              .link(
                  target,
                  target.loadableKind(),
                  optionsFor(file, DEFAULTS.withDefine("NO_CYCLES", "1")),
                  sourceOf(file));
      assertThat(code.image().kernels()).isNotEmpty();
    }
  }

  private static Source sourceOf(String file) {
    return resource("language/" + file + ".cl");
  }

  private static BuildOptions optionsFor(String file, BuildOptions options) {
    return file.equals(GENERIC) ? options.withStandard(BuildOptions.Standard.CL2_0) : options;
  }
}

package dev.gantry.benchmarks.compare;

import dev.gantry.Buffer;
import dev.gantry.Compiler;
import dev.gantry.Device;
import dev.gantry.Launch;
import dev.gantry.Program;
import dev.gantry.Recording;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Times copies, replay and linking, each small and large. */
final class Operations {
  private static final int SMALL_COPY = 4 << 10;
  private static final int LARGE_COPY = 64 << 20;
  private static final int FLOATS = 1024;
  private static final int MANY_FILES = 64;

  private final Markdown report;
  private final List<Device> devices;
  private final Source saxpy = Source.of(Path.of("examples/saxpy.cl"));

  Operations(Markdown report, List<Device> devices) {
    this.report = report;
    this.devices = devices;
  }

  void copies() {
    deviceTable("copy, in µs");
    for (int size : List.of(SMALL_COPY, LARGE_COPY)) {
      String amount = size == SMALL_COPY ? "4 KiB" : "64 MiB";
      try (Arena arena = Arena.ofShared()) {
        MemorySegment host = arena.allocate(size);
        copyRow(amount + " to the device", host, (first, _) -> first.write(0, host));
        copyRow(amount + " from the device", host, (first, _) -> first.read(0, host));
        copyRow(amount + " on the device", host, Buffer::copyTo);
      }
    }
  }

  void replay() {
    deviceTable("`saxpy` on 1,024 values, in µs");
    for (int count : List.of(10, 1000)) {
      launchRow(
          count + " launches, each awaited",
          (_, launch) -> micros(() -> repeat(count, launch::run)));
      launchRow(
          count + " launches, replayed",
          (device, launch) -> {
            try (Recording recording =
                device.record(steps -> repeat(count, () -> steps.launch(launch)))) {
              return micros(recording::run);
            }
          });
    }
  }

  void linking(Compiler compiler) {
    report.table("link, in ms", List.of("2 files", MANY_FILES + " files"));
    linkRow(compiler, "portable", ImageKind.TARGET_BITCODE, ImageKind.TARGET_BITCODE);
    linkRow(compiler, "host", ImageKind.OBJECT, ImageKind.SHARED_LIBRARY);
    linkRow(compiler, "gfx942", ImageKind.OBJECT, ImageKind.HSACO);
  }

  private void deviceTable(String label) {
    report.table(label, devices.stream().map(Device::toString).toList());
  }

  private void deviceRow(String label, Function<Device, String> cell) {
    report.row(label, devices.stream().map(cell).toList());
  }

  private void copyRow(String label, MemorySegment host, BiConsumer<Buffer, Buffer> copy) {
    deviceRow(
        label,
        device -> {
          try (Buffer first = device.copyOf(host);
              Buffer second = device.copyOf(host)) {
            return micros(() -> copy.accept(first, second));
          }
        });
  }

  private void launchRow(String label, BiFunction<Device, Launch, String> cell) {
    deviceRow(
        label,
        device -> {
          try (Program program = device.build(saxpy);
              Buffer x = device.allocate(ScalarType.FLOAT, FLOATS);
              Buffer y = device.allocate(ScalarType.FLOAT, FLOATS)) {
            return cell.apply(device, program.kernel().bind(Range.of(FLOATS), 2f, x, y, FLOATS));
          }
        });
  }

  private void linkRow(Compiler compiler, String targetName, ImageKind from, ImageKind to) {
    Target target = Target.parse(targetName);
    BuildOptions options = BuildOptions.defaults();
    Source[] parts = new Source[MANY_FILES];
    Arrays.setAll(
        parts,
        i ->
            compiler
                .compile(target, from, options.withDefine("saxpy", "saxpy" + i), saxpy)
                .toSource());
    Function<Source[], String> cell =
        some ->
            Markdown.number(
                Stopwatch.warmMedianMillis(
                    () -> compiler.link(target, to, options.withCache(false), some)));
    report.row(
        from + ", `" + targetName + "`",
        List.of(cell.apply(Arrays.copyOf(parts, 2)), cell.apply(parts)));
  }

  private static void repeat(int count, Runnable work) {
    for (int i = 0; i < count; i++) {
      work.run();
    }
  }

  private static String micros(Runnable work) {
    return Markdown.number(1000 * Stopwatch.warmMedianMillis(work));
  }
}

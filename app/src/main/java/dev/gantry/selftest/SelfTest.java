package dev.gantry.selftest;

import dev.gantry.Buffer;
import dev.gantry.CommandQueue;
import dev.gantry.Device;
import dev.gantry.Launch;
import dev.gantry.LocalMemory;
import dev.gantry.Program;
import dev.gantry.Recorder;
import dev.gantry.Recording;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntToDoubleFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Runs each test kernel and each kind of copy on a device. */
public final class SelfTest {
  private static final int ITEMS = 1 << 20;
  private static final int GROUP = 64;
  private static final int MATRIX = 256;
  private static final int COPIED_INTS = 8 << 20;
  private static final int REPLAYED = 100;
  private static final long TIMING_NANOS = 100_000_000;
  private static final int MIN_TIMINGS = 3;

  private final Device device;
  private final Program program;
  private final Consumer<Finding> report;
  private final int[] ints = new SplittableRandom(1).ints(ITEMS, 0, 1000).toArray();
  private final float[] floats = new float[ITEMS];

  private SelfTest(Device device, Program program, Consumer<Finding> report) {
    this.device = device;
    this.program = program;
    this.report = report;
    IntStream.range(0, ITEMS).forEach(i -> floats[i] = ints[i] % 16);
  }

  /** Returns the test kernels. */
  public static Source source() {
    return Source.of("selftest.cl", Bytes.resource(SelfTest.class, "selftest.cl").orElseThrow());
  }

  /**
   * Takes a program that was built from {@link #source}, and reports each finding as it is made.
   */
  public static void run(Program program, Consumer<Finding> report) {
    var test = new SelfTest(program.device(), program, report);
    test.floatKernels();
    test.integerKernels();
    test.launches();
    test.copies();
  }

  private void floatKernels() {
    try (Buffer x = device.copyOf(floats);
        Buffer out = device.allocate(ScalarType.FLOAT, ITEMS)) {
      kernel(
          "saxpy", Range.of(ITEMS), () -> isClose(out, ITEMS, i -> 3 * floats[i]), 2f, x, x, out);
      kernel(
          "multiply",
          Range.of(MATRIX, MATRIX),
          () -> isClose(out, MATRIX * MATRIX, this::product),
          x,
          x,
          out,
          MATRIX);
      kernel("maths", Range.of(ITEMS), () -> isClose(out, ITEMS, i -> maths(floats[i])), x, out);
    }
  }

  private void integerKernels() {
    int[] sums = new int[ITEMS / GROUP];
    int[] bins = new int[256];
    for (int i = 0; i < ITEMS; i++) {
      sums[i / GROUP] += ints[i];
      bins[ints[i] % bins.length]++;
    }
    long[] places =
        LongStream.range(0, 101 * 7).map(i -> (i / 101 + 5) << 32 | (i % 101 + 3)).toArray();
    try (Buffer values = device.copyOf(ints);
        Buffer sumsOut = device.allocate(ScalarType.INT, sums.length);
        Buffer binsOut = device.allocate(ScalarType.INT, bins.length);
        Buffer placesOut = device.allocate(ScalarType.LONG, places.length)) {
      kernel(
          "reduce",
          Range.of(ITEMS).withLocal(GROUP),
          () -> Arrays.equals(sumsOut.toIntArray(), sums),
          values,
          sumsOut,
          LocalMemory.of(GROUP));
      kernel(
          "histogram",
          Range.of(ITEMS),
          () -> Arrays.equals(binsOut.toIntArray(), bins),
          values,
          binsOut);
      kernel(
          "place",
          Range.of(101, 7).withOffset(3, 5),
          () -> Arrays.equals(placesOut.toLongArray(), places),
          placesOut);
    }
  }

  private void launches() {
    try (Buffer value = device.allocate(ScalarType.INT, 1);
        Buffer bins = device.allocate(ScalarType.INT, 256);
        CommandQueue queue = device.newQueue()) {
      Launch count = program.kernel("histogram").bind(Range.of(1), value, bins);
      Consumer<Recorder> steps =
          recorder -> Collections.nCopies(REPLAYED, count).forEach(recorder::launch);
      try (Recording recording = device.record(steps)) {
        Runnable queued =
            () -> {
              Collections.nCopies(REPLAYED, count).forEach(queue::launch);
              queue.finish();
            };
        launch("launch and wait", count::run, 1, bins);
        launch("launch, queued", queued, REPLAYED, bins);
        launch("launch, replayed", recording::run, REPLAYED, bins);
      }
    }
  }

  private void launch(String name, Runnable launches, int count, Buffer bins) {
    bins.fill(0);
    launches.run();
    report.accept(
        new Finding(name, bins.toIntArray()[0] == count, nanosOf(launches) / count / 1e3, "us"));
  }

  private void copies() {
    int[] sent = IntStream.range(0, COPIED_INTS).toArray();
    int[] received = new int[COPIED_INTS];
    try (Buffer first = device.allocate(ScalarType.INT, COPIED_INTS);
        Buffer second = device.allocate(ScalarType.INT, COPIED_INTS);
        Buffer pinned = device.allocate(MemoryKind.PINNED, ScalarType.INT, COPIED_INTS)) {
      copy(
          "heap to device",
          () -> first.write(0, MemorySegment.ofArray(sent)),
          first::toIntArray,
          sent);
      copy(
          "device to heap",
          () -> first.read(0, MemorySegment.ofArray(received)),
          () -> received,
          sent);
      copy("device to device", () -> first.copyTo(second), second::toIntArray, sent);
      copy("device to pinned", () -> second.copyTo(pinned), pinned::toIntArray, sent);
      first.fill(0);
      copy("pinned to device", () -> pinned.copyTo(first), first::toIntArray, sent);
    }
  }

  private void copy(String name, Runnable copy, Supplier<int[]> result, int[] expected) {
    double speed = (double) COPIED_INTS * Integer.BYTES / nanosOf(copy);
    report.accept(
        new Finding("copy " + name, Arrays.equals(result.get(), expected), speed, "GB/s"));
  }

  private void kernel(String name, Range range, BooleanSupplier isRight, Object... arguments) {
    Launch launch = program.kernel(name).bind(range, arguments);
    launch.run();
    boolean passed = isRight.getAsBoolean();
    report.accept(new Finding("kernel " + name, passed, nanosOf(launch::run) / 1e6, "ms"));
  }

  private double product(int i) {
    return IntStream.range(0, MATRIX)
        .mapToDouble(k -> floats[i / MATRIX * MATRIX + k] * floats[k * MATRIX + i % MATRIX])
        .sum();
  }

  private static double maths(double x) {
    return Math.sin(x) + Math.exp(-x) + Math.sqrt(x) / Math.log(x + 2);
  }

  private static boolean isClose(Buffer buffer, int length, IntToDoubleFunction expected) {
    float[] values = buffer.toFloatArray();
    return IntStream.range(0, length)
        .allMatch(i -> Math.abs(values[i] - expected.applyAsDouble(i)) <= 1e-5);
  }

  private static double nanosOf(Runnable work) {
    List<Long> times = new ArrayList<>();
    for (long end = System.nanoTime() + TIMING_NANOS;
        times.size() < MIN_TIMINGS || System.nanoTime() - end < 0; ) {
      long start = System.nanoTime();
      work.run();
      times.add(System.nanoTime() - start);
    }
    Collections.sort(times);
    return Math.max(times.get(times.size() / 2), 1);
  }
}

package dev.gantry.random;

import static java.util.stream.Collectors.joining;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Program;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Size;
import dev.gantry.domain.Source;
import dev.gantry.random.Statement.Flow;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.IntStream;

/**
 * A kernel and a range drawn from a seed, which can be run on a device and, for reference, in Java.
 */
final class RandomKernel {
  static final int VARIABLES = 4;
  static final int ARRAY = 6;

  /** The buffers that a kernel writes, in a form that compares by content. */
  record Result(List<Integer> out, Bytes marks, List<Integer> counters, Bytes records) {
    static Result of(int[] out, byte[] marks, int[] counters, byte[] records) {
      return new Result(
          Arrays.stream(out).boxed().toList(),
          Bytes.copyOf(marks),
          Arrays.stream(counters).boxed().toList(),
          Bytes.copyOf(records));
    }
  }

  private final long seed;
  private final boolean usesGroups;
  private final Size local;
  private final Size global;
  private final Size offset;
  private final int items;
  private final int[] in;
  private final byte[] bytes;
  private final byte[] given = new byte[Fields.RECORD];
  private final Statement body;

  /**
   * Draws a kernel.
   *
   * @param cpuOnly whether some work-items may end while others reach a barrier, which OpenCL
   *     forbids, and irreducible cycles may stand beside barriers, on which PoCL crashes
   */
  RandomKernel(long seed, boolean cpuOnly) {
    this.seed = seed;
    var random = new Random(seed * 0x9E3779B97F4A7C15L);
    usesGroups = random.nextBoolean() || cpuOnly;
    int dimensions = 1 + random.nextInt(3);
    long[] widths = {1, 3, 4, 8, 13, 16, 32, 50, 64};
    local =
        new Size(
            widths[random.nextInt(widths.length)],
            dimensions > 1 ? widths[random.nextInt(4)] : 1,
            dimensions > 2 ? 1 + random.nextInt(2) : 1);
    global =
        Size.of(
            axis ->
                local.get(axis) * (axis < dimensions ? 1 + random.nextInt(axis == 0 ? 3 : 2) : 1));
    offset = Size.of(_ -> random.nextInt(3) == 0 ? random.nextInt(5) : 0);
    items = (int) global.volume();
    in = random.ints(6L * items + 256).toArray();
    bytes = new byte[6 * items];
    random.nextBytes(bytes);
    random.nextBytes(given);
    body = new Statements(random, items, usesGroups ? (int) local.volume() : 0, cpuOnly).body();
  }

  /** Returns one source with several kernels, which costs less to build than one for each. */
  static Source program(List<RandomKernel> kernels) {
    return Source.openCl(
        Bytes.resource(RandomKernel.class, "drawn.h").orElseThrow().text()
            + kernels.stream().map(RandomKernel::toString).collect(joining()));
  }

  String name() {
    return "drawn" + seed;
  }

  Result runIn(Program program) {
    Device device = program.device();
    try (Buffer input = device.copyOf(in);
        Buffer small = device.copyOf(bytes);
        Buffer out = device.allocate(ScalarType.UINT, 6L * items);
        Buffer marks = device.allocate(ScalarType.UCHAR, items);
        Buffer counters = device.allocate(ScalarType.UINT, ARRAY);
        Buffer records = device.allocateBytes((long) Fields.RECORD * items)) {
      program
          .kernel(name())
          .run(
              range(),
              input,
              small,
              out,
              marks,
              counters,
              records,
              7,
              MemorySegment.ofArray(given));
      return Result.of(
          out.toIntArray(), marks.toByteArray(), counters.toIntArray(), records.toByteArray());
    }
  }

  /** Runs each work-item on a thread of its own. */
  Result runInJava() {
    var memory =
        new Item.Memory(
            in,
            bytes,
            new int[6 * items],
            new byte[items],
            new AtomicIntegerArray(ARRAY),
            new byte[Fields.RECORD * items]);
    Size groupCount = Size.of(axis -> global.get(axis) / local.get(axis));
    int groupSize = (int) local.volume();
    Map<Integer, Item.Group> groups = new HashMap<>();
    try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int id = 0; id < items; id++) {
        var at =
            new Size(id % global.x(), id / global.x() % global.y(), id / global.x() / global.y());
        Item.Group group =
            groups.computeIfAbsent(
                linear(Size.of(axis -> at.get(axis) / local.get(axis)), groupCount),
                number ->
                    new Item.Group(
                        number, new AtomicIntegerArray(groupSize), new Phaser(groupSize)));
        int[] globalId =
            IntStream.range(0, Size.DIMENSIONS)
                .map(axis -> (int) (at.get(axis) + offset.get(axis)))
                .toArray();
        var item =
            new Item(
                memory,
                group,
                id,
                globalId,
                linear(Size.of(axis -> at.get(axis) % local.get(axis)), local));
        threads.execute(() -> run(item));
      }
    }
    return Result.of(
        memory.out(),
        memory.marks(),
        IntStream.range(0, ARRAY).map(memory.counters()::get).toArray(),
        memory.records());
  }

  @Override
  public String toString() {
    return "// %s\nkernel void %s(PARAMETERS) {\nSTART %s\n%sEND\n}\n"
        .formatted(
            range(), name(), usesGroups ? "START_GROUP(" + local.volume() + ")" : "", body.code());
  }

  private void run(Item item) {
    int[] v = item.variables;
    v[0] = item.id;
    v[1] = in[item.id];
    v[3] = 7;
    Fields.own(item, 0).copyFrom(MemorySegment.ofArray(given));
    try {
      if (body.on(item) != Flow.RETURN) {
        item.memory.out()[item.id] =
            (v[0] + 3 * v[1] + 5 * v[2] + 7 * v[3] + item.array[0] + item.array[4])
                + Fields.digest(Fields.own(item, 2))
                + 9 * Fields.digest(Fields.own(item, 0))
                + 11 * Fields.digest(Fields.own(item, 1));
      }
    } finally {
      item.group.barrier().arriveAndDeregister();
    }
  }

  private Range range() {
    return new Range(Size.DIMENSIONS, global, usesGroups ? local : null, offset);
  }

  private static int linear(Size position, Size extent) {
    return (int) ((position.z() * extent.y() + position.y()) * extent.x() + position.x());
  }
}

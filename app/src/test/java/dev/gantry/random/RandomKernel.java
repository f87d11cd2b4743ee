package dev.gantry.random;

import dev.gantry.Buffer;
import dev.gantry.Device;
import dev.gantry.Program;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Size;
import dev.gantry.domain.Source;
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
  record Result(List<Integer> out, Bytes marks, List<Integer> counters) {
    static Result of(int[] out, byte[] marks, int[] counters) {
      return new Result(
          Arrays.stream(out).boxed().toList(),
          Bytes.copyOf(marks),
          Arrays.stream(counters).boxed().toList());
    }
  }

  private final boolean usesGroups;
  private final Size local;
  private final Size global;
  private final Size offset;
  private final int items;
  private final int[] in;
  private final byte[] bytes;
  private final Statements.Statement body;

  RandomKernel(long seed) {
    var random = new Random(seed * 0x9E3779B97F4A7C15L);
    usesGroups = random.nextBoolean();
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
    body = new Statements(random, items, usesGroups ? (int) local.volume() : 0).body();
  }

  String source() {
    String groups =
        """
        local uint tile[%d];
        uint lid = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
        uint group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
        tile[lid] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);
        """
            .formatted(local.volume());
    return """
        uint sum4(uint4 v) { return v.x + 2 * v.y + 3 * v.z + 4 * v.w; }
        #define AT(axis) (get_global_id(axis) - get_global_offset(axis))
        kernel void drawn(global const uint *in, global const uchar *bytes, global uint *out,
                          global uchar *marks, global uint *counters, uint seven) {
        uint id = (AT(2) * get_global_size(1) + AT(1)) * get_global_size(0) + AT(0);
        uint v0 = id, v1 = in[id], v2 = 0, v3 = seven, array[6] = {0};
        %s%send:
        out[id] = v0 + 3 * v1 + 5 * v2 + 7 * v3 + array[0] + array[seven - 3];
        }
        // %s
        """
        .formatted(usesGroups ? groups : "", body.code(), range());
  }

  Result runOn(Device device, BuildOptions options) {
    try (Program program = device.build(options, Source.openCl(source()));
        Buffer input = device.copyOf(in);
        Buffer small = device.copyOf(bytes);
        Buffer out = device.allocate(ScalarType.UINT, 6L * items);
        Buffer marks = device.allocate(ScalarType.UCHAR, items);
        Buffer counters = device.allocate(ScalarType.UINT, ARRAY)) {
      program.kernel().run(range(), input, small, out, marks, counters, 7);
      return Result.of(out.toIntArray(), marks.toByteArray(), counters.toIntArray());
    }
  }

  /** Runs each work-item on a thread of its own. */
  Result runInJava() {
    var memory =
        new Item.Memory(
            in, bytes, new int[6 * items], new byte[items], new AtomicIntegerArray(ARRAY));
    Size groupCount = Size.of(axis -> global.get(axis) / local.get(axis));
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
                        number, new int[(int) local.volume()], new Phaser((int) local.volume())));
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
        IntStream.range(0, ARRAY).map(memory.counters()::get).toArray());
  }

  private void run(Item item) {
    int[] v = item.variables;
    v[0] = item.id;
    v[1] = in[item.id];
    v[3] = 7;
    try {
      if (body.meaning().apply(item) != Statements.Flow.RETURN) {
        item.memory.out()[item.id] =
            v[0] + 3 * v[1] + 5 * v[2] + 7 * v[3] + item.array[0] + item.array[4];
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

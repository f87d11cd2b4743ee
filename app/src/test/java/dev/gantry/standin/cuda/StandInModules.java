package dev.gantry.standin.cuda;

import static dev.gantry.standin.cuda.Refusal.Code.INVALID_PTX;
import static dev.gantry.standin.cuda.Refusal.Code.INVALID_VALUE;
import static dev.gantry.standin.cuda.Refusal.Code.NOT_FOUND;
import static dev.gantry.standin.cuda.Refusal.Code.NO_BINARY_FOR_GPU;
import static dev.gantry.standin.cuda.Refusal.Code.UNSUPPORTED_PTX_VERSION;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Size;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Modules, their functions and launches. It cannot run machine code, but runs its PTX if told it.
 */
final class StandInModules {
  private static final Pattern HEADER =
      Pattern.compile("\\.version (\\d+)\\.(\\d)\\s+\\.target sm_(\\d+)");
  private static final Map<Integer, Integer> NEWEST_PTX = Map.of(12040, 84, 12080, 87, 13000, 90);
  private static final int ERROR_LOG = 5;
  private static final int MAX_DYNAMIC_SHARED = 8;

  private record Loaded(PtxProgram program, Map<String, Long> entries) {}

  private static final class Entry {
    PtxProgram program;
    PtxFunction function;
    int dynamicLimit;
  }

  /** The entry point, the grid and the block of each launch. */
  final List<String> launches = new ArrayList<>();

  /** The PTX of each binary. */
  final Map<Bytes, String> sources = new HashMap<>();

  private final StandInDevice device;
  private final StandInStreams streams;
  private final StandInMemory memory;

  StandInModules(StandInDevice device, StandInStreams streams, StandInMemory memory) {
    this.device = device;
    this.streams = streams;
    this.memory = memory;
  }

  void cuModuleLoadDataEx(
      MemorySegment result,
      MemorySegment image,
      int count,
      MemorySegment options,
      MemorySegment values) {
    String text =
        sources.entrySet().stream()
            .filter(
                known ->
                    MemorySegment.ofBuffer(known.getKey().buffer()).mismatch(image)
                        == known.getKey().size())
            .map(Map.Entry::getValue)
            .findFirst()
            .orElseGet(() -> image.getString(0));
    Matcher header = HEADER.matcher(text);
    if (!header.find()) {
      INVALID_VALUE.unless(
          count == 2
              && options.get(JAVA_INT, 0) == ERROR_LOG
              && options.get(JAVA_INT, 4) == ERROR_LOG + 1,
          "the log needs its size");
      values
          .get(ADDRESS, 0)
          .reinterpret(values.getAtIndex(JAVA_LONG, 1))
          .setString(0, "line 1: no header");
      throw INVALID_PTX.error();
    }
    if (Integer.parseInt(header.group(1) + header.group(2)) > NEWEST_PTX.get(device.version)) {
      throw UNSUPPORTED_PTX_VERSION.error();
    }
    if (Integer.parseInt(header.group(3)) > device.capability) {
      throw NO_BINARY_FOR_GPU.error();
    }
    var loaded = new Loaded(new PtxProgram(text, memory), new LinkedHashMap<>());
    for (PtxFunction function : loaded.program().entries()) {
      var entry = new Entry();
      entry.program = loaded.program();
      entry.function = function;
      entry.dynamicLimit = StandInDevice.MAX_SHARED - function.sharedSize;
      loaded.entries().put(function.name, device.add(entry));
    }
    result.set(JAVA_LONG, 0, device.add(loaded));
  }

  void cuModuleUnload(long module) {
    Loaded loaded = device.remove(module, Loaded.class);
    loaded.entries().values().forEach(entry -> device.remove(entry, Entry.class));
    loaded
        .program()
        .globals()
        .values()
        .forEach(variable -> memory.cuMemFree_v2(variable.address()));
  }

  void cuModuleGetFunction(MemorySegment result, long module, MemorySegment name) {
    result.set(JAVA_LONG, 0, named(device.get(module, Loaded.class).entries(), name));
  }

  void cuModuleGetGlobal_v2(
      MemorySegment address, MemorySegment size, long module, MemorySegment name) {
    PtxProgram.Variable variable =
        named(device.get(module, Loaded.class).program().globals(), name);
    address.set(JAVA_LONG, 0, variable.address());
    size.set(JAVA_LONG, 0, variable.size());
  }

  void cuModuleGetFunctionCount(MemorySegment result, long module) {
    result.set(JAVA_INT, 0, device.get(module, Loaded.class).entries().size());
  }

  void cuModuleEnumerateFunctions(MemorySegment result, int count, long module) {
    result.copyFrom(
        MemorySegment.ofArray(
            device.get(module, Loaded.class).entries().values().stream()
                .limit(count)
                .mapToLong(Long::longValue)
                .toArray()));
  }

  void cuFuncGetName(MemorySegment result, long function) {
    result.set(
        ADDRESS, 0, Arena.global().allocateFrom(device.get(function, Entry.class).function.name));
  }

  void cuFuncGetParamInfo(long function, long position, MemorySegment offset, MemorySegment size) {
    List<PtxProgram.Variable> parameters = device.get(function, Entry.class).function.parameters;
    if (position >= parameters.size()) {
      throw INVALID_VALUE.error();
    }
    offset.set(JAVA_LONG, 0, parameters.get((int) position).address());
    size.set(JAVA_LONG, 0, parameters.get((int) position).size());
  }

  void cuFuncGetAttribute(MemorySegment result, int attribute, long function) {
    Entry entry = device.get(function, Entry.class);
    result.set(
        JAVA_INT,
        0,
        switch (attribute) {
          case 0 -> entry.function.maxThreads;
          case 1 -> entry.function.sharedSize;
          case MAX_DYNAMIC_SHARED -> entry.dynamicLimit;
          default -> throw new UnsupportedOperationException("attribute " + attribute);
        });
  }

  void cuFuncSetAttribute(long function, int attribute, int value) {
    Entry entry = device.get(function, Entry.class);
    INVALID_VALUE.unless(
        attribute == MAX_DYNAMIC_SHARED
            && value + entry.function.sharedSize <= StandInDevice.MAX_SHARED_ON_REQUEST,
        "the shared memory must fit the GPU");
    entry.dynamicLimit = value;
  }

  void cuLaunchKernel(
      long function,
      int gridX,
      int gridY,
      int gridZ,
      int blockX,
      int blockY,
      int blockZ,
      int shared,
      long stream,
      MemorySegment parameters,
      long extra) {
    Entry entry = device.get(function, Entry.class);
    var grid = new Size(gridX, gridY, gridZ);
    var block = new Size(blockX, blockY, blockZ);
    INVALID_VALUE.unless(fits(grid, device.maxGrid), "the grid must be within the limits");
    INVALID_VALUE.unless(
        fits(block, StandInDevice.MAX_BLOCK) && block.volume() <= entry.function.maxThreads,
        "the block must be within the limits");
    INVALID_VALUE.unless(
        shared >= 0 && shared <= entry.dynamicLimit, "more shared memory must be asked for first");
    INVALID_VALUE.unless(extra == 0, "the parameters must be given one way");
    List<MemorySegment> values = new ArrayList<>();
    for (PtxProgram.Variable parameter : entry.function.parameters) {
      MemorySegment value = parameters.getAtIndex(ADDRESS, values.size());
      INVALID_VALUE.unless(value.address() != 0, "each parameter must have a value");
      values.add(
          MemorySegment.ofArray(new byte[parameter.size()])
              .copyFrom(value.reinterpret(parameter.size())));
    }
    launches.add(entry.function.name + " " + grid + " x " + block);
    streams.enqueue(
        stream,
        () -> {
          device.get(function, Entry.class);
          PtxThread.runGrid(entry.program, entry.function, grid, block, shared, values);
        });
  }

  private static boolean fits(Size size, Size limit) {
    return size.min() > 0 && Size.of(axis -> limit.get(axis) - size.get(axis)).min() >= 0;
  }

  private static <T> T named(Map<String, T> things, MemorySegment name) {
    return Optional.ofNullable(things.get(name.getString(0))).orElseThrow(NOT_FOUND::error);
  }
}

package dev.gantry.opencl;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.DataType;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.opencl.DriverProgram.Unit;
import dev.gantry.ports.Argument;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Finds what a source's own type names stand for, by building it with a kernel that tells. */
record TypeProbe(DriverContext context, List<Unit> units) {
  private static final String KERNEL = "gantry_probe";
  private static final List<ScalarType> NUMBERS = List.of(ScalarType.values());

  /** Leaves out a type that cannot be described, such as an incomplete struct. */
  Map<String, DataType> resolve(Set<String> names) {
    for (int unit = 0; unit < units.size(); unit++) {
      if (!units.get(unit).text().contains("kernel") && units.size() > 1) {
        continue;
      }
      Optional<Map<String, DataType>> found = askIn(unit, List.copyOf(names));
      if (found.isPresent()) {
        return found.get();
      }
    }
    Map<String, DataType> each = new HashMap<>();
    if (names.size() > 1) {
      names.forEach(name -> each.putAll(resolve(Set.of(name))));
    }
    return each;
  }

  private Optional<Map<String, DataType>> askIn(int unit, List<String> names) {
    List<Unit> probed = new ArrayList<>(units);
    String text =
        units.get(unit).text()
            + names.stream()
                .map(name -> " GANTRY_DESCRIBE(" + name + ")")
                .collect(joining("", "\n\n#define GANTRY_TYPES", "\n"))
            + Bytes.resource(TypeProbe.class, "probe.cl").orElseThrow().text();
    probed.set(unit, new Unit(text, units.get(unit).options()));
    int[] answers = new int[names.size() * (1 + NUMBERS.size())];
    try (DriverProgram program = DriverProgram.ofSources(context, KERNEL, probed);
        BufferMemory out = BufferMemory.allocate(context, (long) answers.length * Integer.BYTES)) {
      DriverKernel kernel =
          program.createKernels(false).stream()
              .filter(each -> each.name().equals(KERNEL))
              .findFirst()
              .orElseThrow();
      new OpenClLaunch(context, kernel, Range.of(1), List.of(new Argument.Memory(out))).run();
      out.read(0, MemorySegment.ofArray(answers));
    } catch (GantryException e) {
      if (e.code() != ErrorCode.COMPILE_FAILED) {
        throw e;
      }
      return Optional.empty();
    }
    IntBuffer facts = IntBuffer.wrap(answers);
    Map<String, DataType> types = new HashMap<>();
    names.forEach(name -> types.put(name, next(name, facts)));
    return Optional.of(types);
  }

  private static DataType next(String name, IntBuffer facts) {
    DataType type = new DataType.Struct(name, facts.get());
    for (ScalarType number : NUMBERS) {
      int width = facts.get();
      type = width == 0 ? type : Signatures.numbers(number, width);
    }
    return type;
  }
}

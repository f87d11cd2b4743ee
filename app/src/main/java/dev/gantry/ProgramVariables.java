package dev.gantry;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Ability;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.Supplied;
import dev.gantry.ports.DeviceMemory;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The buffers that hold a program's variables, on a device whose code has none of its own. */
final class ProgramVariables implements AutoCloseable {
  private final Device device;
  private final Map<String, Parameter> bySymbol = new LinkedHashMap<>();
  private final Map<String, Buffer> buffers = new HashMap<>();

  ProgramVariables(Device device, List<KernelSignature> kernels) {
    this.device = device;
    for (KernelSignature kernel : kernels) {
      for (Parameter parameter : kernel.parameters()) {
        if (parameter.supplied() instanceof Supplied.Variable variable) {
          bySymbol.putIfAbsent(variable.symbol(), parameter);
        }
      }
    }
  }

  /** Returns a view of the variable that the source gives a name. */
  Optional<Buffer> named(String name) {
    List<String> symbols =
        bySymbol.containsKey(name)
            ? List.of(name)
            : bySymbol.keySet().stream()
                .filter(symbol -> parameterOf(symbol).name().equals(name))
                .toList();
    if (symbols.size() > 1) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "several variables are called '" + name + "'; name one of " + symbols);
    }
    return symbols.stream()
        .findFirst()
        .map(
            symbol -> {
              Buffer whole = get(symbol);
              return whole.slice(
                  parameterOf(symbol).type().scalar().orElse(null), 0, whole.byteSize());
            });
  }

  /** Returns a variable's buffer, which is made and filled when it is first needed. */
  synchronized Buffer get(String symbol) {
    Buffer known = buffers.get(symbol);
    if (known != null) {
      return known;
    }
    var variable = (Supplied.Variable) requireNonNull(parameterOf(symbol).supplied());
    Buffer buffer = device.allocateBytes(variable.byteSize());
    // It is listed first, since variables may point to each other.
    buffers.put(symbol, buffer);
    try {
      buffer.write(0, MemorySegment.ofArray(variable.initial().toArray()));
      for (Supplied.Pointer pointer : variable.pointers()) {
        long address = addressOf(get(pointer.symbol())) + pointer.distance();
        buffer.write(pointer.offset(), MemorySegment.ofArray(new long[] {address}));
      }
      return buffer;
    } catch (RuntimeException e) {
      buffers.remove(symbol);
      buffer.close();
      throw e;
    }
  }

  @Override
  public synchronized void close() {
    buffers.values().forEach(Buffer::close);
  }

  private Parameter parameterOf(String symbol) {
    Parameter parameter = bySymbol.get(symbol);
    if (parameter == null) {
      throw ErrorCode.BAD_FILE.error("the program points to '" + symbol + "', which it lacks");
    }
    return parameter;
  }

  private long addressOf(Buffer buffer) {
    DeviceMemory memory = buffer.memory();
    return memory
        .address()
        .orElseGet(
            () ->
                memory
                    .hostView()
                    .filter(_ -> device.properties().has(Ability.WRAPS_HOST_MEMORY))
                    .orElseThrow(() -> device.lacks("start a variable with another's address"))
                    .address());
  }
}

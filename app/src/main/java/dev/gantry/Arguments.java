package dev.gantry;

import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Parameter;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.invoke.ValueEncoding;
import dev.gantry.lifetime.Guard;
import dev.gantry.lifetime.Lifetime;
import dev.gantry.ports.Argument;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The arguments of a launch, checked against the kernel's signature. */
final class Arguments {
  private static final int MAX_ALIGNMENT = 128;

  /** Holds a buffer as its lifetime does, and names the parameter if it is closed. */
  private record BufferArgument(Arguments owner, Parameter parameter, Lifetime lifetime)
      implements Guard {
    @Override
    public void acquire() {
      if (!lifetime.tryAcquire()) {
        throw ErrorCode.CLOSED.error(owner.refuse(parameter, "the buffer is closed").getMessage());
      }
    }

    @Override
    public void release() {
      lifetime.release();
    }
  }

  private final KernelSignature kernel;
  private final Device device;
  private final List<Argument> checked = new ArrayList<>();
  private final List<BufferArgument> buffers = new ArrayList<>();

  Arguments(KernelSignature kernel, Device device, List<? extends @Nullable Object> values) {
    this.kernel = kernel;
    this.device = device;
    List<Parameter> parameters = kernel.parameters();
    if (values.size() != parameters.size()) {
      throw kernel.refuse(
          "it takes "
              + parameters.size()
              + " argument(s), not "
              + values.size()
              + (values.size() < parameters.size()
                  ? ", so " + parameters.get(values.size()) + " has none"
                  : "")
              + "; it is "
              + kernel);
    }
    for (Parameter parameter : parameters) {
      Object value = values.get(parameter.position());
      boolean pointer = parameter.mayBePointer() && (value == null || value instanceof Buffer);
      checked.add(check(pointer ? parameter.asPointer() : parameter, value));
    }
  }

  /** Adds the argument of the next parameter that the source does not declare. */
  void supply(Parameter parameter, Buffer buffer) {
    checked.add(checkBuffer(parameter, buffer));
  }

  /** Takes variable arguments, of which a lone null arrives as the array itself. */
  static List<@Nullable Object> listOf(@Nullable Object @Nullable [] values) {
    return values == null ? Collections.singletonList(null) : Arrays.asList(values);
  }

  List<Argument> forDevice() {
    return Collections.unmodifiableList(checked);
  }

  /** Returns the guard of the buffers, and of the program that they are passed to. */
  Guard guardWith(Lifetime program) {
    List<Guard> guards = new ArrayList<>(buffers);
    guards.addFirst(program);
    return Guard.all(guards);
  }

  private Argument check(Parameter parameter, @Nullable Object value) {
    return switch (parameter.kind()) {
      case VALUE ->
          new Argument.Value(
              ValueEncoding.encode(parameter.type(), value)
                  .orElseThrow(
                      () -> mismatch(parameter, ValueEncoding.expected(parameter.type()), value)));
      case LOCAL_MEMORY -> {
        Object local =
            value instanceof SharedMemory shared ? shared.asElementsOf(parameter.type()) : value;
        if (!(local instanceof LocalMemory(long elements))) {
          throw mismatch(parameter, "LocalMemory", value);
        }
        long size = Math.max(parameter.type().size(), 1);
        yield new Argument.Local(Math.min(elements, Long.MAX_VALUE / size) * size);
      }
      case GLOBAL_BUFFER, CONSTANT_BUFFER ->
          switch (value) {
            case null -> new Argument.Null();
            case Buffer buffer -> checkBuffer(parameter, buffer);
            default -> throw mismatch(parameter, "a Buffer", value);
          };
    };
  }

  private Argument checkBuffer(Parameter parameter, Buffer buffer) {
    if (!buffer.device().equals(device)) {
      throw refuse(
          parameter, device.notOwn(buffer.device(), "the buffer") + "; copy it to this one");
    }
    if (buffer.kind() == MemoryKind.PINNED) {
      throw refuse(parameter, "a pinned buffer is only for copies; use device or shared memory");
    }
    long alignment =
        Math.max(
            device.properties().sliceAlignment(),
            Math.min(Integer.lowestOneBit(parameter.type().size()), MAX_ALIGNMENT));
    if (buffer.offset() % alignment != 0) {
      throw refuse(
          parameter,
          "the slice starts at byte "
              + buffer.offset()
              + ", and must start at a multiple of "
              + alignment);
    }
    Optional<ScalarType> wanted = parameter.type().scalar();
    if (wanted.isPresent() && !buffer.holds(wanted.get())) {
      throw mismatch(parameter, "a buffer of " + wanted.get(), buffer);
    }
    buffers.add(new BufferArgument(this, parameter, buffer.lifetime()));
    return new Argument.Memory(buffer.memory());
  }

  private GantryException mismatch(Parameter parameter, String expected, @Nullable Object value) {
    return refuse(
        parameter,
        "expected "
            + expected
            + ", but got "
            + (value instanceof Buffer ? value : ValueEncoding.describe(value)));
  }

  private GantryException refuse(Parameter parameter, String reason) {
    return ErrorCode.INVALID_ARGUMENT.error(
        "kernel '" + kernel.name() + "', " + parameter + ": " + reason);
  }
}

package dev.gantry.ports.contract;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.DataType;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.MemoryKind;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import dev.gantry.domain.Target;
import dev.gantry.domain.invoke.ValueEncoding;
import dev.gantry.ports.Argument;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.DeviceQueue;
import dev.gantry.ports.DeviceRuntime;
import dev.gantry.ports.DeviceSession;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;

/** The open device of a contract test, and the means to use it through the ports alone. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DeviceFixture {
  private final Deque<AutoCloseable> made = new ArrayDeque<>();
  private DeviceSession session;
  private DeviceModule module;
  private List<KernelSignature> kernels;

  /** Returns the runtime under test. Its first device is tested, and must be available. */
  protected abstract DeviceRuntime runtime();

  /** Builds OpenCL C for a target, into one of some kinds of image. */
  protected abstract Image build(Source source, Target target, Set<ImageKind> kinds);

  @BeforeAll
  final void open() {
    DeviceRuntime runtime = runtime();
    assertThat(runtime.devices().getFirst().reason()).isNull();
    session = runtime.open(0);
    Bytes code = Bytes.resource(DeviceFixture.class, "contract.cl").orElseThrow();
    Image image = build(Source.of("contract.cl", code), session.target(), session.loads());
    module = session.load(image, _ -> Optional.empty());
    kernels = module.kernels().orElseGet(image::kernels);
  }

  @AfterEach
  final void closeWhatWasMade() throws Exception {
    while (!made.isEmpty()) {
      made.pop().close();
    }
  }

  @AfterAll
  final void close() {
    Optional.ofNullable(module).ifPresent(DeviceModule::close);
    Optional.ofNullable(session).ifPresent(DeviceSession::close);
  }

  final DeviceSession session() {
    return session;
  }

  final DeviceModule module() {
    return module;
  }

  final List<KernelSignature> kernels() {
    return kernels;
  }

  final <T extends AutoCloseable> T closedLater(T resource) {
    made.push(resource);
    return resource;
  }

  final DeviceMemory allocate(MemoryKind kind, long byteSize) {
    return closedLater(session.allocate(kind, byteSize));
  }

  final DeviceMemory memoryOf(int... values) {
    DeviceMemory memory = allocate(MemoryKind.DEVICE, (long) values.length * Integer.BYTES);
    memory.write(0, MemorySegment.ofArray(values));
    return memory;
  }

  final DeviceLaunch prepare(String kernel, Range range, Argument... arguments) {
    return module.prepare(
        kernels.stream().filter(each -> each.name().equals(kernel)).findFirst().orElseThrow(),
        range,
        List.of(arguments));
  }

  /** Returns a launch that adds an amount to each int of some memory. */
  final DeviceLaunch adding(int amount, DeviceMemory memory) {
    return prepare(
        "add",
        Range.of(memory.byteSize() / Integer.BYTES),
        new Argument.Memory(memory),
        value(ScalarType.INT, amount));
  }

  final void run(Command... commands) {
    try (DeviceQueue queue = session.openQueue()) {
      queue.run(List.of(commands), null);
    }
  }

  static Argument.Value value(DataType type, Object value) {
    return new Argument.Value(ValueEncoding.encode(type, value).orElseThrow());
  }

  static MemorySegment read(DeviceMemory memory) {
    MemorySegment copy = Arena.ofAuto().allocate(memory.byteSize(), Long.BYTES);
    memory.read(0, copy);
    return copy;
  }

  static int[] intsOf(DeviceMemory memory) {
    return read(memory).toArray(JAVA_INT);
  }

  static int[] counting(int length) {
    return IntStream.range(0, length).toArray();
  }
}

package dev.gantry.debug;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.ports.Argument;
import dev.gantry.ports.Command;
import dev.gantry.ports.DeviceLaunch;
import dev.gantry.ports.DeviceMemory;
import dev.gantry.ports.DeviceModule;
import dev.gantry.ports.DeviceQueue;
import dev.gantry.ports.DeviceRecording;
import dev.gantry.ports.DeviceSession;
import dev.gantry.ports.SymbolResolver;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Stands between Gantry and an object of a back end, and logs each call with its outcome. */
public final class CallLog implements InvocationHandler {
  /** The system property that switches it on. {@code GANTRY_DEBUG=true} does so too. */
  public static final String PROPERTY = "gantry.debug";

  private static final List<Class<?>> PORTS =
      List.of(
          DeviceMemory.class,
          DeviceModule.class,
          DeviceLaunch.class,
          DeviceQueue.class,
          DeviceRecording.class);

  private final Object target;
  private final String name;
  private final String device;
  private final AtomicInteger made;

  private CallLog(Object target, String name, String device, AtomicInteger made) {
    this.target = target;
    this.name = name;
    this.device = device;
    this.made = made;
  }

  /** Returns the session itself, unless the debug mode is on. */
  public static DeviceSession around(String device, DeviceSession session) {
    return Boolean.parseBoolean(System.getProperty(PROPERTY, System.getenv("GANTRY_DEBUG")))
        ? new CallLog(session, "device", device, new AtomicInteger()).as(DeviceSession.class)
        : session;
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, @Nullable Object @Nullable [] given)
      throws Throwable {
    List<@Nullable Object> arguments = given == null ? List.of() : Arrays.asList(given);
    if (method.getDeclaringClass() == Object.class) {
      return method.getName().equals("toString")
          ? name
          : method.invoke(target, unwrapAll(arguments).toArray());
    }
    String call = name + "." + method.getName() + describeAll(arguments, "(", ")");
    // It is logged beforehand too, since a driver may never return.
    log(call);
    long start = System.nanoTime();
    try {
      Object result = wrap(method.invoke(target, unwrapAll(arguments).toArray()), method);
      log(
          "  "
              + (method.getReturnType() == void.class ? "done" : "= " + describe(result))
              + " in "
              + (System.nanoTime() - start) / 1000
              + " us");
      return result;
    } catch (InvocationTargetException e) {
      log("  failed: " + e.getCause());
      throw requireNonNull(e.getCause());
    }
  }

  private <T> T as(Class<T> port) {
    return port.cast(Proxy.newProxyInstance(port.getClassLoader(), new Class<?>[] {port}, this));
  }

  private @Nullable Object wrap(@Nullable Object result, Method method) {
    Type declared = method.getGenericReturnType();
    return result instanceof Optional<?> optional && declared instanceof ParameterizedType generic
        ? optional.map(value -> wrap(value, generic.getActualTypeArguments()[0]))
        : result == null ? null : wrap(result, declared);
  }

  private Object wrap(Object result, Type declared) {
    if (declared instanceof Class<?> port && PORTS.contains(port)) {
      String noun = port.getSimpleName().replace("Device", "").toLowerCase(Locale.ROOT);
      return new CallLog(result, noun + made.incrementAndGet(), device, made).as(port);
    }
    return result;
  }

  private static List<@Nullable Object> unwrapAll(List<? extends @Nullable Object> values) {
    List<@Nullable Object> own = new ArrayList<>();
    values.forEach(value -> own.add(unwrap(value)));
    return own;
  }

  /** A back end gets its own objects back. */
  private static @Nullable Object unwrap(@Nullable Object value) {
    return switch (value) {
      case null -> null;
      case List<?> values -> unwrapAll(values);
      case Argument.Memory(DeviceMemory memory) -> new Argument.Memory(own(memory));
      case Command.Launch(DeviceLaunch launch) -> new Command.Launch(own(launch));
      case Command.Copy(DeviceMemory from, DeviceMemory to) -> new Command.Copy(own(from), own(to));
      case Command.Fill(DeviceMemory memory, Bytes pattern) ->
          new Command.Fill(own(memory), pattern);
      case Command.Replay(DeviceRecording recording) -> new Command.Replay(own(recording));
      default -> own(value);
    };
  }

  @SuppressWarnings("unchecked") // A proxy has only the interface of its target.
  private static <T> T own(T value) {
    return value instanceof Proxy && Proxy.getInvocationHandler(value) instanceof CallLog log
        ? (T) log.target
        : value;
  }

  private static String describeAll(
      List<? extends @Nullable Object> values, String open, String close) {
    var text = new StringJoiner(", ", open, close);
    values.forEach(value -> text.add(describe(value)));
    return text.toString();
  }

  private static String describe(@Nullable Object value) {
    return switch (value) {
      case List<?> values -> describeAll(values, "[", "]");
      case Optional<?> optional -> optional.map(CallLog::describe).orElse("none");
      case Image image -> image.name() + " as " + image.kind();
      case KernelSignature kernel -> kernel.name();
      case MemorySegment segment -> segment.byteSize() + " host bytes";
      case Argument.Value(Bytes bytes) -> HexFormat.of().formatHex(bytes.toArray());
      case Argument.Memory(DeviceMemory memory) -> memory.toString();
      case SymbolResolver _ -> "symbols";
      case DeviceQueue.Progress _ -> "timed";
      case null, default -> String.valueOf(value);
    };
  }

  private void log(String line) {
    System.getLogger("dev.gantry.device").log(System.Logger.Level.INFO, device + ": " + line);
  }
}

package dev.gantry;

import static java.util.stream.Collectors.joining;

import com.google.inject.Guice;
import com.google.inject.Inject;
import com.google.inject.Singleton;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Source;
import dev.gantry.jit.HostRuntime;
import dev.gantry.jit.ModuleLoader;
import dev.gantry.jit.ModuleSpec;
import dev.gantry.jit.NativeModule;
import dev.gantry.lifetime.Lifetime;
import dev.gantry.pipeline.Pipeline;
import dev.gantry.ports.DeviceRuntime;
import dev.gantry.ports.HostLoader;
import dev.gantry.ports.Inspector;
import dev.gantry.ports.SymbolResolver;
import dev.gantry.ports.TargetCatalog;
import dev.gantry.ports.plugin.BackendModule;
import dev.gantry.profile.Profiler;
import java.util.List;
import java.util.Map;
import java.util.ServiceConfigurationError;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The entry point: finds devices, and owns everything that is made on them.
 *
 * {@snippet :
 * try (Gantry gantry = Gantry.open()) {
 *   Device device = gantry.device("cpu");
 *   Kernel saxpy = device.build(Source.of(Path.of("saxpy.cl"))).kernel("saxpy");
 *   Buffer x = device.copyOf(xs), y = device.copyOf(ys);
 *   saxpy.run(Range.of(n), 2f, x, y, n);
 *   float[] result = y.toFloatArray();
 * }
 * }
 */
@Singleton
public final class Gantry implements AutoCloseable {
  private static final Pattern DEVICE_ID = Pattern.compile("([^:]+)(?::(\\d{1,6}))?");

  private final Set<DeviceRuntime> runtimes;
  private final Pipeline pipeline;
  private final SymbolResolver symbols;
  private final Map<String, Device> opened = new ConcurrentHashMap<>();
  private final Lifetime lifetime;
  private final Compiler compiler;
  private final ModuleLoader modules;
  private final HostRuntime hostRuntime;
  private final Profiler profiler;

  @Inject
  Gantry(
      Set<DeviceRuntime> runtimes,
      Set<SymbolResolver> resolvers,
      Set<Inspector> inspectors,
      Set<TargetCatalog> catalogs,
      Set<HostLoader> loaders,
      Pipeline pipeline,
      HostRuntime runtime,
      Profiler profiler,
      ShutdownActions shutdown) {
    this.runtimes = runtimes;
    this.pipeline = pipeline;
    symbols =
        symbol ->
            resolvers.stream().flatMap(resolver -> resolver.resolve(symbol).stream()).findFirst();
    lifetime = Lifetime.root("this Gantry", shutdown::run);
    compiler = new Compiler(pipeline, inspectors, catalogs, lifetime);
    modules = new ModuleLoader(pipeline, loaders, symbols, runtime, profiler, lifetime);
    this.hostRuntime = runtime;
    this.profiler = profiler;
  }

  /**
   * Opens Gantry with every back end that {@link ServiceLoader} finds. No back end is loaded yet.
   */
  public static Gantry open() {
    return open(Thread.currentThread().getContextClassLoader());
  }

  /** Opens Gantry with every back end that a class loader can see. */
  public static Gantry open(ClassLoader loader) {
    try {
      return open(
          ServiceLoader.load(BackendModule.class, loader).stream()
              .map(ServiceLoader.Provider::get)
              .toArray(BackendModule[]::new));
    } catch (ServiceConfigurationError e) {
      throw ErrorCode.DEVICE_UNAVAILABLE.error("cannot load a back end: " + e.getMessage(), e);
    }
  }

  /** Opens Gantry with exactly these back ends. */
  public static Gantry open(BackendModule first, BackendModule... more) {
    return open(Stream.concat(Stream.of(first), Stream.of(more)).toArray(BackendModule[]::new));
  }

  private static Gantry open(BackendModule[] backends) {
    // Guice generates classes through sun.misc.Unsafe, for which the JVM prints a warning.
    System.getProperties().putIfAbsent("guice_bytecode_gen_option", "DISABLED");
    return Guice.createInjector(
            Stream.concat(Stream.of(new GantryModule()), Stream.of(backends)).toList())
        .getInstance(Gantry.class);
  }

  /** Lists the devices of every back end, and says why for those that are unavailable. */
  public List<DeviceInfo> devices() {
    return lifetime.use(
        () -> runtimes.stream().flatMap(runtime -> runtime.devices().stream()).toList());
  }

  /** Returns a device, such as {@code cpu} or {@code opencl:1}. Nothing falls back to another. */
  public Device device(String id) {
    Matcher parts = DEVICE_ID.matcher(id);
    if (!parts.matches()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "'" + id + "' is not a device id; write one such as cpu or opencl:1");
    }
    int index = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
    return lifetime.use(
        () ->
            opened.computeIfAbsent(
                parts.group(1) + ":" + index, _ -> openDevice(id, parts.group(1), index)));
  }

  /** Returns the compiler, which needs no device. */
  public Compiler compiler() {
    return compiler;
  }

  /** Builds host code, loads it into this process, and runs its constructors. */
  public NativeModule load(Source... sources) {
    return load(ModuleSpec.of(sources.length == 0 ? "libraries" : sources[0].name(), sources));
  }

  public NativeModule load(ModuleSpec module) {
    return loadAll(module).values().iterator().next();
  }

  /** Loads modules that name each other as dependencies, all or none, and returns them by name. */
  public Map<String, NativeModule> loadAll(ModuleSpec... specs) {
    return modules.loadAll(List.of(specs));
  }

  /** Returns the settings of the runtime that host modules share. */
  public HostRuntime hostRuntime() {
    return hostRuntime;
  }

  public Profiler profiler() {
    return profiler;
  }

  /** Waits for the work under way, and then frees every module, program, buffer and device. */
  @Override
  public void close() {
    lifetime.close();
  }

  private Device openDevice(String id, String family, int index) {
    DeviceRuntime runtime =
        runtimes.stream()
            .filter(candidate -> candidate.id().equals(family))
            .findFirst()
            .orElseThrow(
                () ->
                    unavailable(
                        id,
                        "no installed back end offers it; "
                            + (runtimes.isEmpty()
                                ? "add one, such as gantry-adapters-llvm for the CPU"
                                : "those installed are "
                                    + runtimes.stream()
                                        .map(DeviceRuntime::id)
                                        .collect(joining(", ")))));
    List<DeviceInfo> devices = runtime.devices();
    if (index >= devices.size()) {
      throw unavailable(
          id,
          "the devices of that kind are "
              + devices.stream().map(DeviceInfo::id).collect(joining(", ")));
    }
    DeviceInfo info = devices.get(index);
    if (info.reason() != null) {
      throw unavailable(id, info.reason());
    }
    return new Device(info, runtime.open(index), pipeline, symbols, profiler, lifetime);
  }

  private static GantryException unavailable(String id, String reason) {
    return ErrorCode.DEVICE_UNAVAILABLE.error("device '" + id + "' is not available: " + reason);
  }
}

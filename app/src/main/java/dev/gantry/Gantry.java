package dev.gantry;

import com.google.inject.CreationException;
import com.google.inject.Inject;
import com.google.inject.ProvisionException;
import com.google.inject.Singleton;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.DeviceInfo;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Source;
import dev.gantry.jit.HostRuntime;
import dev.gantry.jit.ModuleLoader;
import dev.gantry.jit.ModuleSpec;
import dev.gantry.jit.NativeModule;
import dev.gantry.lifetime.Lifetime;
import dev.gantry.pipeline.Pipeline;
import dev.gantry.plugin.Discovery;
import dev.gantry.plugin.Faults;
import dev.gantry.plugin.FileTypes;
import dev.gantry.plugin.PluginLibraries;
import dev.gantry.plugin.Plugins;
import dev.gantry.plugin.Runtimes;
import dev.gantry.plugin.Wiring;
import dev.gantry.ports.HostLoader;
import dev.gantry.ports.Inspector;
import dev.gantry.ports.SymbolResolver;
import dev.gantry.ports.TargetCatalog;
import dev.gantry.ports.plugin.BackendModule;
import dev.gantry.profile.Profiler;
import dev.gantry.tuning.Tunings;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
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

  private final Runtimes runtimes;
  private final FileTypes fileTypes;
  private final Pipeline pipeline;
  private final SymbolResolver symbols;
  private final Map<String, Device> opened = new ConcurrentHashMap<>();
  private final Lifetime lifetime;
  private final Compiler compiler;
  private final ModuleLoader modules;
  private final HostRuntime hostRuntime;
  private final Profiler profiler;
  private final Tunings tunings;

  @Inject
  Gantry(
      Runtimes runtimes,
      FileTypes fileTypes,
      Plugins plugins,
      PluginLibraries libraries,
      Set<SymbolResolver> resolvers,
      Set<Inspector> inspectors,
      Set<TargetCatalog> catalogs,
      Set<HostLoader> loaders,
      Pipeline pipeline,
      HostRuntime runtime,
      Profiler profiler,
      Tunings tunings,
      ShutdownActions shutdown) {
    this.tunings = tunings;
    this.runtimes = runtimes;
    this.fileTypes = fileTypes;
    this.pipeline = pipeline;
    SymbolResolver resolved =
        symbol ->
            resolvers.stream().flatMap(resolver -> resolver.resolve(symbol).stream()).findFirst();
    symbols = symbol -> resolved.resolve(symbol).or(() -> libraries.resolve(symbol));
    lifetime =
        Lifetime.root(
            "this Gantry",
            () -> {
              try {
                shutdown.run();
              } finally {
                plugins.close();
              }
            });
    compiler = new Compiler(pipeline, inspectors, catalogs, lifetime);
    modules = new ModuleLoader(pipeline, loaders, resolved, libraries, runtime, profiler, lifetime);
    this.hostRuntime = runtime;
    this.profiler = profiler;
  }

  /**
   * Opens Gantry with every back end that {@link ServiceLoader} finds, and the plugins in the
   * folder that {@code GANTRY_PLUGINS_DIR} names. No driver is loaded yet. A back end that is
   * broken is left out, with a logged warning and an entry in {@link #devices}.
   */
  public static Gantry open() {
    return openWith(List.of());
  }

  /** Does the same with the back ends that another class loader can see. */
  public static Gantry open(ClassLoader loader) {
    return open(Discovery.of(loader, List.of()));
  }

  /** Opens Gantry with exactly these back ends, and fails if one of them is broken. */
  public static Gantry open(BackendModule first, BackendModule... more) {
    try {
      return wire(Stream.concat(Stream.of(first), Stream.of(more)).toList(), new Plugins());
    } catch (CreationException | ProvisionException e) {
      throw ErrorCode.DEVICE_UNAVAILABLE.error("cannot load a back end: " + Faults.describe(e), e);
    }
  }

  /**
   * Does what {@link #open()} does, with further plugins. Each is a JAR or a folder of JARs, and
   * gets a class loader of its own.
   */
  public static Gantry openWith(List<Path> plugins) {
    return open(Discovery.of(Thread.currentThread().getContextClassLoader(), plugins));
  }

  private static Gantry open(Discovery backends) {
    return backends.start(Gantry::wire, Gantry::close);
  }

  private static Gantry wire(List<BackendModule> backends, Plugins plugins) {
    return Wiring.injector(new GantryModule(), backends, plugins).getInstance(Gantry.class);
  }

  /**
   * Lists the CPU and then the other devices by id, and says why for those that are unavailable. A
   * back end that could not be loaded is listed as an unavailable device, under its name.
   */
  public List<DeviceInfo> devices() {
    return lifetime.use(runtimes::devices);
  }

  /** Reads a file as {@link Source#of(Path)} does, and knows the back ends' extensions too. */
  public Source read(Path file) {
    return fileTypes.read(file);
  }

  /** Returns the kind of output that an extension stands for, be it Gantry's or a back end's. */
  public Optional<ImageKind> emittedAs(String extension) {
    return fileTypes.emittedAs(extension);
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

  /** Returns a tuner for a kernel of some sources, as a device builds them with some options. */
  public Tuner tuner(Device device, BuildOptions options, Source... sources) {
    return new Tuner(new Builds(device, options, List.of(sources)), this::cpuIfAvailable);
  }

  /** Returns the stored tunings, to list or remove them. */
  public Tunings tunings() {
    return tunings;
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
    Runtimes.Opened device = runtimes.open(id, family, index);
    return new Device(
        device.info(), device.session(), pipeline, symbols, profiler, tunings, lifetime);
  }

  private Optional<Device> cpuIfAvailable() {
    try {
      return Optional.of(device("cpu"));
    } catch (GantryException e) {
      if (e.code() != ErrorCode.DEVICE_UNAVAILABLE) {
        throw e;
      }
      return Optional.empty();
    }
  }
}

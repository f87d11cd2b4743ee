package dev.gantry.jit;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.ModuleGraph;
import dev.gantry.domain.Source;
import dev.gantry.lifetime.Lifetime;
import dev.gantry.pipeline.KeyedLock;
import dev.gantry.pipeline.Pipeline;
import dev.gantry.plugin.PluginLibraries;
import dev.gantry.ports.Header;
import dev.gantry.ports.HostLoader;
import dev.gantry.ports.SymbolResolver;
import dev.gantry.profile.Profiler;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Builds and loads modules for one {@code Gantry}. It is reached through that. */
public final class ModuleLoader {
  private static final String HELPERS = "helpers.c";

  private final Pipeline pipeline;
  private final Set<HostLoader> loaders;
  private final SymbolResolver plugins;
  private final PluginLibraries libraries;
  private final HostRuntime runtime;
  private final Profiler profiler;
  private final Lifetime lifetime;

  /** Gantry's own modules: the helpers, and a trampoline for each type. */
  private final Map<Object, NativeModule> internal = new ConcurrentHashMap<>();

  private final KeyedLock<Object> loading = new KeyedLock<>();

  public ModuleLoader(
      Pipeline pipeline,
      Set<HostLoader> loaders,
      SymbolResolver plugins,
      PluginLibraries libraries,
      HostRuntime runtime,
      Profiler profiler,
      Lifetime lifetime) {
    this.pipeline = pipeline;
    this.loaders = loaders;
    this.plugins = plugins;
    this.libraries = libraries;
    this.runtime = runtime;
    this.profiler = profiler;
    this.lifetime = lifetime;
  }

  /** Returns the header that declares the runtime. */
  public static Header runtimeHeader() {
    return new Header("gantry_runtime.h", resource("gantry_runtime.h"));
  }

  /** Loads all of some modules, in the order of their dependencies, or else none. */
  public Map<String, NativeModule> loadAll(List<ModuleSpec> specs) {
    Map<String, ModuleSpec> byName = new LinkedHashMap<>();
    Map<String, List<String>> graph = new LinkedHashMap<>();
    for (ModuleSpec spec : specs) {
      if (byName.put(spec.name, spec) != null) {
        throw ErrorCode.INVALID_ARGUMENT.error("two modules are named '" + spec.name + "'");
      }
      graph.put(spec.name, spec.dependencyNames);
    }
    SequencedMap<String, NativeModule> loaded = new LinkedHashMap<>();
    try {
      for (String name : ModuleGraph.loadOrder(graph)) {
        ModuleSpec spec = requireNonNull(byName.get(name));
        loaded.put(
            name,
            load(
                spec,
                Stream.concat(
                        spec.dependencies.stream(),
                        spec.dependencyNames.stream()
                            .map(other -> requireNonNull(loaded.get(other))))
                    .toList()));
      }
      return Collections.unmodifiableMap(loaded);
    } catch (RuntimeException e) {
      loaded.reversed().values().forEach(NativeModule::close);
      throw e;
    }
  }

  Profiler profiler() {
    return profiler;
  }

  HostRuntime runtime() {
    return runtime;
  }

  PluginLibraries libraries() {
    return libraries;
  }

  SymbolResolver plugins() {
    return plugins;
  }

  /**
   * Returns the module of the compiler's helpers if it defines a symbol. The caller must release
   * it.
   */
  Optional<LinkedModule> helpersIfTheyHave(String symbol) {
    if (!symbol.matches("__\\w*([ht]f|ti|powi|dso_handle)\\w*")) {
      return Optional.empty();
    }
    NativeModule helpers = internal(HELPERS, () -> Source.of(HELPERS, resource(HELPERS)));
    return helpers.lookup(symbol).map(_ -> helpers.retainFor(this));
  }

  MemorySegment trampolineFor(Trampolines.Signature signature) {
    return internal(signature, () -> Trampolines.sourceFor(signature))
        .lookup(Trampolines.NAME)
        .orElseThrow();
  }

  private NativeModule internal(Object key, Supplier<Source> source) {
    NativeModule known = internal.get(key);
    return known != null
        ? known
        : loading.with(
            key,
            () -> {
              NativeModule module = internal.get(key);
              if (module == null) {
                module = load(ModuleSpec.of("gantry", source.get()), List.of());
                internal.put(key, module);
              }
              return module;
            });
  }

  private NativeModule load(ModuleSpec spec, List<NativeModule> dependencies) {
    HostLoader loader =
        loaders.stream()
            .findFirst()
            .orElseThrow(
                () ->
                    ErrorCode.UNSUPPORTED.error(
                        "no installed back end loads host code; add gantry-adapters-llvm"));
    return lifetime.use(
        () -> {
          var build = new HostBuild(pipeline, loader, spec.sources, spec.options);
          List<LinkedModule> retained = new ArrayList<>();
          var linked = new LinkedModule(spec, retained, this);
          try {
            dependencies.forEach(dependency -> retained.add(dependency.retainFor(this)));
            if (!spec.sources.isEmpty()) {
              linked.load(build.toLoadable(), loader);
            }
          } catch (RuntimeException | Error e) {
            linked.release();
            throw e;
          }
          return new NativeModule(linked, this, build, lifetime);
        });
  }

  private static Bytes resource(String name) {
    return Bytes.resource(ModuleLoader.class, name).orElseThrow();
  }
}

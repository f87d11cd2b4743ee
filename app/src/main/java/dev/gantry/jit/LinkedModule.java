package dev.gantry.jit;

import static java.util.Objects.requireNonNull;

import dev.gantry.domain.Export;
import dev.gantry.domain.Image;
import dev.gantry.domain.invoke.NativeCalls;
import dev.gantry.ports.HostLoader;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A module's code, which lives until the module is closed and no other that depends on it is left.
 */
final class LinkedModule {
  /** An export, and where it is. */
  record Found(Export export, MemorySegment address) {}

  private final String name;
  private final List<LinkedModule> dependencies;
  private final Map<String, Found> exports = new LinkedHashMap<>();
  private final SymbolChain chain;
  private final AtomicInteger users = new AtomicInteger(1);
  private HostLoader.@Nullable LoadedCode code;

  /** Takes over one use of each dependency. */
  LinkedModule(ModuleSpec spec, List<LinkedModule> dependencies, ModuleLoader loader) {
    name = spec.name;
    this.dependencies = dependencies;
    chain =
        new SymbolChain(spec, symbol -> findIn(dependencies, symbol).map(Found::address), loader);
  }

  /** Resolves the imports, loads the code, and runs its constructors. */
  void load(Image image, HostLoader loader) {
    image.imports().forEach(chain::checkJavaFunction);
    Map<String, MemorySegment> imports = new HashMap<>();
    List<Image.Import> undefined = new ArrayList<>();
    image
        .imports()
        .forEach(
            needed ->
                resolve(needed.symbol())
                    .ifPresentOrElse(
                        address -> imports.put(needed.symbol(), address),
                        () -> undefined.add(needed)));
    if (!undefined.isEmpty()) {
      throw Image.Import.undefined(undefined);
    }
    HostLoader.LoadedCode loaded = loader.load(image, imports);
    code = loaded;
    image
        .exports()
        .forEach(
            export ->
                exports.put(
                    export.name(),
                    new Found(export, requireNonNull(loaded.symbols().get(export.name())))));

    runAll(
        "a constructor of module " + name, () -> loaded.constructors().forEach(NativeCalls::call));
  }

  String name() {
    return name;
  }

  List<Export> exports() {
    return exports.values().stream().map(Found::export).toList();
  }

  Optional<Found> find(String symbol) {
    return findIn(List.of(this), symbol);
  }

  Optional<MemorySegment> resolve(String symbol) {
    return chain.resolve(symbol);
  }

  /** Whether its code, or that of a dependency, can call Java. */
  boolean callsJava() {
    return reachableFrom(List.of(this)).anyMatch(module -> module.chain.callsJava());
  }

  Call strays() {
    return chain.strays();
  }

  LinkedModule retain() {
    users.incrementAndGet();
    return this;
  }

  /** Frees this module with its last user, and in turn the dependencies that only it used. */
  void release() {
    Deque<LinkedModule> pending = new ArrayDeque<>(List.of(this));
    RuntimeException failure = null;
    while (!pending.isEmpty()) {
      LinkedModule module = pending.pop();
      if (module.users.decrementAndGet() == 0) {
        try {
          module.free();
        } catch (RuntimeException e) {
          failure = failure == null ? e : failure;
        }
        module.dependencies.forEach(pending::push);
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void free() {
    HostLoader.LoadedCode loaded = code;
    try (chain;
        loaded) {
      if (loaded != null) {
        runAll(
            "a destructor of module " + name,
            () -> {
              chain.runExitFunctions();
              loaded.destructors().forEach(NativeCalls::call);
            });
      }
    }
  }

  private void runAll(String what, Runnable functions) {
    Call call = Call.enter(what);
    try {
      functions.run();
    } finally {
      call.leave(strays());
    }
  }

  private static Optional<Found> findIn(List<LinkedModule> modules, String symbol) {
    return reachableFrom(modules)
        .map(module -> module.exports.get(symbol))
        .filter(Objects::nonNull)
        .findFirst();
  }

  /** Lists modules and their dependencies, nearest first, only as far as they are asked for. */
  private static Stream<LinkedModule> reachableFrom(List<LinkedModule> modules) {
    Set<LinkedModule> seen = new HashSet<>(modules);
    return Stream.iterate(
            modules,
            level -> !level.isEmpty(),
            level ->
                level.stream()
                    .flatMap(module -> module.dependencies.stream())
                    .filter(seen::add)
                    .toList())
        .flatMap(List::stream);
  }
}

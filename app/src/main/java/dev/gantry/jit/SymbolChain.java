package dev.gantry.jit;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.FunctionType;
import dev.gantry.domain.Image;
import dev.gantry.domain.binary.NativeLibraries;
import dev.gantry.ports.SymbolResolver;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jspecify.annotations.Nullable;

/**
 * Resolves one module's imports, in the order that {@link ModuleSpec} documents, and owns what that
 * takes.
 */
final class SymbolChain implements SymbolResolver, AutoCloseable {
  private final List<SymbolResolver> resolvers;
  private final Map<String, MethodHandle> javaFunctions;
  private final BuildOptions options;
  private final Call strays;
  private final RuntimeFunctions runtime;
  private final Map<String, MemorySegment> stubs = new ConcurrentHashMap<>();
  private final Map<String, SymbolLookup> libraries = new ConcurrentHashMap<>();
  private final List<LinkedModule> helpers = new CopyOnWriteArrayList<>();
  private @Nullable Arena arena;

  SymbolChain(ModuleSpec spec, SymbolResolver dependencies, ModuleLoader loader) {
    Map<String, MemorySegment> explicit = Map.copyOf(spec.symbols);
    javaFunctions = Map.copyOf(spec.javaFunctions);
    options = loader.libraries().withDirectories(spec.options);
    strays = new Call(spec.name);
    runtime = new RuntimeFunctions(spec.handlers, loader.runtime(), this);
    resolvers =
        List.of(
            symbol -> Optional.ofNullable(explicit.get(symbol)),
            symbol ->
                Optional.ofNullable(javaFunctions.get(symbol))
                    .map(function -> stub(symbol, function)),
            dependencies,
            symbol -> runtime.find(symbol).map(function -> stub(symbol, function)),
            loader.plugins(),
            symbol ->
                options.libraries().stream()
                    .flatMap(library -> open(library).find(symbol).stream())
                    .findFirst(),
            java.lang.foreign.Linker.nativeLinker().defaultLookup()::find,
            symbol ->
                loader
                    .helpersIfTheyHave(symbol)
                    .flatMap(
                        module -> {
                          helpers.add(module);
                          return module.find(symbol);
                        })
                    .map(LinkedModule.Found::address),
            loader.libraries());
  }

  @Override
  public Optional<MemorySegment> resolve(String symbol) {
    return resolvers.stream().flatMap(resolver -> resolver.resolve(symbol).stream()).findFirst();
  }

  /** Refuses a Java function whose type is not the one that the module declares for it. */
  void checkJavaFunction(Image.Import needed) {
    MethodHandle function = javaFunctions.get(needed.symbol());
    if (function != null
        && needed.type() instanceof FunctionType declared
        && (declared.variadic()
            || !declared.isPlain()
            || !NativeTypes.toJava(declared).equals(function.type()))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          needed.file()
              + " declares "
              + declared.declare(needed.symbol())
              + ", and the Java function has the type "
              + function.type());
    }
  }

  /** Opens a library for as long as the module lives. */
  SymbolLookup open(String library) {
    return libraries.computeIfAbsent(
        library,
        _ ->
            NativeLibraries.open(
                NativeLibraries.find(library, options.libraryDirectories(), _ -> {}), arena()));
  }

  boolean callsJava() {
    return !stubs.isEmpty() || !javaFunctions.isEmpty();
  }

  Call strays() {
    return strays;
  }

  void runExitFunctions() {
    runtime.runExitFunctions();
  }

  @Override
  public synchronized void close() {
    runtime.close();
    helpers.forEach(LinkedModule::release);
    if (arena != null) {
      arena.close();
    }
  }

  private MemorySegment stub(String symbol, MethodHandle function) {
    return stubs.computeIfAbsent(
        symbol, _ -> new Upcalls(arena(), strays).stubFor(symbol, function));
  }

  /**
   * Closing a shared arena stops every thread for a moment, so a module has one only if it must.
   */
  @SuppressWarnings("MustBeClosedChecker") // It closes with this chain.
  private synchronized Arena arena() {
    if (arena == null) {
      arena = Arena.ofShared();
    }
    return arena;
  }
}

package dev.gantry.jit;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Source;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Describes a module to load. Each {@code with} method changes this object and returns it.
 *
 * <p>A symbol that the module does not define is looked for in this order: its explicit symbols,
 * its Java functions, its dependencies, Gantry's runtime, the back ends' resolvers, the libraries
 * that its options name, the C library of the process, the compiler's helpers, and the back ends'
 * libraries.
 */
public final class ModuleSpec {
  final String name;
  final List<Source> sources;
  final Map<String, MemorySegment> symbols = new HashMap<>();
  final Map<String, MethodHandle> javaFunctions = new HashMap<>();
  final List<NativeModule> dependencies = new ArrayList<>();
  final List<String> dependencyNames = new ArrayList<>();
  BuildOptions options = BuildOptions.defaults();
  Handlers handlers = Handlers.none();

  private ModuleSpec(String name, List<Source> sources) {
    this.name = name;
    this.sources = sources;
  }

  /** With no sources, the module only gives access to external functions. */
  public static ModuleSpec of(String name, Source... sources) {
    return new ModuleSpec(name, List.of(sources));
  }

  public ModuleSpec withOptions(BuildOptions options) {
    this.options = options;
    return this;
  }

  /**
   * Binds a name to native memory or code, which the caller must keep alive as long as the module.
   */
  public ModuleSpec withSymbol(String symbol, MemorySegment address) {
    if (!address.isNative()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "symbol '"
              + symbol
              + "' needs the address of native memory, and this is on the Java heap");
    }
    symbols.put(symbol, address);
    return this;
  }

  /**
   * Lets the module call Java, with primitives and {@link MemorySegment}s. If the function throws,
   * the native code gets zero, and the Java call that ran it throws that exception when it returns.
   */
  public ModuleSpec withFunction(String symbol, MethodHandle function) {
    javaFunctions.put(symbol, function);
    return this;
  }

  /**
   * Does the same for a lambda, as in {@code withFunction("f", IntUnaryOperator.class, x -> x +
   * 1)}.
   */
  public <T> ModuleSpec withFunction(String symbol, Class<T> functionalInterface, T function) {
    return withFunction(symbol, Interfaces.handleOf(functionalInterface, function));
  }

  /** Lets the module use the exports of another, and of that one's dependencies. */
  public ModuleSpec withDependency(NativeModule module) {
    dependencies.add(module);
    return this;
  }

  /** Does the same for a module that is loaded in the same {@code loadAll}. */
  public ModuleSpec withDependency(String moduleName) {
    dependencyNames.add(moduleName);
    return this;
  }

  public ModuleSpec withHandlers(Handlers handlers) {
    this.handlers = handlers;
    return this;
  }
}

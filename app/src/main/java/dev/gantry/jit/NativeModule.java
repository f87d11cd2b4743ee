package dev.gantry.jit;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.BuildReport;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Export;
import dev.gantry.domain.FunctionType;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.SymbolType;
import dev.gantry.lifetime.Lifetime;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.Optional;

/**
 * Loaded host code. Look-up finds its own exports, and then those of its dependencies, nearest
 * first. It closes with its {@code Gantry} at the latest.
 */
public final class NativeModule implements AutoCloseable {
  private final LinkedModule linked;
  private final ModuleLoader loader;
  private final HostBuild build;
  private final CallGate gate;
  private final Lifetime lifetime;

  NativeModule(LinkedModule linked, ModuleLoader loader, HostBuild build, Lifetime owner) {
    this.linked = linked;
    this.loader = loader;
    this.build = build;
    gate = new CallGate(linked, loader.profiler());
    lifetime =
        owner.child(
            "module '" + linked.name() + "'",
            () -> {
              gate.close();
              linked.release();
            });
  }

  public String name() {
    return linked.name();
  }

  /** Lists the functions and variables that this module itself defines. */
  public List<Export> exports() {
    return linked.exports();
  }

  /**
   * Returns the address of a function, or the memory of a variable. Closing the module invalidates
   * it.
   */
  public Optional<MemorySegment> lookup(String name) {
    return lifetime.use(
        () ->
            linked
                .find(name)
                .map(
                    found -> {
                      MemorySegment address = gate.scoped(found.address());
                      return found.export().type() instanceof SymbolType.Variable variable
                          ? variable.constant()
                              ? address.reinterpret(variable.byteSize()).asReadOnly()
                              : address.reinterpret(variable.byteSize())
                          : address;
                    }));
  }

  /** Returns a function whose type the module states, as one from source or IR does. */
  public NativeFunction function(String name) {
    return lifetime.use(
        () -> {
          LinkedModule.Found found = findFunction(name);
          if (!(found.export().type() instanceof FunctionType type)) {
            throw ErrorCode.INVALID_ARGUMENT.error(
                "the type of function '"
                    + name
                    + "' is not known, since an object file does not state it; give the type, or on the command line --returns");
          }
          return new NativeFunction(name, type, found.address(), gate, loader);
        });
  }

  /**
   * Returns a function of a stated type, which is checked if the module knows it. The function may
   * also be an external one, such as of the C library, found as the module's own imports are.
   */
  public NativeFunction function(String name, FunctionType type) {
    return lifetime.use(
        () -> {
          Optional<LinkedModule.Found> own = linked.find(name).map(_ -> findFunction(name));
          if (own.isPresent() && own.get().export().type() instanceof FunctionType known) {
            var function = new NativeFunction(name, known, own.get().address(), gate, loader);
            function.requireType(NativeTypes.toJava(type));
            return function;
          }
          return new NativeFunction(
              name,
              type,
              own.map(LinkedModule.Found::address)
                  .or(() -> linked.resolve(name))
                  .orElseThrow(() -> noSuchFunction(name)),
              gate,
              loader);
        });
  }

  /** Returns a handle of a type, which is checked once, now. */
  public MethodHandle handle(String name, MethodType type) {
    return function(name, NativeTypes.fromJava(name, type)).handle();
  }

  /**
   * Implements each abstract method of an interface by the function of its name. The types are
   * checked now.
   */
  public <T> T bind(Class<T> type) {
    return Interfaces.implement(type, this::handle);
  }

  /** Returns the compiler's warnings and timings. */
  public BuildReport report() {
    return build.report();
  }

  /** Returns the optimised IR of a module that was built from source or IR. */
  public String ir() {
    return lifetime.use(() -> build.toText(ImageKind.TARGET_IR));
  }

  public String assembly() {
    return lifetime.use(() -> build.toText(ImageKind.ASSEMBLY));
  }

  /**
   * Refuses new calls and waits for those under way. Once no open module depends on this one, its
   * destructors run and its code is freed.
   */
  @Override
  public void close() {
    if (Call.current().isPresent()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "module '"
              + name()
              + "' cannot be closed from inside a native call, which it might wait for");
    }
    lifetime.close();
  }

  /** Returns the code, which the caller must release. */
  LinkedModule retainFor(ModuleLoader user) {
    if (!user.equals(loader)) {
      throw ErrorCode.INVALID_ARGUMENT.error("module '" + name() + "' belongs to another Gantry");
    }
    return lifetime.use(linked::retain);
  }

  private LinkedModule.Found findFunction(String name) {
    return linked
        .find(name)
        .filter(found -> found.export().isFunction())
        .orElseThrow(() -> noSuchFunction(name));
  }

  private GantryException noSuchFunction(String name) {
    return ErrorCode.INVALID_ARGUMENT.error(
        "module '"
            + name()
            + "' has no function '"
            + name
            + "'; it has "
            + exports().stream()
                .filter(Export::isFunction)
                .map(Export::name)
                .limit(50)
                .collect(joining(", ", "[", "]")));
  }
}

package dev.gantry.llvm.jit;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import com.google.inject.Inject;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Fit;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.llvm.lld.ObjectMerger;
import dev.gantry.llvm.targets.LlvmTargets;
import dev.gantry.llvm.toolchain.Platform;
import dev.gantry.ports.HostLoader;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * Gives each module a JIT of its own, so that two may define one name, and closing one frees all of
 * it.
 */
public final class OrcLoader implements HostLoader {
  /** LLVM needs more stack than a caller's thread may have. */
  private static final ExecutorService LINKING =
      Executors.newCachedThreadPool(
          Thread.ofPlatform().name("gantry-orc-", 0).daemon().stackSize(16 << 20).factory());

  private record Loaded(
      Orc jit,
      Map<String, MemorySegment> symbols,
      List<MemorySegment> constructors,
      List<MemorySegment> destructors)
      implements LoadedCode {
    @Override
    public void close() {
      jit.close();
    }
  }

  private final LlvmTargets targets;

  @Inject
  OrcLoader(LlvmTargets targets) {
    this.targets = targets;
  }

  @Override
  public ImageKind loads() {
    return ObjectMerger.LOADABLE;
  }

  @Override
  public Fit fit(Target built) {
    return built.family() == Target.Family.CPU ? targets.fit(built, Target.HOST) : Fit.NONE;
  }

  @Override
  public LoadedCode load(Image image, Map<String, MemorySegment> imports) {
    if (Platform.current() == Platform.WINDOWS) {
      throw ErrorCode.UNSUPPORTED.error(
          "host modules need LLVM's C library, which bytedeco's jar does not have for Windows");
    }
    try {
      return CompletableFuture.supplyAsync(() -> link(image, imports), LINKING).join();
    } catch (CompletionException e) {
      if (e.getCause() instanceof GantryException failure) {
        throw failure.code().error(failure.getMessage(), failure);
      }
      throw e;
    }
  }

  private static LoadedCode link(Image image, Map<String, MemorySegment> imports) {
    var jit = new Orc(image.name());
    try {
      if (!imports.isEmpty()) {
        jit.define(imports);
      }
      jit.add(image.content());
      Map<String, MemorySegment> symbols = new LinkedHashMap<>();
      image.exports().forEach(export -> symbols.put(export.name(), jit.find(export.name())));
      boolean hasTables = ObjectMerger.hasTables(image);
      return new Loaded(
          jit,
          symbols,
          hasTables ? table(jit, "init") : List.of(),
          hasTables ? table(jit, "fini").reversed() : List.of());
    } catch (RuntimeException e) {
      jit.close();
      throw e;
    }
  }

  private static List<MemorySegment> table(Orc jit, String name) {
    MemorySegment start = jit.find(ObjectMerger.marker(name, "start"));
    long size = jit.find(ObjectMerger.marker(name, "end")).address() - start.address();
    return Arrays.stream(start.reinterpret(size).toArray(JAVA_LONG))
        .filter(address -> address != 0)
        .mapToObj(MemorySegment::ofAddress)
        .toList();
  }
}

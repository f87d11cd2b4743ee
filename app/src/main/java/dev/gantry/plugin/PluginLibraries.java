package dev.gantry.plugin;

import com.google.inject.Inject;
import com.google.inject.Singleton;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.binary.NativeLibraries;
import dev.gantry.ports.NativeLibrary;
import dev.gantry.ports.SymbolResolver;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The native libraries of back ends. Each is found at once, and opened when a symbol is missing.
 */
@Singleton
public final class PluginLibraries implements SymbolResolver {
  private final List<Path> files = new ArrayList<>();
  private final List<Path> directories = new ArrayList<>();
  private final Map<Path, SymbolLookup> opened = new ConcurrentHashMap<>();

  @Inject
  PluginLibraries(Set<NativeLibrary> libraries) {
    for (NativeLibrary library : libraries) {
      files.add(NativeLibraries.find(library.name(), library.directories(), _ -> {}));
      directories.addAll(library.directories());
    }
  }

  /** Lets the libraries that some options name be found in the back ends' folders too. */
  public BuildOptions withDirectories(BuildOptions options) {
    return options.libraries().isEmpty()
        ? options
        : options.withEach(directories, BuildOptions::withLibraryDirectory);
  }

  @Override
  public Optional<MemorySegment> resolve(String symbol) {
    // Code that uses a library holds only addresses in it, so it stays for as long as the process.
    return files.stream()
        .map(file -> opened.computeIfAbsent(file, _ -> NativeLibraries.open(file, Arena.global())))
        .flatMap(library -> library.find(symbol).stream())
        .findFirst();
  }
}

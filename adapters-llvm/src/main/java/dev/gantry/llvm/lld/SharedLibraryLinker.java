package dev.gantry.llvm.lld;

import com.google.inject.Inject;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.ElfFile;
import dev.gantry.domain.binary.NativeLibraries;
import dev.gantry.llvm.toolchain.LlvmStep;
import dev.gantry.llvm.toolchain.Platform;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.PostProcessor;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Links CPU objects into a shared library. The CPU device runs kernels from one, and so needs no
 * LLVM.
 */
public final class SharedLibraryLinker extends LlvmStep implements PostProcessor {
  private final Lld lld;

  @Inject
  SharedLibraryLinker(Lld lld) {
    super("lld", Set.of(ImageKind.OBJECT), ImageKind.SHARED_LIBRARY);
    this.lld = lld;
  }

  @Override
  public boolean supports(Target target) {
    return target.family() == Target.Family.CPU && target.loadableKind().equals(produces());
  }

  @Override
  public Image process(List<Image> binaries, BuildContext context) {
    BuildRequest request = context.request();
    boolean oneKernel =
        request.variant() != null
            && binaries.size() == 1
            && request.options().libraries().isEmpty()
            && Platform.current() == Platform.LINUX;
    return (oneKernel ? KernelLinker.link(binaries.getFirst()) : Optional.<Bytes>empty())
        .map(library -> Image.linking(binaries, produces(), library))
        .orElseGet(() -> withLld(binaries, context));
  }

  private Image withLld(List<Image> binaries, BuildContext context) {
    BuildOptions options = context.request().options();
    Target target = context.request().target();
    List<String> libraries = new ArrayList<>();
    for (String name : options.libraries()) {
      Path library = NativeLibraries.find(name, options.libraryDirectories(), context::dependsOn);
      libraries.add(library.toString());
    }
    Platform platform = target.isHost() ? Platform.current() : Platform.LINUX;
    if (platform == Platform.LINUX && target.isHost() && needsSymbols(binaries)) {
      libraries.addAll(forThisLinux(options));
    }
    return lld.link(
        binaries,
        switch (platform) {
          case LINUX ->
              List.of(
                  "-flavor",
                  "gnu",
                  "-shared",
                  "-Bsymbolic",
                  "-z",
                  "now",
                  "--eh-frame-hdr",
                  "--threads=1",
                  "-o",
                  Lld.OUTPUT);
          case MACOS ->
              List.of(
                  "-flavor",
                  "darwin",
                  "-dylib",
                  "-arch",
                  Platform.architecture(),
                  "-platform_version",
                  "macos",
                  "11.0",
                  "11.0",
                  "-undefined",
                  "dynamic_lookup",
                  "-o",
                  Lld.OUTPUT);
          case WINDOWS ->
              List.of(
                  "-flavor",
                  "link",
                  "/dll",
                  "/noentry",
                  "/nodefaultlib",
                  "/noimplib",
                  "/out:" + Lld.OUTPUT);
        },
        libraries,
        Map.of(),
        produces(),
        context);
  }

  /** Linking with the C library gives its symbols their versions, and shows which are undefined. */
  private static List<String> forThisLinux(BuildOptions options) {
    List<Path> system = NativeLibraries.ofTheSystem();
    List<String> arguments = new ArrayList<>(List.of("--as-needed", "--allow-shlib-undefined"));
    system.forEach(library -> arguments.add(library.toString()));
    options
        .libraryDirectories()
        .forEach(folder -> arguments.addAll(List.of("-rpath", folder.toString())));
    return system.isEmpty()
        ? arguments
        : Stream.concat(arguments.stream(), Stream.of("--no-undefined")).toList();
  }

  private static boolean needsSymbols(List<Image> objects) {
    return objects.stream()
        .flatMap(object -> ElfFile.read(object.name(), object.content()).stream())
        .flatMap(elf -> elf.symbols().stream())
        .anyMatch(symbol -> symbol.global() && !symbol.defined());
  }
}

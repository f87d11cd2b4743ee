package dev.gantry.llvm.frontend;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.google.inject.Inject;
import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.BuildRequest;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.GantryException;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.llvm.cuda.CudaTask;
import dev.gantry.llvm.toolchain.LlvmStep;
import dev.gantry.llvm.toolchain.Toolchain;
import dev.gantry.llvm.worker.CompileWorkers;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.FrontEnd;
import dev.gantry.ports.Header;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Compiles the device code of CUDA C and HIP to portable IR. */
public final class CudaFrontEnd extends LlvmStep implements FrontEnd {
  private static final String PRELUDE = "prelude.h";
  private static final List<String> FIXED_ARGUMENTS =
      List.of(
          "-fcuda-is-device",
          "-std=c++20",
          "-ffreestanding",
          "-fcxx-exceptions",
          "-fgnuc-version=4.2.1",
          "-fno-threadsafe-statics",
          // The debug information has the kernels' names and their parameters' types.
          "-debug-info-kind=standalone",
          "-ferror-limit",
          "0",
          "-internal-isystem",
          ".",
          // nvcc takes these.
          "-Wno-c++11-narrowing",
          "-Wno-register",
          "-Wno-deprecated",
          "-Wno-unknown-attributes",
          "-Wno-cuda-compat");

  private final Clang clang;
  private final CompileWorkers workers;

  /** The prelude, precompiled for each list of options. Parsing it would double a build's time. */
  private final Map<List<String>, Header> preludes = new ConcurrentHashMap<>();

  @Inject
  CudaFrontEnd(Clang clang, CompileWorkers workers) {
    super("clang-cuda", Set.of(ImageKind.CUDA_C), ImageKind.BITCODE);
    this.clang = clang;
    this.workers = workers;
  }

  @Override
  public Image compile(Image source, BuildContext context) {
    var instances = new Instances(context.request().options().instances());
    while (true) {
      try {
        Image bitcode = compileDeviceCode(instances.appendedTo(source), context);
        return workers.run(CudaTask.class, List.of(bitcode), produces(), context);
      } catch (GantryException e) {
        if (e.code() != ErrorCode.COMPILE_FAILED || !instances.dropUnknown(Diagnostics.of(e))) {
          throw e;
        }
      }
    }
  }

  /** Host code may need libraries that are not here. What does not compile of it is left out. */
  private Image compileDeviceCode(Image source, BuildContext context) {
    try {
      return withPrelude(source, context);
    } catch (GantryException e) {
      if (e.code() != ErrorCode.COMPILE_FAILED) {
        throw e;
      }
      var host =
          new HostCode(
              fromSource(source, List.of("-E", "-w", "-include", PRELUDE), context)
                  .content()
                  .latin1());
      Diagnostics errors = Diagnostics.of(e);
      if (!host.isProgram()) {
        throw errors.toException("");
      }
      // Only this reports the headers that the result depends on.
      fromSource(
          source,
          Stream.concat(Stream.of("-Eonly", "-include", PRELUDE), Clang.headerListing().stream())
              .toList(),
          context);
      host.leaveOut(errors);
      return withoutBrokenParts(source, host, context);
    }
  }

  private Image withoutBrokenParts(Image source, HostCode host, BuildContext context) {
    while (true) {
      try {
        Image bitcode =
            run(
                source.convertedTo(source.kind(), Bytes.copyOf(host.text().getBytes(ISO_8859_1))),
                List.of("-x", "cuda-cpp-output", "-emit-llvm-bc"),
                context);
        context.log(source.name() + ": host code that does not compile here was left out");
        return bitcode;
      } catch (GantryException e) {
        if (e.code() != ErrorCode.COMPILE_FAILED) {
          throw e;
        }
        Diagnostics errors = Diagnostics.of(e);
        if (!host.leaveOut(errors)) {
          throw errors.toException(host.missingDeclarations());
        }
      }
    }
  }

  private Image withPrelude(Image source, BuildContext context) {
    Header prelude =
        preludes.computeIfAbsent(argumentsFor(context), options -> precompile(options, context));
    List<String> arguments = new ArrayList<>(Clang.headerListing());
    arguments.addAll(
        List.of(
            "-emit-llvm-bc",
            "-fno-validate-pch",
            "-include-pch",
            Toolchain.folderOf(Set.of(prelude)).resolve(prelude.name()).toString()));
    return fromSource(source, arguments, context);
  }

  /** It gets none of the user's macros and folders, so every build can share it. */
  private Header precompile(List<String> options, BuildContext context) {
    List<String> arguments = new ArrayList<>(options);
    arguments.addAll(List.of("-x", "cuda", "-emit-pch", "-fno-pch-timestamp", "-include", PRELUDE));
    var plain =
        new BuildRequest(
            context.request().target(),
            BuildOptions.defaults().withTimeLimit(context.request().options().timeLimit()),
            null);
    Image empty = Image.of(PRELUDE, ImageKind.CUDA_C, Bytes.EMPTY);
    return new Header(
        "prelude.pch",
        clang.compile(empty, arguments, CudaHeaders.ALL, BuildContext.silent(plain)).content());
  }

  private Image fromSource(Image source, List<String> action, BuildContext context) {
    List<String> arguments = new ArrayList<>(action);
    arguments.addAll(List.of("-x", "cuda"));
    if (source.name().toLowerCase(Locale.ROOT).endsWith(".hip")) {
      arguments.addAll(List.of("-include", "hip_runtime.h"));
    }
    return run(source, arguments, context);
  }

  private Image run(Image source, List<String> action, BuildContext context) {
    List<String> arguments =
        Stream.concat(argumentsFor(context).stream(), action.stream()).toList();
    return clang.compile(source, arguments, CudaHeaders.ALL, context);
  }

  private static List<String> argumentsFor(BuildContext context) {
    List<String> arguments = new ArrayList<>(KernelArguments.COMMON);
    arguments.addAll(FIXED_ARGUMENTS);
    // For spir64, clang would make a __shared__ array an ordinary global one.
    arguments.addAll(List.of("-triple", "spirv" + context.request().target().pointerBits()));
    arguments.addAll(
        List.of("-internal-isystem", Toolchain.resourceFolder().resolve("include").toString()));
    if (context.request().options().fastMath()) {
      arguments.add("-ffast-math");
    }
    return arguments;
  }
}

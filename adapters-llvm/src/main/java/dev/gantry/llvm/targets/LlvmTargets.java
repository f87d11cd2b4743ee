package dev.gantry.llvm.targets;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.google.inject.Inject;
import com.google.inject.Singleton;
import dev.gantry.domain.Bytes;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Fit;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.domain.TargetInfo;
import dev.gantry.domain.codec.Decoder;
import dev.gantry.domain.codec.Encoder;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.llvm.toolchain.Fingerprints;
import dev.gantry.llvm.toolchain.Toolchain;
import dev.gantry.llvm.worker.CompileWorkers;
import dev.gantry.ports.Cache;
import dev.gantry.ports.TargetCatalog;
import dev.gantry.ports.ToolRunner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Checks and completes targets. LLVM itself only warns of an unknown processor, and then ignores
 * it.
 */
@Singleton
public final class LlvmTargets implements TargetCatalog {
  private static final Duration TIME_LIMIT = Duration.ofMinutes(1);
  private static final ImageKind ANSWER = new ImageKind("answer");
  private static final Pattern LISTED = Pattern.compile("(?m)^ +([\\w.-]+) +- (.*)$");
  private static final Pattern EXPANDED = Pattern.compile("\"target-features\"=\"([^\"]*)\"");
  private static final Map<String, String> INTRINSIC_PREFIXES =
      Map.of(
          "x86_64",
          "x86",
          "i386",
          "x86",
          "i686",
          "x86",
          "nvptx64",
          "nvvm",
          "riscv64",
          "riscv",
          "riscv32",
          "riscv",
          "wasm32",
          "wasm",
          "wasm64",
          "wasm",
          "spirv64",
          "spv",
          "powerpc64le",
          "ppc");

  private record Choices(List<String> cpus, List<String> features) {}

  private final ToolRunner tools;
  private final CompileWorkers workers;
  private final Cache cache;
  private final Map<Target, Target> resolved = new ConcurrentHashMap<>();

  @Inject
  LlvmTargets(ToolRunner tools, CompileWorkers workers, Cache cache) {
    this.tools = tools;
    this.workers = workers;
    this.cache = cache;
  }

  /** Returns the options by which clang's own front end is told a resolved target's processor. */
  public static List<String> clangArguments(Target target) {
    return Stream.concat(
            Stream.of("-target-cpu", target.cpu()).filter(_ -> !target.cpu().isEmpty()),
            Features.listed(target).stream()
                .flatMap(feature -> Stream.of("-target-feature", feature)))
        .toList();
  }

  @Override
  public String version() {
    return "LLVM " + Toolchain.VERSION;
  }

  @Override
  public Map<String, String> architectures() {
    String text = run(Toolchain.llc(), "--version").diagnostics();
    return LISTED
        .matcher(text)
        .results()
        .collect(
            Collectors.toMap(
                row -> row.group(1), row -> row.group(2), (first, _) -> first, TreeMap::new));
  }

  @Override
  public Optional<TargetInfo> describe(Target target) {
    if (ShaderAbi.isFor(target)) {
      return Optional.of(new TargetInfo(target, 0, List.of(), List.of(), List.of()));
    }
    if (target.family() == Target.Family.OTHER || target.family() == Target.Family.PORTABLE) {
      return Optional.empty();
    }
    Target whole = resolve(target);
    Choices choices = choicesFor(whole);
    String prefix =
        "llvm." + INTRINSIC_PREFIXES.getOrDefault(whole.architecture(), whole.architecture()) + ".";
    int lanes = Features.vectorLanes(whole);
    return Optional.of(
        new TargetInfo(
            whole,
            lanes > 1 ? lanes * Integer.SIZE : 0,
            choices.cpus(),
            choices.features(),
            workers
                .ask(IntrinsicsTask.class, ANSWER)
                .content()
                .text()
                .lines()
                .filter(name -> name.startsWith(prefix))
                .toList()));
  }

  /** Returns a target with a real triple, and for a CPU with every feature that it implies. */
  public Target resolve(Target target) {
    Target known = resolved.get(target);
    if (known == null) {
      known =
          target.isHost()
              ? onThisMachine(target)
              : target.family() == Target.Family.PORTABLE ? target : completed(target);
      resolved.put(target, known);
    }
    return known;
  }

  /** Tells whether this machine, with some features turned off, can run code for a target. */
  public Fit fit(Target built, Target host) {
    Target here = resolve(host);
    Set<String> lacking = Features.disabled(here);
    lacking.retainAll(Features.enabled(built));
    if (!built.architecture().equals(here.architecture())
        || !lacking.isEmpty()
        || !isSameSystem(built, here)) {
      return Fit.NONE;
    }
    return built.cpu().equals(here.cpu()) ? Fit.EXACT : Fit.COMPATIBLE;
  }

  private static boolean isSameSystem(Target built, Target here) {
    return Stream.of("darwin|macos", "windows")
        .allMatch(
            system ->
                Pattern.compile(system).matcher(built.triple()).find()
                    == Pattern.compile(system).matcher(here.triple()).find());
  }

  private Target onThisMachine(Target host) {
    String key =
        Bytes.utf8("host " + Fingerprints.build() + Fingerprints.processorOrRun()).digest();
    Target machine =
        cache
            .get(key)
            .map(stored -> new Decoder(stored).target())
            .orElseGet(
                () -> {
                  Target asked = requireNonNull(workers.ask(HostTask.class, ANSWER).target());
                  cache.put(key, new Encoder().target(asked).toBytes());
                  return asked;
                });
    return host.cpu().isEmpty()
        ? new Target(
            machine.triple(), machine.cpu(), Features.joined(machine.features(), host.features()))
        : completed(new Target(machine.triple(), host.cpu(), host.features()));
  }

  private Target completed(Target target) {
    Choices choices = choicesFor(target);

    if (target.cpu().isEmpty() ? target.isGpu() : !choices.cpus().contains(target.cpu())) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          version()
              + " has no processor '"
              + target.cpu()
              + "' for "
              + target.triple()
              + "; it has "
              + String.join(", ", choices.cpus()));
    }
    for (String feature : Features.listed(target)) {
      if (!choices.features().contains(feature.substring(1))) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            version()
                + " has no feature '"
                + feature
                + "' for "
                + target.triple()
                + "; 'gantry targets "
                + target.triple()
                + "' lists them");
      }
    }
    if (target.family() != Target.Family.CPU) {
      return target;
    }
    // With no processor named, the system's usual baseline applies, which the clang driver knows.
    List<String> arguments =
        new ArrayList<>(
            List.of("--target=" + target.triple(), "-S", "-emit-llvm", "-o", "-", "probe.c"));
    clangArguments(target).forEach(argument -> arguments.addAll(List.of("-Xclang", argument)));
    Matcher features =
        EXPANDED.matcher(run(Toolchain.clang(), arguments.toArray(String[]::new)).diagnostics());
    return features.find()
        ? new Target(
            target.triple(),
            target.cpu(),
            Features.joined(
                Features.listed(new Target("", "", features.group(1))).stream()
                    .filter(feature -> feature.startsWith("+"))
                    .collect(joining(",")),
                target.features()))
        : target;
  }

  private Choices choicesFor(Target target) {
    if (target.family() == Target.Family.SPIRV) {
      return new Choices(List.of(), List.of());
    }
    ToolRunner.Result result = run(Toolchain.llc(), "-mtriple=" + target.triple(), "-mcpu=help");
    String[] parts = result.diagnostics().split("Available features", 2);
    if (result.exitStatus() != 0 || parts.length < 2) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "'"
              + target
              + "' is not a target that "
              + version()
              + " has; 'gantry targets' lists them");
    }
    Function<String, List<String>> names =
        text -> LISTED.matcher(text).results().map(row -> row.group(1)).toList();
    return new Choices(names.apply(parts[0]), names.apply(parts[1]));
  }

  private ToolRunner.Result run(Path program, String... arguments) {
    return tools.run(
        new ToolRunner.Invocation(
            program,
            List.of(arguments),
            Map.of("probe.c", Bytes.utf8("void f(void) {}\n")),
            Set.of(),
            TIME_LIMIT));
  }
}

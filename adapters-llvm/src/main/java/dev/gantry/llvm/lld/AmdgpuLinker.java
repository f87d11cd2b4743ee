package dev.gantry.llvm.lld;

import static java.util.stream.Collectors.joining;

import com.google.inject.Inject;
import dev.gantry.domain.ErrorCode;
import dev.gantry.domain.Image;
import dev.gantry.domain.ImageKind;
import dev.gantry.domain.Target;
import dev.gantry.domain.binary.ElfFile;
import dev.gantry.llvm.toolchain.LlvmStep;
import dev.gantry.ports.BuildContext;
import dev.gantry.ports.PostProcessor;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Links any number of AMDGPU objects into one code object.
 *
 * <p>A kernel's register and scratch counts are fixed when its object is compiled, and lld leaves
 * them as they are. They would be too low for a kernel that calls into another object, so that is
 * refused.
 */
public final class AmdgpuLinker extends LlvmStep implements PostProcessor {
  private final Lld lld;

  @Inject
  AmdgpuLinker(Lld lld) {
    super("lld-amdgpu", Set.of(ImageKind.OBJECT), ImageKind.HSACO);
    this.lld = lld;
  }

  @Override
  public boolean supports(Target target) {
    return target.family() == Target.Family.AMDGPU;
  }

  @Override
  public Image process(List<Image> binaries, BuildContext context) {
    List<AmdgpuObject> objects =
        PostProcessor.atLeastOne(binaries).stream().map(AmdgpuObject::read).toList();
    requireAlike(objects, "architectures", object -> object.target().stream().map(Target::cpu));
    requireAlike(
        objects,
        "wavefront sizes",
        object -> object.wavefrontSizes().stream().map(size -> "wave" + size));
    String wanted = context.request().target().cpu();
    objects
        .getFirst()
        .target()
        .filter(built -> !built.cpu().equals(wanted))
        .ifPresent(
            built -> {
              throw ErrorCode.LINK_FAILED.error(
                  objects.getFirst().name()
                      + " is for "
                      + built.cpu()
                      + ", not for the target "
                      + wanted);
            });
    requireSelfContained(objects);
    return lld.link(
        binaries,
        List.of("-flavor", "gnu", "-shared", "--no-undefined", "--threads=1", "-o", Lld.OUTPUT),
        List.of(),
        Map.of(),
        produces(),
        context);
  }

  private static void requireAlike(
      List<AmdgpuObject> objects, String what, Function<AmdgpuObject, Stream<String>> values) {
    Map<String, String> firstWith = new LinkedHashMap<>();
    objects.forEach(
        object ->
            values.apply(object).forEach(value -> firstWith.putIfAbsent(value, object.name())));
    if (firstWith.size() > 1) {
      throw ErrorCode.LINK_FAILED.error(
          "cannot link different "
              + what
              + ": "
              + firstWith.entrySet().stream()
                  .limit(2)
                  .map(entry -> entry.getValue() + " is " + entry.getKey())
                  .collect(joining(", and ")));
    }
  }

  /** A weak function counts too, since the definition that wins may be the other object's. */
  private static void requireSelfContained(List<AmdgpuObject> objects) {
    Map<String, AmdgpuObject> strong = new HashMap<>();
    Map<String, AmdgpuObject> functions = new HashMap<>();
    for (AmdgpuObject object : objects) {
      object.symbols().stream()
          .filter(symbol -> symbol.defined() && symbol.function())
          .forEach(
              symbol -> {
                functions.putIfAbsent(symbol.name(), object);
                if (!symbol.weak()) {
                  strong.put(symbol.name(), object);
                }
              });
    }
    for (AmdgpuObject object : objects) {
      for (ElfFile.Symbol symbol : object.symbols()) {
        AmdgpuObject callee =
            !symbol.defined()
                ? functions.get(symbol.name())
                : symbol.weak() ? strong.get(symbol.name()) : null;
        if (callee != null) {
          throw ErrorCode.LINK_FAILED.error(
              object.name()
                  + " calls '"
                  + symbol.name()
                  + "' in "
                  + callee.name()
                  + ", and linking them as objects would understate its kernels' registers and scratch; link their sources or bitcode (--emit bc) instead");
        }
      }
    }
  }
}

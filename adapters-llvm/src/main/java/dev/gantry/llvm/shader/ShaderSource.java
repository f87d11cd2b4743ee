package dev.gantry.llvm.shader;

import static java.util.stream.Collectors.joining;

import dev.gantry.domain.Bytes;
import dev.gantry.domain.Image;
import dev.gantry.domain.KernelSignature;
import dev.gantry.domain.Target;
import dev.gantry.domain.shader.ShaderAbi;
import dev.gantry.domain.shader.ShaderNotes;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.stages.Stages;
import dev.gantry.llvm.toolchain.Resources;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a program's kernels as one GLSL compute shader, as {@link ShaderAbi} lays down. */
public final class ShaderSource {
  private static final String FOLDER = "dev/gantry/llvm/shader/";

  private ShaderSource() {}

  /** Returns the declarations and functions that every shader starts with. */
  public static Bytes prelude() {
    return Stream.of("header.glsl", "integer.glsl", "fma.glsl", "real.glsl")
        .map(file -> Resources.read(FOLDER + file).orElseThrow().concat(Bytes.utf8("\n")))
        .reduce(Bytes.EMPTY, Bytes::concat);
  }

  /** Returns what follows the {@link #prelude}. */
  public static Bytes of(Image program, Target target, Stages stages) {
    List<KernelWriter.Written> kernels = new ArrayList<>();
    for (KernelSignature signature : program.kernels()) {
      IrModule module = program.kernels().size() == 1 ? stages.module() : stages.module().copy();
      new ShaderPreparation(stages.on(module), signature).run();
      List<Image.Import> undefined =
          program.imports().stream()
              .filter(
                  needed ->
                      module.symbols().stream()
                          .anyMatch(symbol -> symbol.name().equals(needed.symbol())))
              .toList();
      if (!undefined.isEmpty()) {
        throw Image.Import.undefined(undefined);
      }
      KernelWriter.Written written =
          stages.timed(
              "write GLSL",
              () ->
                  KernelWriter.write(module, signature, kernels.size(), stages.build().request()));
      if (target.equals(Target.METAL)) {
        written
            .kernel()
            .require(EnumSet.complementOf(EnumSet.of(ShaderAbi.Feature.DOUBLES)), "Metal");
      }
      kernels.add(written);
    }
    return Bytes.utf8(
        kernels.stream()
                .flatMap(kernel -> kernel.references().stream())
                .distinct()
                .collect(joining())
            + kernels.stream().map(kernel -> "\n" + kernel.text()).collect(joining())
            + IntStream.range(0, kernels.size())
                .mapToObj(
                    index ->
                        "  if (KERNEL == "
                            + index
                            + "u) "
                            + KernelWriter.functionName(index)
                            + "();\n")
                .collect(joining("", "\nvoid main() {\n", "}\n\n"))
            + ShaderNotes.asComments(
                ShaderNotes.of(
                    target,
                    program.kernels(),
                    kernels.stream().map(KernelWriter.Written::kernel).toList())));
  }
}

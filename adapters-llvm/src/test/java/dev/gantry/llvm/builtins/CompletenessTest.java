package dev.gantry.llvm.builtins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.Bytes;
import dev.gantry.llvm.ir.Context;
import dev.gantry.llvm.ir.IrFunction;
import dev.gantry.llvm.ir.IrModule;
import dev.gantry.llvm.ir.Llvm;
import dev.gantry.llvm.toolchain.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The library defines every overload that clang's {@code opencl-c.h} declares, but for those of the
 * refused features and of sub-groups, which depend on the target.
 */
final class CompletenessTest {
  private static final String EXTENSIONS =
      "-cl-ext=-all,+cl_khr_fp64,+__opencl_c_fp64,+cl_khr_global_int32_base_atomics"
          + ",+cl_khr_global_int32_extended_atomics,+cl_khr_local_int32_base_atomics"
          + ",+cl_khr_local_int32_extended_atomics,+cl_khr_int64_base_atomics"
          + ",+cl_khr_int64_extended_atomics,+__opencl_c_atomic_order_seq_cst";
  private static final Pattern DECLARATION =
      Pattern.compile("(?m)^([^;{}#\\n]*overloadable[^;{}]*\\));");

  /** Those for images, and the ones that the header declares twice. */
  private static final Pattern UNDEFINABLE =
      Pattern.compile("image|atomic_uintptr_t \\*, uintptr_t");

  private static final Pattern REFUSED =
      Pattern.compile(
          "is_valid_reserve_id|ndrange_.D|get_default_queue|enqueue_marker|clock_read_.*"
              + "|(capture|create_user|is_valid|release|retain|set_user)_event.*"
              + "|.*sub_group.*");

  private static final Pattern SUPPLIED_BY_LINKER = Pattern.compile("__to_.*|_Z\\d+gantry_.*");

  @TempDir private Path folder;

  @ParameterizedTest
  @CsvSource({
    "CL1.2, 64, -__opencl_c_generic_address_space",
    "CL2.0, 64, +__opencl_c_generic_address_space",
    "CL3.0, 32, -__opencl_c_generic_address_space"
  })
  void everyDeclaredOverloadIsDefined(String standard, int pointerBits, String generic)
      throws IOException, InterruptedException {
    List<String> language =
        List.of(
            "-cl-std=" + standard,
            "-triple",
            PortableIr.triple(pointerBits),
            EXTENSIONS + "," + generic);
    Path header = clang(language, "-E", Toolchain.headers().resolve("opencl-c.h"));
    // With an empty body each, the declarations show their symbols.
    Files.writeString(
        header,
        DECLARATION
            .matcher(Files.readString(header))
            .replaceAll(found -> UNDEFINABLE.matcher(found.group()).find() ? "" : "$1 {}"));
    Path bitcode = clang(language, "-emit-llvm-bc", header);

    Llvm.load(Toolchain.libraries());
    try (var context = new Context()) {
      IrModule program = PortableIr.newModule(context, "program", pointerBits);
      for (IrFunction declared : context.parse(Bytes.read(bitcode), "header").functions()) {
        // Without generic pointers, the header also declares atomics on private memory.
        if (!declared.isDeclaration()
            && !declared.name().contains("PVU7_Atomic")
            && !REFUSED.matcher(PortableIr.sourceName(declared.name())).matches()) {
          program.declare(declared.name(), declared.valueType());
        }
      }
      assertThat(program.functions().size()).isGreaterThan(9_000);
      BuiltinLibrary.linkInto(program, pointerBits);
      assertThat(
              program.functions().stream()
                  .filter(function -> function.isDeclaration() && !function.isIntrinsic())
                  .map(IrFunction::name)
                  .filter(
                      name ->
                          Primitive.of(name).isEmpty()
                              && !SUPPLIED_BY_LINKER.matcher(name).matches()))
          .isEmpty();
    }
  }

  private Path clang(List<String> language, String action, Path input)
      throws IOException, InterruptedException {
    Path output = folder.resolve("output" + action);
    List<String> command = new ArrayList<>(List.of(Toolchain.clang().toString(), "-cc1", "-w"));
    command.addAll(language);
    command.addAll(List.of(action, "-o", output.toString(), "-x", "cl", input.toString()));
    assertThat(new ProcessBuilder(command).inheritIO().start().waitFor()).isZero();
    return output;
  }
}

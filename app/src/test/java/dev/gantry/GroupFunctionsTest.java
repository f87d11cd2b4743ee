package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.BuildOptions;
import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import dev.gantry.domain.Source;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

final class GroupFunctionsTest extends OnCpu {
  private static final BuildOptions CL3 = DEFAULTS.withStandard(BuildOptions.Standard.CL3_0);

  @OnEveryLoweredDevice
  void collectivesCombineTheValuesOfTheirGroup(String id) {
    Device device = Devices.open(id);
    Program program = device.build(CL3, resource("groups.cl"));
    int local = 100;
    int[] in = tabulate(2 * local, i -> i * 37 % 101 - 50);
    for (String name :
        List.of("work_group_int", "work_group_double", "sub_group_float", "sub_group_long")) {
      int size = name.startsWith("work") ? local : 32;
      Buffer out = device.allocate(ScalarType.INT, 8L * in.length);
      program.kernel(name).run(Range.of(in.length).withLocal(local), device.copyOf(in), out);
      assertThat(out.toIntArray())
          .as(name)
          .isEqualTo(
              IntStream.range(0, in.length)
                  .flatMap(
                      i -> {
                        int first = i - i % local % size;
                        return expectedRow(
                            Arrays.copyOfRange(
                                in, first, Math.min(first + size, i - i % local + local)),
                            i - first);
                      })
                  .toArray());
    }
  }

  @OnEveryLoweredDevice
  void oneSubGroupMayShuffleAlone(String id) {
    Device device = Devices.open(id);
    Buffer out = device.allocate(ScalarType.INT, 32);
    device
        .build(CL3, resource("groups.cl"))
        .kernel("second_sub_group")
        .run(Range.of(80).withLocal(80), out);
    assertThat(out.toIntArray()).isEqualTo(tabulate(32, lane -> 332 + (lane ^ 1)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"sm_90", "gfx1100"})
  void theyCompileForGpus(String target) {
    assertThat(CudaTest.assembly(CL3, resource("groups.cl"), target))
        .contains(target.startsWith("sm") ? "shfl.sync.up" : "ds_bpermute");
  }

  @ParameterizedTest
  @EnumSource
  void featureMacrosSayWhatIsThere(BuildOptions.Standard standard) {
    Buffer out = ints(1);
    compile(
            DEFAULTS.withStandard(standard),
            """
            #if defined __IMAGE_SUPPORT__ || defined cl_khr_fp16 || defined cl_khr_subgroup_ballot
            #error claims too much
            #elif __OPENCL_C_VERSION__ == 300 && (__opencl_c_images || __opencl_c_pipes || __opencl_c_device_enqueue)
            #error claims too much of 3.0
            #elif __OPENCL_C_VERSION__ >= 200 && !(cl_khr_subgroups && __opencl_c_work_group_collective_functions \\
                && __opencl_c_program_scope_global_variables && __opencl_c_atomic_order_acq_rel && __opencl_c_int64)
            #error claims too little
            #endif
            kernel void version(global int *out) { *out = __OPENCL_C_VERSION__; }
            """)
        .run(Range.of(1), out);
    assertThat(out.toIntArray())
        .containsExactly(Integer.parseInt(standard.name().replaceAll("\\D", "")) * 10);
  }

  @Test
  void whatOtherCompilersWarnAboutIsAWarning() {
    Program program =
        cpu()
            .build(
                Source.openCl(
                    """
                    static twice(int x) { return 2 * x; }
                    int nothing(void) { return; }
                    kernel void lax(global float *out) {
                      global int *bits = out;
                      long address = out;
                      *bits = twice(21);
                      return 0;
                    }
                    """));
    Buffer out = floats(1);
    program.kernel().run(Range.of(1), out);
    assertThat(out.toFloatArray()).containsExactly(Float.intBitsToFloat(42));
    assertThat(String.join("\n", program.report().warnings()))
        .contains("incompatible pointer types", "defaults to 'int'");
  }

  private static IntStream expectedRow(int[] group, int own) {
    boolean seven = Arrays.stream(group).anyMatch(x -> x == 7);
    return IntStream.of(
        Arrays.stream(group).sum(),
        Arrays.stream(group).min().orElseThrow(),
        Arrays.stream(group, 0, own + 1).sum(),
        Arrays.stream(group, 0, own + 1).max().orElseThrow(),
        Arrays.stream(group, 0, own).sum(),
        Arrays.stream(group, 0, own).min().orElse(1000),
        group[1],
        seven ? 2 : 1);
  }
}

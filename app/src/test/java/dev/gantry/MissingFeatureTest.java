package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.BuildOptions.Standard;
import dev.gantry.domain.ErrorCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Images, pipes and device-side enqueue are refused by name, in each version of the language. */
final class MissingFeatureTest extends OnCpu {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          images | kernel void k(read_only image2d_t picture) {}
          images | kernel void k(write_only image3d_t out) { write_imagef(out, (int4)(0), (float4)(1)); }
          images | kernel void k(sampler_t how) {}
          images | constant sampler_t HOW = CLK_FILTER_NEAREST; void f(sampler_t s) {} kernel void k() { f(HOW); }
          pipes | kernel void k(read_only pipe int in, global int *out) { read_pipe(in, out); }
          pipes | kernel void k(pipe float in) {}
          device-side enqueue | kernel void k(queue_t queue) {}
          device-side enqueue | kernel void k(global int *o) { enqueue_kernel(get_default_queue(), 0, ndrange_1D(1), ^{ *o = 1; }); }
          """)
  void isRefusedByName(String feature, String source) {
    for (Standard standard : Standard.values()) {
      assertFails(
          ErrorCode.UNSUPPORTED,
          () -> compile(DEFAULTS.withStandard(standard), source),
          "does not support " + feature);
    }
  }

  @Test
  void aKernelCanAskWhetherThereAreImages() {
    assertThat(
            compile(
                    """
                    #ifdef __IMAGE_SUPPORT__
                    kernel void with(read_only image2d_t picture) {}
                    #else
                    kernel void without(global float4 *picture) {}
                    #endif
                    """)
                .name())
        .isEqualTo("without");
  }
}

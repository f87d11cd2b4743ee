package dev.gantry.benchmarks;

import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/**
 * The sources that Gantry and the OpenCL drivers are timed on. All kernels take saxpy's arguments.
 */
final class LatencyKernels {
  static final int SIZE = 1024;

  private static final String HEAD =
      "kernel void k%d(float a, global const float *x, global float *y, int n) {"
          + " int i = get_global_id(0); if (i >= n) return; float v = a * x[i] + y[i];\n";
  private static final String LINE =
      "if (i + %1$d < n) v = v * a + x[i + %1$d]; v += sqrt(fabs(v));\n";

  private LatencyKernels() {}

  /** Returns kernels named k0, k1…, each saxpy and further lines, with a constant that is new. */
  static String unseen(int kernels, int lines) {
    var source = new StringBuilder();
    for (int kernel = 0; kernel < kernels; kernel++) {
      source.append(HEAD.formatted(kernel));
      IntStream.rangeClosed(1, lines).mapToObj(LINE::formatted).forEach(source::append);
      source
          .append("y[i] = v + ")
          .append(ThreadLocalRandom.current().nextInt(1 << 24))
          .append("; }\n");
    }
    return source.toString();
  }

  /** Returns the smallest of those as CUDA C. */
  static String unseenInCuda() {
    return unseen(1, 0)
        .replace("global ", "")
        .replace("kernel ", "__global__ ")
        .replace("get_global_id(0)", "blockIdx.x * blockDim.x + threadIdx.x");
  }
}

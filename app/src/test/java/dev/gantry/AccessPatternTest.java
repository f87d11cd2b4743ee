package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.Range;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each way of reaching memory that has code of its own gives what the scalar lowering gives. */
final class AccessPatternTest extends OnCpu {
  private static final int ITEMS = 200;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "out[i] = in[i / 2] + in[i & ~1] + in[i | 1] + in[i ^ 3] + bytes[(i >> 2) + 7];",
        "out[i] = 77 * bytes[3 * i] + 150 * bytes[3 * i + 1] + 29 * bytes[3 * i + 2];",
        "uchar4 p = vload4(i, bytes); out[i] = p.x + 3 * p.y + (char)p.z + (int)(p.w * 0.5f);",
        "if (in[i] & 1) out[i * 7 % 211] = in[i]; if (in[i] % 19 == 0) out[300 + 2 * i] = i;",
        "int s = 0; for (global const int *p = in + i, *end = p + (in[i] & 7); p < end; p++) s +="
            + " *p; out[i] = s;",
        "int s = 0; for (int c = i - 2; c <= i + 2; c++) if (c >= 0) s += in[c]; out[i] = s;",
        "out[i] = in[i + (i != 77)] - in[i - (i > 0)];",
        "for (int k = 0; k < in[0] % 3 + 2; k++) out[4 * i + k] = in[i] > 0 ? in[4 * i + k] / 3 :"
            + " 1;",
        "long wide = get_global_id(0) + ((long)in[1] << 32); int j = wide; out[j] = in[j + 1] -"
            + " in[3 * j] + (j - 9) * 2L;",
        "vstore4(vload4(i, in) * 3 + 1, i, out);"
      })
  void agreesAtEveryWidthAndOffset(String body) {
    String source =
        "kernel void k(global const int *in, global const uchar *bytes, global int *out) { int i ="
            + " get_global_id(0); "
            + body
            + " }";
    int[] values = new SplittableRandom(1).ints(5 * ITEMS).map(Math::abs).toArray();
    Buffer in = cpu().copyOf(values);
    Buffer bytes = cpu().copyOf(MemorySegment.ofArray(values));
    List<int[]> results = new ArrayList<>();
    for (int width : new int[] {1, 0, 16}) {
      Kernel kernel = compile(DEFAULTS.withVectorWidth(width), source);
      Buffer out = ints(10 * ITEMS);
      kernel.run(Range.of(ITEMS), in, bytes, out.slice(0, 5 * ITEMS));
      kernel.run(Range.of(ITEMS).withOffset(5), in, bytes, out.slice(5 * ITEMS, 5 * ITEMS));
      results.add(out.toIntArray());
    }
    assertThat(IntStream.of(results.getFirst()).distinct()).hasSizeGreaterThan(9);
    assertThat(results).allSatisfy(result -> assertThat(result).isEqualTo(results.getFirst()));
  }
}

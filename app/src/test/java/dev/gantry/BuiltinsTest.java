package dev.gantry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.Range;
import dev.gantry.domain.ScalarType;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * The builtins whose results are exact. Each is called on data, so that nothing is folded early.
 */
final class BuiltinsTest extends OnCpu {
  @ParameterizedTest
  @CsvSource(
      delimiter = '@',
      textBlock =
          """
      abs(N(INT_MIN)) @ 2147483648
      abs_diff((char)N(-128), (char)127) @ 255
      add_sat((uchar)N(200), (uchar)100) @ 255
      sub_sat((short)N(-32000), (short)1000) @ -32768
      hadd(N(INT_MAX), INT_MAX - 1) @ 2147483646
      rhadd(N(-3), 0) @ -1
      clz((ushort)N(1)) + 100 * clz(N(0)) @ 3215
      popcount((char)N(-1)) @ 8
      rotate((uchar)N(0x81), (uchar)9) @ 3
      mul_hi((ulong)N(-1), 1000UL) @ 999
      mul_hi((long)N(-2), LONG_MAX) @ -1
      mad_sat((long)N(-3), LONG_MAX, 5L) == LONG_MIN @ 1
      mad_sat(N(65536), 65536, 0) @ 2147483647
      mad24(N(-5), 7, 1) @ -34
      upsample((char)N(-1), (uchar)2) @ -254
      clamp((int4)N(9), 0, 5).w @ 5
      max((uint2)N(-1), 3u).y @ 4294967295
      mix(F(2), 10.0f, 0.25f) @ 4
      smoothstep(0.0f, 4.0f, F(1)) @ 0.15625
      step(1.0f, (float2)F(1)).y + sign(F(-3)) @ 0
      dot((float3)(F(1), 2, 3), (float3)(4, 5, 6)) @ 32
      cross((float4)(F(1), 0, 0, 7), (float4)(0, 2, 0, 7)).z @ 2
      length((float2)(F(0x3p100f), 0x4p100f)) / 0x1p100f @ 5
      length((double2)(F(3) * 0x1p-600, 0x4p-600)) * 0x1p600 @ 5
      normalize((float3)(0, F(0x1p-140f), 0)).y @ 1
      normalize((float2)(F(INFINITY), 5)).x @ 1
      normalize((float4)F(0)).x @ 0
      isnan((float4)F(NAN)).z + 10 * isnan(F(NAN)) @ 9
      isless((double2)F(1), (double2)2).x @ -1
      any((int4)(0, N(-1), 0, 1)) + 2 * all((int2)(N(-1), 1)) @ 1
      select((int2)1, (int2)2, (int2)(N(1), -1)).x + 10 * select(1, 2, N(1)) @ 21
      bitselect(N(0xf0), 0x0f, 0x3c) @ 204
      shuffle2((int2)(1, 2), (int2)(3, 4), (uint4)N(7)).z @ 4
      convert_uchar_sat(N(300)) + convert_char_sat((uint)N(-1)) @ 382
      convert_int_sat(F(3e9f)) + convert_int_sat(F(NAN)) @ 2147483647
      convert_uint4_sat((float4)F(-5)).x @ 0
      convert_int_rte(F(2.5f)) + 10 * convert_int_rtn(F(-0.5f)) @ -8
      convert_float_rtz(N(INT_MAX)) @ 2147483520
      convert_float_rtp(N(16777217)) @ 16777218
      convert_float_rtn(N(-16777217)) @ -16777218
      convert_float_rtz(F(2) * 1e300) == FLT_MAX @ 1
      as_int(nextafter(F(0), 1.0f)) @ 1
      ({ int e; frexp(F(48), &e) + e; }) @ 6.75
      ({ float2 w; modf((float2)F(-2.5f), &w).x * 10 + w.y; }) @ -7
      ({ float c; sincos(F(0), &c) + c; }) @ 1
      rootn(F(-32), 5) + fdim(F(5), 2.0f) + maxmag(F(-4), 3.0f) @ -3
      """,
      quoteCharacter = '"')
  void aBuiltinGivesItsExactResult(String call, double expected) {
    Buffer out = cpu().allocate(ScalarType.DOUBLE, 32);
    compile(
            "#define N(n) ((n) + zero)\n#define F(x) ((x) + (float)zero)\n"
                + "kernel void k(global double *out) { int zero = out[get_global_id(0)]; out[get_global_id(0)] = "
                + call
                + "; }")
        .run(Range.of(32), out);
    assertThat(out.toDoubleArray()).containsOnly(expected);
  }
}

package dev.gantry.builtins;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gantry.domain.ScalarType;
import java.math.BigInteger;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Compares each integer function, in each type, with arithmetic that cannot overflow. */
final class IntegerFunctionsTest extends OnLibrary {
  private static final int SAMPLES = 1_000;

  @WithLibrary
  void everyFunctionIsExactInEveryType(String device) {
    for (ScalarType type : Integers.TYPES) {
      long[] x = Integers.samples(type, SAMPLES, 1);
      long[] y = Integers.samples(type, SAMPLES, 2);
      long[] z = Integers.samples(type, SAMPLES, 3);
      List<String> calls = List.copyOf(expected(type, 0, 0, 0).keySet());
      long[][] results = evaluateExactly(device, type, calls, x, y, z);
      for (int i = 0; i < SAMPLES; i++) {
        Map<String, BigInteger> expected = expected(type, x[i], y[i], z[i]);
        for (int call = 0; call < calls.size(); call++) {
          assertThat(Integers.valueOf(type, results[call][i]))
              .as("%s on the %s %d, %d, %d", calls.get(call), type, x[i], y[i], z[i])
              .isEqualTo(Integers.wrapped(type, expected.get(calls.get(call))));
        }
      }
    }
  }

  private static Map<String, BigInteger> expected(
      ScalarType type, long first, long second, long third) {
    BigInteger x = Integers.valueOf(type, first);
    BigInteger y = Integers.valueOf(type, second);
    BigInteger z = Integers.valueOf(type, third);
    int bits = Integers.bits(type);
    BigInteger unsigned = x.mod(BigInteger.ONE.shiftLeft(bits));
    int turn = (int) second & (bits - 1);
    int count = (int) third & (bits - 1);
    count = Math.min(count + 1, bits - turn);
    String field =
        "y & (%1$d - 1), min((int)(z & (%1$d - 1)) + 1, %1$d - (int)(y & (%1$d - 1)))"
            .formatted(bits);
    BigInteger mask = BigInteger.ONE.shiftLeft(count).subtract(BigInteger.ONE);
    BigInteger extracted = x.shiftRight(turn).and(mask);

    Map<String, BigInteger> results = new LinkedHashMap<>();
    results.put("abs(x)", x.abs());
    results.put("abs_diff(x, y)", x.subtract(y).abs());
    results.put("add_sat(x, y)", Integers.saturated(type, x.add(y)));
    results.put("sub_sat(x, y)", Integers.saturated(type, x.subtract(y)));
    results.put("mad_sat(x, y, z)", Integers.saturated(type, x.multiply(y).add(z)));
    results.put("hadd(x, y)", x.add(y).shiftRight(1));
    results.put("rhadd(x, y)", x.add(y).add(BigInteger.ONE).shiftRight(1));
    results.put("mul_hi(x, y)", x.multiply(y).shiftRight(bits));
    results.put("mad_hi(x, y, z)", x.multiply(y).shiftRight(bits).add(z));
    results.put("clamp(x, min(y, z), max(y, z))", x.max(y.min(z)).min(y.max(z)));
    results.put("clz(x)", BigInteger.valueOf(bits - unsigned.bitLength()));
    results.put("ctz(x)", BigInteger.valueOf(x.signum() == 0 ? bits : x.getLowestSetBit()));
    results.put("popcount(x)", BigInteger.valueOf(unsigned.bitCount()));
    results.put("rotate(x, y)", unsigned.shiftLeft(turn).or(unsigned.shiftRight(bits - turn)));
    results.put("bitselect(x, y, z)", x.andNot(z).or(y.and(z)));
    results.put("select(x, y, z)", z.signum() == 0 ? x : y);
    results.put("bit_reverse(x)", BigInteger.valueOf(Long.reverse(first) >>> (Long.SIZE - bits)));
    results.put(
        "bitfield_insert(x, z, " + field + ")",
        x.andNot(mask.shiftLeft(turn)).or(z.and(mask).shiftLeft(turn)));
    results.put("bitfield_extract_unsigned(x, " + field + ")", extracted);
    results.put(
        "bitfield_extract_signed(x, " + field + ")",
        extracted.testBit(count - 1) ? extracted.or(mask.not()) : extracted);
    return results;
  }
}

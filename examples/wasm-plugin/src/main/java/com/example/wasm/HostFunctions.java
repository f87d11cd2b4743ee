package com.example.wasm;

import static com.dylibso.chicory.wasm.types.ValType.F32;
import static com.dylibso.chicory.wasm.types.ValType.F64;
import static com.dylibso.chicory.wasm.types.ValType.I32;
import static com.dylibso.chicory.wasm.types.ValType.I64;
import static java.util.Collections.nCopies;

import com.dylibso.chicory.runtime.HostFunction;
import com.dylibso.chicory.runtime.ImportFunction;
import com.dylibso.chicory.runtime.ImportValues;
import com.dylibso.chicory.wasm.types.FunctionType;
import com.dylibso.chicory.wasm.types.ValType;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;

/**
 * All that a module may import: the arithmetic that WebAssembly has no instruction for, under the
 * names by which LLVM calls it.
 */
final class HostFunctions {
  private static final List<ImportFunction> ALL =
      List.of(
          ofFloats("fmaf", 3, x -> Math.fma(toFloat(x[0]), toFloat(x[1]), toFloat(x[2]))),
          ofDoubles("fma", 3, x -> Math.fma(toDouble(x[0]), toDouble(x[1]), toDouble(x[2]))),
          ofFloats("fminf", 2, x -> least(toFloat(x[0]), toFloat(x[1]))),
          ofDoubles("fmin", 2, x -> least(toDouble(x[0]), toDouble(x[1]))),
          ofFloats("fmaxf", 2, x -> -least(-toFloat(x[0]), -toFloat(x[1]))),
          ofDoubles("fmax", 2, x -> -least(-toDouble(x[0]), -toDouble(x[1]))),
          multiply128());

  private HostFunctions() {}

  static List<String> names() {
    return ALL.stream().map(ImportFunction::name).toList();
  }

  static ImportValues imports() {
    return ImportValues.builder().withFunctions(ALL).build();
  }

  /** Takes the address of the result, and each factor as a low and a high half. */
  private static ImportFunction multiply128() {
    return new HostFunction(
        "env",
        "__multi3",
        FunctionType.of(List.of(I32, I64, I64, I64, I64), List.of()),
        (instance, x) -> {
          instance.memory().writeLong((int) x[0], x[1] * x[3]);
          instance
              .memory()
              .writeLong(
                  (int) x[0] + Long.BYTES,
                  Math.unsignedMultiplyHigh(x[1], x[3]) + x[1] * x[4] + x[2] * x[3]);
          return new long[0];
        });
  }

  private static ImportFunction ofFloats(String name, int count, ToDoubleFunction<long[]> body) {
    return of(name, count, F32, x -> Float.floatToRawIntBits((float) body.applyAsDouble(x)));
  }

  private static ImportFunction ofDoubles(String name, int count, ToDoubleFunction<long[]> body) {
    return of(name, count, F64, x -> Double.doubleToRawLongBits(body.applyAsDouble(x)));
  }

  private static ImportFunction of(
      String name, int count, ValType type, ToLongFunction<long[]> body) {
    return new HostFunction(
        "env",
        name,
        FunctionType.of(nCopies(count, type), List.of(type)),
        (_, x) -> new long[] {body.applyAsLong(x)});
  }

  /** Unlike {@link Math#min}, it prefers a number to NaN. */
  private static double least(double one, double other) {
    return Double.isNaN(one) || other < one ? other : one;
  }

  private static float toFloat(long bits) {
    return Float.intBitsToFloat((int) bits);
  }

  private static double toDouble(long bits) {
    return Double.longBitsToDouble(bits);
  }
}

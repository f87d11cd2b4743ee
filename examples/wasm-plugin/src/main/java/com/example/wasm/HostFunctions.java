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
import java.util.function.DoubleBinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * All that a module may import: the arithmetic that WebAssembly has no instruction for, under the
 * names by which LLVM calls it.
 */
final class HostFunctions {
  private static final List<ImportFunction> ALL =
      Stream.of(
              Stream.of(
                  ofFloats("fmaf", 3, x -> Math.fma(toFloat(x[0]), toFloat(x[1]), toFloat(x[2]))),
                  of(
                      "fma",
                      nCopies(3, F64),
                      F64,
                      x -> bits(Math.fma(toDouble(x[0]), toDouble(x[1]), toDouble(x[2])))),
                  of(
                      "__extendhfsf2",
                      List.of(I32),
                      F32,
                      x -> bits(Float.float16ToFloat((short) x[0]))),
                  of(
                      "__truncsfhf2",
                      List.of(F32),
                      I32,
                      x -> Float.floatToFloat16(toFloat(x[0])) & 0xffff),
                  multiply128()),
              exact("fmod", (a, b) -> a % b),
              exact("fmin", (a, b) -> Double.isNaN(a) || b < a ? b : a),
              exact("fmax", (a, b) -> Double.isNaN(a) || b > a ? b : a),
              Stream.of(
                  ofFloats("roundf", 1, x -> round(toFloat(x[0]))),
                  of("round", List.of(F64), F64, x -> bits(round(toDouble(x[0]))))))
          .flatMap(functions -> functions)
          .toList();

  private HostFunctions() {}

  static List<String> names() {
    return ALL.stream().map(ImportFunction::name).toList();
  }

  static ImportValues imports() {
    return ImportValues.builder().withFunctions(ALL).build();
  }

  /** Returns both forms of a function whose result needs no rounding. */
  private static Stream<ImportFunction> exact(String name, DoubleBinaryOperator function) {
    return Stream.of(
        ofFloats(name + "f", 2, x -> function.applyAsDouble(toFloat(x[0]), toFloat(x[1]))),
        of(
            name,
            nCopies(2, F64),
            F64,
            x -> bits(function.applyAsDouble(toDouble(x[0]), toDouble(x[1])))));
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
    return of(name, nCopies(count, F32), F32, x -> bits((float) body.applyAsDouble(x)));
  }

  private static ImportFunction of(
      String name, List<ValType> parameters, ValType result, ToLongFunction<long[]> body) {
    return new HostFunction(
        "env",
        name,
        FunctionType.of(parameters, List.of(result)),
        (_, x) -> new long[] {body.applyAsLong(x)});
  }

  /** Rounds halves away from zero. */
  private static double round(double value) {
    double whole = Math.floor(Math.abs(value));
    return Math.copySign(Math.abs(value) - whole >= 0.5 ? whole + 1 : whole, value);
  }

  private static float toFloat(long bits) {
    return Float.intBitsToFloat((int) bits);
  }

  private static double toDouble(long bits) {
    return Double.longBitsToDouble(bits);
  }

  private static long bits(float value) {
    return Float.floatToRawIntBits(value);
  }

  private static long bits(double value) {
    return Double.doubleToRawLongBits(value);
  }
}

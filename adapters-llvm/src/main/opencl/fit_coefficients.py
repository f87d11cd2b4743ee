#!/usr/bin/env python3
"""Prints coefficients.h: the constants and polynomials of the maths library. Needs mpmath."""
from collections.abc import Callable
from functools import cache

import mpmath as mp

mp.mp.prec = 400
Curve = Callable[[mp.mpf], mp.mpf]
TINY = mp.mpf(2) ** -100


def rounded(value: mp.mpf, bits: int) -> mp.mpf:
    with mp.workprec(bits):
        return +value


def define(name: str, values: list[mp.mpf], bits: int) -> None:
    def literal(value: mp.mpf) -> str:
        digits, exponent = float(rounded(value, bits)).hex().split("p")
        return f"{digits.rstrip('0')}p{exponent}{'f' if bits == 24 else ''}"

    words = [literal(value) for value in values]
    rows = [", ".join(words[at : at + 3]) for at in range(0, len(words), 3)]
    print(f"#define {name} " + ("\\\n  " if len(words) > 1 else "") + ", \\\n  ".join(rows))


def define_parts(name: str, value: mp.mpf, count: int, bits: int) -> None:
    """Defines NAME_1, NAME_2, ... whose sum is the value."""
    for part in range(1, count + 1):
        define(f"{name}_{part}", [value], bits)
        value -= rounded(value, bits)


def define_short(name: str, value: mp.mpf, bits: int) -> None:
    """Defines NAME_SHORT, whose product with any exponent is exact, and NAME_REST."""
    short = rounded(value, bits - (8 if bits == 24 else 11))
    define(f"{name}_SHORT", [short], bits)
    define(f"{name}_REST", [value - short], bits)


def polynomial(curve: Curve, low: float, high: float, terms: int) -> list[mp.mpf]:
    return mp.chebyfit(lambda x: curve(x if abs(x) > TINY else TINY), [low, high], terms)


def rational(curve: Curve, high: float, above: int, below: int) -> tuple[list[mp.mpf], list[mp.mpf]]:
    """Fits P/Q with Q(0) = 1 on (0, high], by reweighted least squares on the relative error."""
    points = [high * mp.sin(mp.pi * (i + 0.5) / 240) ** 2 for i in range(120)]
    bottom, curve = [mp.mpf(1)], cache(curve)
    for _ in range(8):
        weights = [1 / (curve(x) * mp.polyval(bottom, x)) for x in points]
        rows = [
            [w * x**k for k in range(above)] + [-w * curve(x) * x**k for k in range(1, below)]
            for x, w in zip(points, weights)
        ]
        solution = list(mp.lu_solve(mp.matrix(rows), mp.matrix([w * curve(x) for x, w in zip(points, weights)])))
        top, bottom = solution[:above][::-1], solution[above:][::-1] + [mp.mpf(1)]
    return top, bottom


def of_root(curve: Curve) -> Curve:
    return lambda z: curve(mp.sqrt(z))


def scaled_erfc(t: mp.mpf) -> mp.mpf:
    x = 3 * (1 + t) / (1 - t)
    return mp.erfc(x) * mp.exp(x * x) * (x + 3)


def stirling_rest(inverse: mp.mpf) -> mp.mpf:
    z = 1 / inverse
    return z * (mp.loggamma(z) - (z - 0.5) * mp.log(z) + z - mp.log(2 * mp.pi) / 2)


def section(bits: int) -> None:
    def fit(name: str, curve: Curve, low: float, high: float, single: int, double: int) -> None:
        define(name, polynomial(curve, low, high, single if bits == 24 else double), bits)

    def fit_ratio(name: str, curve: Curve, high: float, above: int, below: int) -> None:
        for part, terms in zip(("ABOVE", "BELOW"), rational(curve, high, above, below)):
            define(f"{name}_{part}", terms, bits)

    define_parts("LN2", mp.log(2), 2, bits)
    define_short("LN2", mp.log(2), bits)
    define_short("LOG10_2", mp.log10(2), bits)
    define_parts("STIRLING", (mp.log(2 * mp.pi) - 1) / 2, 2, bits)
    define_parts("LN10", mp.log(10), 2, bits)
    define_parts("TWO_THIRDS", mp.mpf(2) / 3, 2, bits)
    define_parts("HALF_PI", mp.pi / 2, 3, bits)
    fit("EXP_TAIL", lambda r: (mp.expm1(r) - r) / r**2, -0.347, 0.347, 6, 11)
    fit("LOG_TAIL", of_root(lambda s: (2 * mp.atanh(s) - 2 * s - 2 * s**3 / 3) / s**5), 0, 0.0295, 3, 8)
    fit("SIN_TAIL", of_root(lambda r: (mp.sin(r) - r) / r**3), 0, 0.63, 3, 6)
    fit("COS_TAIL", of_root(lambda r: (mp.cos(r) - 1) / r**2), 0, 0.63, 4, 7)
    fit("ASIN_TAIL", of_root(lambda x: (mp.asin(x) - x) / x**3), 0, 0.25, 6, 13)
    fit("ATAN_TAIL", of_root(lambda x: (mp.atan(x) - x) / x**3), 0, 1, 9, 21)
    fit("SCALED_ERFC", scaled_erfc, -1, 0.57 if bits == 24 else 0.81, 10, 24)
    fit("CBRT_GUESS", mp.cbrt, 1, 2, 3, 7)
    define("CBRT_OF_STEP", [mp.cosh(mp.log(2) / 3) - 1, mp.sinh(mp.log(2) / 3), mp.mpf(1)], bits)
    fit_ratio("STIRLING", of_root(stirling_rest), 1, *((4, 4) if bits == 24 else (10, 10)))
    fit_ratio("LGAMMA", lambda t: mp.loggamma(1 + t) / (t * (t - 1)), 2, *((4, 5) if bits == 24 else (8, 9)))
    fit_ratio("ERF", of_root(lambda x: mp.erf(x) / x), *((15.4, 6, 6) if bits == 24 else (35.2, 15, 15)))
    if bits == 24:
        define("TWICE_EXP2", polynomial(lambda r: 2 * mp.expm1(r * mp.log(2)) / r, -0.5, 0.5, 5), bits)


print("// Printed by fit_coefficients.py. Polynomials list the highest power first.\n\n#if BITS == 32")
section(24)
print("#else")
section(53)
print("#endif\n\n// The binary digits of 2/pi, after 64 zeros.")
with mp.workprec(1400):
    digits = f"{int(mp.ldexp(2 / mp.pi, 1216)):0320x}"
words = [f"0x{digits[at:at + 16]}UL" for at in range(0, 320, 16)]
print("#define TWO_OVER_PI_WORDS \\\n  " + ", \\\n  ".join(", ".join(words[at : at + 4]) for at in range(0, 20, 4)))

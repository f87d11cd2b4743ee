"""Times Halide's JIT from a new one-line pipeline to its first result."""

import statistics
import time

import halide


def milliseconds_to_first_result(constant: int) -> float:
    start = time.perf_counter()
    x, pipeline = halide.Var(), halide.Func()
    pipeline[x] = x * constant + 1
    pipeline.realize([16])
    return (time.perf_counter() - start) * 1000


warm = [milliseconds_to_first_result(constant) for constant in range(2, 42)][5:]
print(f"Halide's JIT, mean of {len(warm)} warm runs: {statistics.mean(warm):.1f} ms")

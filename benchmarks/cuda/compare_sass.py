#!/usr/bin/env python3
"""Compares the machine code that ptxas makes of Gantry's PTX and of nvcc's, for the common kernels.

It needs nvcc, ptxas and nvdisasm, and no GPU. Any arguments are the command that runs Gantry.
"""
import re
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
SUITE = HERE.parent / "kernels/common/suite.cl"
ARCHITECTURE = "sm_90"


def run(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True).stdout


def as_cuda(opencl: str) -> str:
    code = re.sub(r"kernel void nbody.*?\n}\n", "", opencl, flags=re.S)
    code = re.sub(r", local (\w+) \*(\w+)\) \{", r") { extern __shared__ \1 \2[];", code)
    for word, spelling in (("local", "__shared__"), ("static", "static __device__"), ("global", "")):
        code = re.sub(rf"\b{word} ", spelling + " ", code)
    return code


def measure(ptx: Path) -> dict[str, list[int]]:
    """Returns each kernel's registers, instructions and loads from global memory."""
    cubin = ptx.with_suffix(".cubin")
    log = run("ptxas", "-v", "-arch=" + ARCHITECTURE, ptx, "-o", cubin)
    registers = dict(re.findall(r"entry function '(\w+)'.*?Used (\d+) registers", log, re.S))
    counts = {}
    for name, code in re.findall(r"\n\.text\.(\w+):\n(.*?)(?=\n//-----|\Z)", run("nvdisasm", "-c", cubin), re.S):
        opcodes = re.findall(r"/\*[0-9a-f]{4}\*/\s+(?:@\S+ )?(\w+)", code)
        counts[name] = [int(registers[name]), len(opcodes) - opcodes.count("NOP"), opcodes.count("LDG")]
    return counts


with tempfile.TemporaryDirectory() as temporary:
    folder = Path(temporary)
    (folder / "suite.cu").write_text(as_cuda(SUITE.read_text()))
    run("nvcc", "-arch=" + ARCHITECTURE, "-include", HERE / "opencl.h", "-ptx", folder / "suite.cu", "-o", folder / "nvcc.ptx")
    run(*(sys.argv[1:] or [HERE.parent.parent / "gantry"]), "compile", SUITE, "--target", ARCHITECTURE, "-o", folder / "gantry.ptx")
    ours, theirs = measure(folder / "gantry.ptx"), measure(folder / "nvcc.ptx")

print("| kernel | registers | instructions | global loads |\n| --- | --- | --- | --- |")
for kernel in sorted(theirs):
    print(f"| {kernel} |", *(f"{mine} / {other} |" for mine, other in zip(ours[kernel], theirs[kernel])))

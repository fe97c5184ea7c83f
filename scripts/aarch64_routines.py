#!/usr/bin/env python3
"""Estimates the cost of each aarch64 routine beside the compiler's portable code.

qemu records the instructions that one call executes, loops unrolled and callees included, and
llvm-mca runs them through its model of each core. Prints Markdown tables. Fails unless the
assembly is ahead everywhere and a squaring takes at most 0.85 of a multiplication.
"""

import argparse
import re
import sys

from tracing import Architecture, print_table

CORES = ("cortex-a72", "neoverse-v2")
BACKENDS = ("aarch64", "portable")
MOST_SQUARE_PER_MUL = 0.85

# Limbs, routine and backend.
Call = tuple[int, str, str]


def for_the_model(instruction: str) -> str:
    """Makes calls and returns plain branches, which llvm-mca can model, to a valid target."""
    instruction = re.sub(r"\S+ <.*", ".", instruction.split("//")[0]).strip()
    return "br x30" if instruction == "ret" else re.sub(r"^bl(r?)\s", r"b\1 ", instruction)


AARCH64 = Architecture("aarch64", "cortex-a72", for_the_model)


def trace() -> dict[Call, list[str]]:
    traces = {}
    for name, code in AARCH64.trace("routines", "--package=csidh-fp").items():
        limbs, routine, backend = name.split()
        traces[int(limbs), routine, backend] = code
    return traces


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mca", default="llvm-mca", help="llvm-mca, version 19 or later")
    parser.add_argument("--limbs", type=int, nargs="+", help="default: those of every set")
    parser.add_argument("--cores", nargs="+", default=CORES, help="names for -mcpu")
    arguments = parser.parse_args()

    traces = trace()
    sizes = sorted({limbs for limbs, _, _ in traces})
    if not set(arguments.limbs or ()) <= set(sizes):
        parser.error(f"the limb counts are {sizes}")
    sizes = arguments.limbs or sizes
    routines = list(dict.fromkeys(routine for _, routine, _ in traces))
    costs = {
        call: [
            len(code),
            *(AARCH64.estimate(arguments.mca, core, code).cycles for core in arguments.cores),
        ]
        for call, code in traces.items()
        if call[0] in sizes
    }

    failures, rows, ratios = [], [], []
    for limbs in sizes:
        for routine in routines:
            pairs = list(
                zip(*(costs[limbs, routine, backend] for backend in BACKENDS), strict=True)
            )
            rows.append([str(limbs), f"`{routine}`", *(f"{a:.0f} / {b:.0f}" for a, b in pairs)])
            if any(ours >= theirs for ours, theirs in pairs):
                failures.append(f"{routine} is not ahead at {limbs} limbs")
        square, mul = costs[limbs, "square", "aarch64"], costs[limbs, "mul", "aarch64"]
        shares = [s / m for s, m in zip(square, mul, strict=True)]
        ratios.append([str(limbs), *(f"{share:.2f}" for share in shares)])
        if max(shares[1:]) > MOST_SQUARE_PER_MUL:
            failures.append(f"squaring is slow at {limbs} limbs")

    measures = ["instructions", *(f"{core} cycles" for core in arguments.cores)]
    print("Assembly / portable. Cycles are llvm-mca's estimates.\n")
    print_table(["limbs", "routine", *measures], rows)
    print("A squaring as a share of a multiplication, in assembly.\n")
    print_table(["limbs", *measures], ratios)
    for failure in failures:
        print(failure, file=sys.stderr)
    return int(bool(failures))


if __name__ == "__main__":
    sys.exit(main())

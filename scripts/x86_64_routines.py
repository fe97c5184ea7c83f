#!/usr/bin/env python3
"""Estimates the cost of a product on each x86-64 backend, for several processors.

qemu records the instructions that one call executes, loops unrolled and callees included, and
llvm-mca runs them through its model of each core. Prints a Markdown table.

llvm-mca treats the flags as one register, so it makes the two carry chains of ADX wait for each
other. Integers therefore get a range, from no waiting at all to the simulated time.
"""

import argparse
import re

from tracing import Architecture, Estimate, print_table

SETS = ("csidh-512", "csidh-1024", "csidh-2048")
CORES = ("haswell", "skylake", "icelake-server", "sapphirerapids", "znver2", "znver3", "znver4")
CORES_WITHOUT_ADX = ("haswell",)
PRODUCTS_AT_ONCE = (1, 2, 4)


def for_the_model(instruction: str) -> str:
    """Makes calls and returns plain jumps, which llvm-mca can model, to a valid target."""
    instruction = re.sub(r"\S+ <.*", ".", instruction.split("#")[0]).strip()
    if "nop" in instruction:
        return "nop"
    return re.sub(r"^(addr32 )?call\b", "jmp", "jmp ." if instruction == "ret" else instruction)


X86_64 = Architecture("x86_64", "Broadwell,check=off", for_the_model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mca", default="llvm-mca", help="llvm-mca, version 19 or later")
    parser.add_argument("--cores", nargs="+", default=CORES, help="names for -mcpu")
    arguments = parser.parse_args()

    traces = X86_64.trace("products", "--package=csidh-params", f"--features={','.join(SETS)}")

    def estimate(core: str, call: str) -> Estimate:
        return X86_64.estimate(arguments.mca, core, traces[call])

    rows = []
    for core in arguments.cores:
        backend = "portable" if core in CORES_WITHOUT_ADX else "x86_64-adx"
        for name in SETS:
            integer = estimate(core, f"{name} {backend} 1")
            low, high = integer.fewest_cycles, integer.cycles
            vector = [estimate(core, f"{name} x86_64-fma {n}").cycles / n for n in PRODUCTS_AT_ONCE]
            costs = " / ".join(f"{cost:.0f}" for cost in vector)
            gains = [f"{low / cost:.1f} to {high / cost:.1f}" for cost in (vector[0], vector[-1])]
            rows.append([core, f"`{name}`", f"{low:.0f} to {high:.0f}", costs, *gains])

    print("llvm-mca's estimates of cycles a product.")
    print(f"Integers are `portable` on {', '.join(CORES_WITHOUT_ADX)}, else `x86_64-adx`.\n")
    counts = " / ".join(map(str, PRODUCTS_AT_ONCE))
    gain_heads = [f"gain, {n} at once" for n in (PRODUCTS_AT_ONCE[0], PRODUCTS_AT_ONCE[-1])]
    print_table(["core", "set", "integers", f"FMA, {counts} at once", *gain_heads], rows)


if __name__ == "__main__":
    main()

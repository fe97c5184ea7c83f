#!/usr/bin/env python3
"""Checks in a program's machine code that no IFMA routine has a branch or a secret address.

    .ci/audit_ifma.py PROGRAM

Valgrind cannot run AVX-512, so each instruction of each routine is held to a short list. Those on
the list keep their data in vector registers, and address memory at a constant offset from a
pointer. A general register only gets another pointer plus a constant, or an entry of the list of
elements to pack. The only calls are those of subroutines, which are checked in the same way.
PROGRAM is `taint` of csidh-evidence, which also holds four faulty routines that must be found.
"""

import re
import subprocess
import sys

VECTOR = r"[xyz]mm\d+"
LOCAL = "(?:r8|r9|r10|r11|rax)"
ADDRESS = rf"\[(?:rdi|rsi|rdx|rcx|{LOCAL})(?:\+0x[0-9a-f]+)?\]"
MEMORY = rf"[A-Z]+ PTR {ADDRESS}"
OPERAND = rf"(?:{VECTOR}|{MEMORY}|0x[0-9a-f]+)"
ARITHMETIC = "vpmadd52luq|vpmadd52huq|vpaddq|vpsubq|vpandq|vpxor[dq]|vpsllq|vpsrlvq"
MOVES = "vmovdqu64|vpbroadcastq|vbroadcasti(?:32x4|64x4)|valignq|vpshufd|vpermi2q"
ROUTINE = re.compile(r"(?:csidh_params::csidh_set_\w+|taint::planted)::ifma::\w+")
FORMS = (
    rf"(?:{ARITHMETIC}|{MOVES}) {OPERAND}(?:,{OPERAND})*",
    rf"lea {LOCAL},{ADDRESS}",
    rf"call [0-9a-f]+ <{ROUTINE.pattern}>",
    # The compiler adds these: it finds the table, aligns the stack, and pads a function's end.
    r"lea rcx,\[rip\+0x[0-9a-f]+\] # \S+ <\S+::TABLE>|push rax|pop rax|int3",
    "vzeroupper|ret",
)
ALLOWED = re.compile("|".join(FORMS))
FROM_LIST = re.compile(rf"mov {LOCAL},QWORD PTR \[rsi(?:\+0x[0-9a-f]+)?\]")
TAKES_LISTS = re.compile(r"::pack_[24]$")

PLANTED = {f"taint::planted::ifma::{name}" for name in ("address", "branch", "call", "gather")}


def routines(program: str) -> dict[str, list[str]]:
    """The instructions of each routine, by its name."""
    command = ["objdump", "-d", "--demangle", "--no-show-raw-insn", "-M", "intel", program]
    listing = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    found = {}
    for function in listing.split("\n\n"):
        title, *lines = function.strip().splitlines() or [""]
        name = title.partition("<")[2].removesuffix(">:")
        if ROUTINE.fullmatch(name):
            found[name] = [" ".join(line.split()[1:]) for line in lines]
    return found


def faults(name: str, code: list[str]) -> list[str]:
    takes_lists = TAKES_LISTS.search(name)
    return [
        line
        for line in code
        if not (ALLOWED.fullmatch(line) or (takes_lists and FROM_LIST.fullmatch(line)))
    ]


def main() -> None:
    found = routines(sys.argv[1])
    faulty = {name: bad[0] for name, code in found.items() if (bad := faults(name, code))}
    if set(faulty) != PLANTED:
        sys.exit(f"only the planted routines should be refused, but these are: {faulty}")
    if set(found) == PLANTED:
        sys.exit("the program has no IFMA routine")
    count = sum(map(len, found.values()))
    print(f"ok [x86_64-ifma] {count} instructions in {len(found)} routines, and 4 planted faults")


if __name__ == "__main__":
    main()

"""Records with qemu what a program executes between marks, and estimates its cost with llvm-mca."""

import json
import re
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from measuring import ROOT

# A short routine is repeated to about this many instructions, so that filling the pipeline does
# not count.
SIMULATED_INSTRUCTIONS = 10_000


def output(*command: str | Path, stdin: str | None = None) -> str:
    return subprocess.run(
        command, input=stdin, stdout=subprocess.PIPE, text=True, check=True, cwd=ROOT
    ).stdout


@dataclass(frozen=True)
class Estimate:
    cycles: float
    # The cycles if no instruction had to wait for the result of another.
    fewest_cycles: float


@dataclass(frozen=True)
class Architecture:
    name: str
    # The processor that qemu emulates.
    emulated: str
    # Rewrites an instruction of objdump's listing for llvm-mca.
    for_the_model: Callable[[str], str]

    def build(self, example: str, *selection: str) -> str:
        """The path of an example, linked at fixed addresses and with `memcpy` in its listing."""
        command = f"cargo rustc --release --target {self.name}-unknown-linux-gnu"
        command += f" --example {example} --message-format json-render-diagnostics"
        linking = ["-Ctarget-feature=+crt-static", "-Crelocation-model=static"]
        messages = map(
            json.loads, output(*command.split(), *selection, "--", *linking).splitlines()
        )
        return next(str(m["executable"]) for m in messages if m.get("executable"))

    def trace(self, example: str, *selection: str) -> dict[str, list[str]]:
        """Each line that an example prints, with the instructions between its pair of marks.

        A mark is a call of the example's function `mark`. `selection` goes to cargo.
        """
        program = self.build(example, *selection)
        qemu = f"qemu-{self.name}"
        renamed = "-one-insn-per-tb" in output(qemu, "-h")
        stepping = "-one-insn-per-tb" if renamed else "-singlestep"
        with tempfile.TemporaryDirectory() as folder:
            log = Path(folder) / "log"
            options = ["-cpu", self.emulated, stepping, "-d", "exec,nochain"]
            names = output(qemu, *options, "-D", log, program).splitlines()
            stretches = marked_addresses(log, f"{len(example)}{example}4mark")
        listing = output(f"{self.name}-linux-gnu-objdump", "-d", "--no-show-raw-insn", program)
        lines = re.findall(r"^ *([0-9a-f]+):\t(.*)", listing, re.MULTILINE)
        instructions = {int(address, 16): text for address, text in lines}
        return {
            name: [self.for_the_model(instructions[address]) for address in stretch]
            for name, stretch in zip(names, stretches, strict=True)
        }

    def estimate(self, mca: str, core: str, instructions: list[str]) -> Estimate:
        times = 1 + SIMULATED_INSTRUCTIONS // len(instructions)
        options = f"-mtriple={self.name} -mcpu={core} -iterations={times}"
        options += " -all-views=0 -summary-view"
        report = output(mca, *options.split(), stdin="\n".join(instructions))
        total, bound = (
            float(report.split(label)[1].split()[0])
            for label in ("Total Cycles:", "Block RThroughput:")
        )
        return Estimate(total / times, bound)


def marked_addresses(log: Path, mark: str) -> list[list[int]]:
    """The addresses that qemu logged between each pair of calls of the symbol `mark`."""
    stretches: list[list[int]] = [[]]
    marking = False
    for line in log.read_text().splitlines():
        was_marking, marking = marking, mark in line
        if not marking:
            if was_marking:
                stretches.append([])
            stretches[-1].append(int(line.split("/")[1], 16))
    return stretches[1::2]


def print_table(heads: list[str], rows: list[list[str]]) -> None:
    for row in [heads, ["---"] * len(heads), *rows]:
        print("|", " | ".join(row), "|")
    print()

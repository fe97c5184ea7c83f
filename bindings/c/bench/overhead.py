#!/usr/bin/env python3
"""Measures what each binding adds to the library's time for an exchange.

    overhead.py LIBRARY_COMMAND NAME=COMMAND...

`.ci/run overhead` builds the commands and runs this. Each is a stopwatch: it gets the
texts of a secret and a public key file as arguments, and for each line of its input it runs one
exchange and prints the nanoseconds. All run on one core, in turns, on the same keys and, through
`same_points.c`, the same points. The result is the median of the ratios within a turn, and the
script fails if one is above the limit.
"""

import json
import os
import shlex
import statistics
import subprocess
import sys
from pathlib import Path

FIXTURES = Path(__file__).resolve().parents[3] / "tests" / "fixtures"
TURNS = {"csidh-512": 200, "csidh-1024": 60, "csidh-2048": 30}
LIMIT = 1.03


def start(command: str, name: str) -> subprocess.Popen[bytes]:
    fixture = json.loads((FIXTURES / f"{name}.json").read_text())["keyspaces"]["ctidh"]
    arguments = [*shlex.split(command), fixture["secret"], fixture["public"]]
    return subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)


def time_once(stopwatch: subprocess.Popen[bytes]) -> int:
    assert stopwatch.stdin and stopwatch.stdout
    stopwatch.stdin.write(b"\n")
    return int(stopwatch.stdout.readline())


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    bindings = dict(argument.split("=", 1) for argument in sys.argv[2:])
    worst = 0.0
    print("| set | library, ms |", " | ".join(bindings), "|")
    print("| --- " * (len(bindings) + 2) + "|")
    for name, turns in TURNS.items():
        stopwatches = [start(command, name) for command in [sys.argv[1], *bindings.values()]]
        rows = [[time_once(stopwatch) for stopwatch in stopwatches] for _ in range(turns)]
        library, *others = zip(*rows, strict=True)
        for stopwatch in stopwatches:
            stopwatch.communicate()
        ratios = [
            statistics.median(ours / base for ours, base in zip(times, library, strict=True))
            for times in others
        ]
        cells = " | ".join(f"{ratio - 1:+.1%}" for ratio in ratios)
        print(f"| `{name}` | {statistics.median(library) / 1e6:.1f} | {cells} |")
        worst = max(worst, *ratios)
    if worst > LIMIT:
        sys.exit(f"a binding adds more than {LIMIT - 1:.0%}")


if __name__ == "__main__":
    main()

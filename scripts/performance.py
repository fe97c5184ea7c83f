#!/usr/bin/env python3
"""Measures every set and the field routines, prints the tables, and draws docs/performance.svg.

It compares a vector backend of x86-64 with the slower ones, so it needs a processor with them all,
and matplotlib.
"""

import argparse
import json
import statistics
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import matplotlib.pyplot as plt
from measuring import ROOT, Comparison, Stopwatch, build, heading, pin_to_one_core, row

BACKENDS = ("x86_64-ifma", "x86_64-fma", "x86_64-adx")
ROUTINE_SETS = ("csidh-512", "csidh-1024", "csidh-2048", "csidh-4096")
ROUTINES = (("mul", 1), ("mul", 2), ("mul", 4), ("sqr", 1), ("sqr", 4), ("product", 4), ("add", 1))


@dataclass
class SetTimes:
    """The nanoseconds of each run on one backend."""

    name: str
    validations: list[float] = field(default_factory=list)
    actions: list[float] = field(default_factory=list)

    def exchanges(self) -> list[float]:
        return [sum(parts) for parts in zip(self.validations, self.actions, strict=True)]


def stopwatch(release: Path, backend: str) -> Stopwatch:
    return Stopwatch(release, {"CSIDH_BACKEND": backend})


def milliseconds(times: list[float]) -> float:
    return statistics.median(times) / 1e6


def time_set(name: str, watches: list[Stopwatch], runs: int) -> list[SetTimes]:
    """Exchanges on fresh keys. The backends take turns, in alternating order."""
    sides = [(watch, SetTimes(name)) for watch in watches]
    for run in range(runs):
        for watch, times in sides if run % 2 else reversed(sides):
            validation, action = map(float, watch.ask("exchange", name))
            times.validations.append(validation)
            times.actions.append(action)
    return [times for _, times in sides]


def time_sets(release: Path, backends: Sequence[str], runs: int) -> list[SetTimes]:
    """Returns the times of the first backend, and prints its gain over the others."""
    listed = json.loads(subprocess.check_output([release / "csidh", "list", "--json"]))
    sets = sorted((entry["bits"], entry["name"]) for entry in listed if entry["bits"] > 64)
    watches = [stopwatch(release, backend) for backend in backends]
    heading("set", "validation, ms", "action, ms", *(f"with `{name}`" for name in backends[1:]))
    times = []
    for bits, name in sets:
        own, *others = time_set(name, watches, max(runs, runs * 4096 // bits))
        cells = (f"{milliseconds(own.validations):.1f}", f"{milliseconds(own.actions):.0f}")
        gains = (Comparison(other.exchanges(), own.exchanges()).ratio() for other in others)
        row(f"`{name}`", *cells, *gains)
        times.append(own)
    return times


def draw(times: list[SetTimes]) -> None:
    plt.rcParams.update({"svg.fonttype": "none", "svg.hashsalt": "csidh"})
    figure, axes = plt.subplots(figsize=(7, 4.5), layout="constrained")
    names = [entry.name for entry in times]
    validations = [milliseconds(entry.validations) for entry in times]
    axes.scatter(validations, names, label="validation", marker="s")
    actions = [milliseconds(entry.actions) for entry in times]
    axes.scatter(actions, names, label="action, default key space")
    axes.set(xscale="log", xlabel="milliseconds on one core")
    axes.xaxis.set_major_formatter("{x:g}")
    axes.invert_yaxis()
    axes.grid(alpha=0.3)
    axes.legend()
    figure.savefig(ROOT / "docs" / "performance.svg", metadata={"Date": None, "Creator": None})


def print_routines(release: Path, backends: Sequence[str]) -> None:
    """The fifth percentile of runs in turn: a core that is shared has no throughput of its own."""
    watches = {name: stopwatch(release, name) for name in (*backends, "portable")}
    heading("set", "backend", *(f"{routine} × {ways}" for routine, ways in ROUTINES))
    for name in ROUTINE_SETS:
        cells = [(backend, *routine) for backend in watches for routine in ROUTINES]
        turns = [
            [watches[backend].nanoseconds(routine, name, ways) for backend, routine, ways in cells]
            for _ in range(20)
        ]
        times = iter(sorted(runs)[1] for runs in zip(*turns, strict=True))
        for backend in watches:
            row(f"`{name}`", f"`{backend}`", *(f"{next(times) / n:.0f}" for _, n in ROUTINES))


def print_batch(release: Path) -> None:
    batch = partial(Stopwatch(release).nanoseconds, "batch")
    times = Comparison.interleaved([(partial(batch, 1), partial(batch, 2))] * 7)
    print(f"\nThroughput of a batch on two threads over one: {times.ratio()}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="runs at 4096 bits")
    parser.add_argument("--backend", choices=BACKENDS[:-1], default=BACKENDS[0])
    options = parser.parse_args()
    release, backends = build(), BACKENDS[BACKENDS.index(options.backend) :]
    print_batch(release)
    pin_to_one_core()
    draw(time_sets(release, backends, max(options.runs, 2)))
    print_routines(release, backends)


if __name__ == "__main__":
    main()

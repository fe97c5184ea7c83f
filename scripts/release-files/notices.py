"""Prints the licences of everything that a release's binaries contain.

cargo-bundle-licenses finds those of the crates, from the lock file. The runtimes of Rust and of C
are not in that file, so their notices come from the toolchains that supply them.
"""

import json
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any

from html2text import html2text

ROOT = Path(__file__).resolve().parents[2]
SHIPPED = ["crates/csidh-cli", "bindings/c", "bindings/python"]
# The tool lists the dependencies of every target, and only UEFI has this one.
NEVER_LINKED = {"r-efi"}
# The tool does not recognise these files by their names.
UNUSUAL_FILES = {("encoding_rs", "BSD-3-Clause"): "LICENSE-WHATWG"}
C_RUNTIMES = {
    "musl, in the program for Linux": "lib/libc/musl/COPYRIGHT",
    "LLVM's libunwind, in the files for musl": "lib/libunwind/LICENSE.TXT",
    "Zig's runtime routines": "LICENSE",
    "The runtime of MinGW-w64, in the files for Windows": "lib/libc/mingw/COPYING",
}


def cargo(folder: Path, *arguments: str) -> Any:
    command = ["cargo", *arguments]
    return json.loads(subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout)


def crates() -> Iterator[tuple[str, str]]:
    """Yields each licence text once, after the crates that have it."""
    packages = cargo(ROOT, "metadata", "--locked", "--format-version=1")["packages"]
    folders = {p["name"]: Path(p["manifest_path"]).parent for p in packages if p["source"]}
    users = defaultdict(set)
    for folder in SHIPPED:
        bundle = cargo(ROOT / folder, "bundle-licenses", "--format=json", "--prefer=MIT")
        for crate in bundle["third_party_libraries"]:
            name = crate["package_name"]
            for licence in crate["licenses"] if name in folders.keys() - NEVER_LINKED else []:
                text = licence["text"]
                if text == "NOT FOUND":
                    text = (folders[name] / UNUSUAL_FILES[name, licence["license"]]).read_text()
                users[text.strip()].add(f"{name} {crate['package_version']}")
    yield from sorted(("\n".join(sorted(names)), text) for text, names in users.items())


def runtimes() -> Iterator[tuple[str, str]]:
    for title, path in C_RUNTIMES.items():
        yield title, files("ziglang").joinpath(path).read_text()
    sysroot = Path(subprocess.check_output(["rustc", "--print=sysroot"], text=True).strip())
    page = sysroot / "share/doc/rust/COPYRIGHT-library.html"
    yield "Rust's standard library", html2text(page.read_text())


def main() -> None:
    print("The binaries of csidh-nike contain some or all of the software below.")
    for title, text in [*crates(), *runtimes()]:
        print("", "=" * 80, title, "-" * 80, text.strip(), sep="\n")


if __name__ == "__main__":
    main()

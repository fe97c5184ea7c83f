#!/usr/bin/env python3
"""Runs the Bash blocks of docs/recipes.md, and checks their results. It needs gpg and wg."""

import argparse
import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path

RECIPES = Path(__file__).resolve().parent.parent / "docs" / "recipes.md"


def bash(folder: Path, script: str) -> str:
    return subprocess.check_output(["bash", "-ec", script], cwd=folder, text=True).strip()


def wireguard(root: Path, make_key: str, write_keys: str) -> None:
    """A hub with two peers, each of which has the hub as its only peer."""
    links = {"hub": ["left", "right side"], "left": ["hub"], "right side": ["hub"]}
    names = {}
    for host in links:
        (root / host / "peers").mkdir(parents=True)
        bash(root / host, make_key)
        names[bash(root / host, "wg genkey | wg pubkey | tee host.wg")] = host

    keys = {}
    for host, peers in links.items():
        for peer in peers:
            for suffix in ("pub", "wg"):
                shutil.copy(root / peer / f"host.{suffix}", root / host / f"peers/{peer}.{suffix}")
        config = root / host / "psk.conf"
        config.touch()
        config.chmod(0o644)
        bash(root / host, write_keys)
        assert config.stat().st_mode & 0o077 == 0
        for public, key in re.findall("PublicKey = (.+)\nPresharedKey = (.+)", config.read_text()):
            # `wg pubkey` reads a key with the same parser as `wg addconf`.
            subprocess.check_output(["wg", "pubkey"], input=key, text=True)
            keys[host, names[public]] = key
    assert all(keys[host, peer] == keys[peer, host] for host in links for peer in links[host])
    assert len(set(keys.values())) == 2


def wireguard_with_a_file_missing(hub: Path, write_keys: str) -> None:
    """A run that fails keeps the keys of the last one, and leaves nothing behind."""
    (hub / "peers" / "left.wg").unlink()
    names, config = set(hub.iterdir()), (hub / "psk.conf").read_text()
    run = subprocess.run(["bash", "-c", write_keys], cwd=hub, capture_output=True, check=False)
    assert run.returncode != 0 and b"left.wg" in run.stderr
    assert (set(hub.iterdir()), (hub / "psk.conf").read_text()) == (names, config)


def passphrase(root: Path, recipe: str) -> None:
    home = root / "gnupg"
    home.mkdir(mode=0o700)
    (home / "gpg.conf").write_text("batch\nquiet\npinentry-mode loopback\npassphrase example\n")
    os.environ["GNUPGHOME"] = str(home)
    bash(root, "csidh keygen -o bob.key")
    bash(root, "csidh pubkey bob.key -o bob.pub")
    try:
        bash(root, recipe)
    finally:
        bash(root, "gpgconf --kill gpg-agent")
    assert b"SECRET KEY" not in (root / "alice.key.gpg").read_bytes()
    bobs = bash(root, "csidh derive --secret bob.key --peer alice.pub")
    assert (root / "shared.hex").read_text() == bobs + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder that holds the csidh program")
    os.environ["PATH"] = f"{parser.parse_args().folder.resolve()}{os.pathsep}{os.environ['PATH']}"
    make_key, write_keys, encrypt = re.findall("```bash\n(.*?)```", RECIPES.read_text(), re.DOTALL)
    with tempfile.TemporaryDirectory() as folder:
        wireguard(Path(folder), make_key, write_keys)
        wireguard_with_a_file_missing(Path(folder) / "hub", write_keys)
        passphrase(Path(folder), encrypt)
    print("The shell recipes work.")


if __name__ == "__main__":
    main()

"""Checks the given files, or all, with clang-format, clang-tidy, shellcheck, pyflakes and mypy."""

import argparse
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from project import BUILD, TOP, build, targets

Command = list[str | Path]


def all_files() -> list[Path]:
    rooms = [room for room in TOP.iterdir() if room.name not in (".git", "dist") and not room.name.startswith("build")]
    return [file for room in rooms for file in (room, *room.rglob("*")) if file.is_file()]


def tidy_commands(files: list[Path]) -> Iterator[Command]:
    """Each file is checked once: natively if it builds there, else for MinGW."""
    left = {file for file in files if file.suffix == ".c"}
    for folder in "native", "x64":
        if not left:
            return
        build(folder, [target for target in targets(folder) if target["type"] == "custom"])  # generated headers
        entries = json.loads((BUILD / folder / "compile_commands.json").read_text())
        here = left & {Path(entry["directory"], entry["file"]).resolve() for entry in entries}
        left -= here
        for file in sorted(here):
            yield ["clang-tidy-22", "--quiet", "-p", BUILD / folder, file]
    if left:
        sys.exit("dev: no target builds " + ", ".join(map(str, sorted(left))))


def passes(command: Command) -> bool:
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
    if done.returncode:
        print(done.stdout, end="")
    return not done.returncode


parser = argparse.ArgumentParser(prog="./dev lint", description=__doc__)
parser.add_argument("files", nargs="*", type=Path, metavar="FILE")
files = [file.resolve() for file in parser.parse_args().files] or all_files()
for file in files:
    if not file.is_file():
        parser.error(f"{file} is not a file")

os.environ["MYPYPATH"] = f"{TOP}/scripts:{TOP}/tests/command"
scripts = [file for file in files if file.suffix == ".py"]
commands: list[Command] = [
    [*tool, *chosen]
    for tool, chosen in (
        (["clang-format-22", "--dry-run", "--Werror"], [file for file in files if file.suffix in (".c", ".h")]),
        (["shellcheck"], [file for file in files if file.read_bytes().startswith(b"#!/usr/bin/env bash")]),
        ([sys.executable, "-m", "pyflakes"], scripts),
        (["mypy", "--strict", f"--cache-dir={BUILD / 'mypy'}"], scripts),
    )
    if chosen
]
with ThreadPoolExecutor(os.cpu_count()) as pool:
    results = list(pool.map(passes, [*commands, *tidy_commands(files)]))
print(f"lint: {results.count(True)} checks passed, {results.count(False)} failed")
sys.exit(not all(results))

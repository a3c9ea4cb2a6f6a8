"""The build folders, and building in them."""

import contextlib
import fcntl
import json
import subprocess
import sys
from collections.abc import Container, Iterable, Iterator
from pathlib import Path
from typing import Any

Target = dict[str, Any]

TOP = Path(__file__).resolve().parent.parent
BUILD = TOP / "build"
PREBUILT = TOP / "prebuilt"  # holds the files of each build directory, in a bundle from ./dev bundle
IS_BUNDLE = PREBUILT.is_dir()
# A GCC from outside the system may bring an older C library of its own, which the system's libraries do not link with.
SYSTEM_LIBRARIES = ["-Dc_args=--sysroot=/", "-Dc_link_args=--sysroot=/"]
FOLDERS: dict[str, list[str | Path]] = {
    "x64": ["--cross-file", TOP / "cross-mingw.txt"],
    "x32": ["--cross-file", TOP / "cross-mingw32.txt"],
    "native": [*SYSTEM_LIBRARIES],
    "sanitized": [*SYSTEM_LIBRARIES, "-Db_sanitize=address,undefined", "-Db_lundef=false"],
    "threaded": [*SYSTEM_LIBRARIES, "-Db_sanitize=thread", "-Db_lundef=false"],
    "fuzz": ["--native-file", TOP / "tests/fuzz/clang.txt", "-Db_sanitize=address,undefined", "-Db_lundef=false",
             "-Doptimization=1"],
}


def run(*command: str | Path, cwd: Path | None = None) -> None:
    """Ends this script if the command fails; the command has said why."""
    if subprocess.run(command, cwd=cwd).returncode:
        sys.exit(f"dev: {command[0]} failed")


def run_quietly(*command: str | Path, cwd: Path | None = None) -> None:
    """The same, and shows the command's output only if it fails."""
    done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace", cwd=cwd)
    if done.returncode:
        sys.exit(f"{done.stdout}\ndev: {command[0]} failed")


@contextlib.contextmanager
def alone_in(folder: str) -> Iterator[Path]:
    """Two builds in one folder would spoil each other's files."""
    BUILD.mkdir(exist_ok=True)
    with open(BUILD / f"{folder}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield BUILD / folder


def targets(folder: str) -> list[Target]:
    """Meson's description of each target of a build folder, which is set up or refreshed first."""
    if IS_BUNDLE:
        if not (PREBUILT / folder).is_dir():
            sys.exit(f"dev: this bundle has no {folder} programs")
        return [{"name": file.stem, "type": "executable" if file.suffix == ".exe" else "shared library",
                 "filename": [str(file)]} for file in sorted((PREBUILT / folder).iterdir())]
    with alone_in(folder) as path:
        if (path / "build.ninja").exists():
            run_quietly("ninja", "-C", path, "build.ninja")
        else:
            run_quietly("meson", "setup", path, TOP, "-Dwerror=true", *FOLDERS[folder])
        return list(json.loads((path / "meson-info/intro-targets.json").read_text()))


def build(folder: str, chosen: Iterable[Target]) -> list[Path]:
    """Builds the chosen targets and returns their files."""
    files = [Path(name) for target in chosen for name in target["filename"]]
    if files and not IS_BUNDLE:
        quiet = [] if sys.stdout.isatty() else ["--quiet"]
        with alone_in(folder) as path:
            run("ninja", *quiet, *(file.relative_to(path) for file in files), cwd=path)
    return files


def build_files(folder: str, names: Container[str]) -> list[Path]:
    """Builds the targets whose files have these names."""
    return build(folder, [target for target in targets(folder) if Path(target["filename"][0]).name in names])


def build_room(folder: str, room: str, kind: str) -> list[Path]:
    """Builds the targets of one kind, "shared" or "executable", that a top-level folder of the source defines."""
    return build(folder, [target for target in targets(folder)
                          if target["type"].startswith(kind) and Path(target["defined_in"]).is_relative_to(TOP / room)])

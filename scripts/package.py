"""Makes the release: a tarball of the stripped DLLs, the command, the benchmark, the manual and the licences."""

import argparse
import json
import re
import shutil
import sys
import tarfile
import tempfile
from pathlib import Path

from project import BUILD, TOP, build_files, build_room, run

STRIP = {"x64": "x86_64-w64-mingw32-strip", "x32": "i686-w64-mingw32-strip", "native": "strip"}

# What is compiled in, and the Debian package that has its notice.
NOTICES = {
    "volk": "libvulkan-volk-dev",
    "Vulkan-Headers": "libvulkan-dev",
    "SPIRV-Headers": "spirv-headers",
    "xxHash": "libxxhash-dev",
    "stb": "libstb-dev",
    "MinGW-w64": "mingw-w64-common",
    "GCC-runtime": "gcc-mingw-w64-base",
}


def add_stripped(files: list[Path], folder: str, destination: Path) -> None:
    destination.mkdir(parents=True)
    for file in files:
        run(STRIP[folder], "-o", destination / file.name, file)


def add_licences(destination: Path) -> None:
    (destination / "cited").mkdir(parents=True)
    for name, package in NOTICES.items():
        notice = Path("/usr/share/doc", package, "copyright")
        if not notice.exists():
            sys.exit(f"dev: the package must carry {name}'s licence, and {notice} is missing")
        shutil.copy(notice, destination / f"{name}.txt")
        # Debian's notices leave out the licences that all its systems have.
        for common in re.findall(r"/usr/share/common-licenses/[\w.-]*\w", notice.read_text()):
            if Path(common).exists():
                shutil.copy(common, destination / "cited" / f"{Path(common).name}.txt")


def without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = ""
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    return member


def write_archive(tree: Path, name: str, output_directory: Path) -> Path:
    """Returns NAME.tar.gz, which holds `tree` as the directory NAME."""
    output_directory.mkdir(parents=True, exist_ok=True)
    partial = output_directory / f"{name}.partial"
    with tarfile.open(partial, "w:gz", compresslevel=6) as archive:
        archive.add(tree, name, filter=without_owner)
    return partial.rename(output_directory / f"{name}.tar.gz")


def make(destination: Path) -> Path:
    """Returns the tarball. Launchers take every file in x64/ and x32/ for a DLL, so those hold nothing else."""
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch)
        for folder in "x64", "x32":
            add_stripped(build_room(folder, "src", "shared"), folder, tree / folder)
            add_stripped(build_files(folder, ["decant-bench.exe"]), folder, tree / "bench" / folder)
        add_stripped(build_files("native", ["decant"]), "native", tree / "bin")
        run("patchelf", "--remove-rpath", tree / "bin/decant")  # some builds of GCC add their own folder
        (tree / "share/man/man1").mkdir(parents=True)
        shutil.copy(TOP / "tools/decant/decant.1", tree / "share/man/man1")
        shutil.copytree(TOP / "docs", tree / "docs")
        for file in (TOP / "LICENSE", *TOP.glob("*.md")):
            shutil.copy(file, tree)
        add_licences(tree / "licences")

        name = "decant-" + json.loads((BUILD / "native/meson-info/intro-projectinfo.json").read_text())["version"]
        return write_archive(tree, name, destination)


if __name__ == "__main__":
    argparse.ArgumentParser(prog="./dev package", description=__doc__).parse_args()
    print(make(TOP / "dist").relative_to(TOP))

"""Builds an archive in which ./dev test, ./dev bench and ./dev demo run on a machine without compilers."""

import argparse
import shutil
import tempfile
from pathlib import Path

import wine
from package import add_licences, add_stripped, write_archive
from project import PREBUILT, TOP, build, build_files, targets

BINARY_TYPES = "executable", "shared library"
LAYERS = ["counter", "faults"]
# hiding.py reads the tables of optional features from the source.
SOURCE_FILES = ["dev", "LICENSE", "docs/testing.md", "docs/performance.md", "src/vk/extensions.c"]


def create_bundle(output_directory: Path, architectures: list[str]) -> Path:
    """Returns the archive."""
    with tempfile.TemporaryDirectory() as temporary_directory:
        tree = Path(temporary_directory)
        prebuilt = tree / PREBUILT.name
        for architecture in architectures:
            binaries = [target for target in targets(architecture) if target["type"] in BINARY_TYPES]
            add_stripped(build(architecture, binaries), architecture, prebuilt / architecture)
            shutil.copytree(wine.dxvk(architecture), prebuilt / "dxvk" / architecture)
        libraries = build_files("native", [f"lib{layer}.so" for layer in LAYERS])
        add_stripped(libraries, "native", prebuilt / "native")
        for library in libraries:
            shutil.copy(library.with_name(library.stem.removeprefix("lib") + ".json"), prebuilt / "native")
        for file in (*(TOP / name for name in SOURCE_FILES), *TOP.glob("scripts/*.py")):
            (tree / file.relative_to(TOP)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, tree / file.relative_to(TOP))
        add_licences(tree / "licences")
        return write_archive(tree, "decant-bundle", output_directory)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="./dev bundle", description=__doc__)
    parser.add_argument("--on", action="append", choices=["x64", "x32"], help="include only this architecture")
    print(create_bundle(TOP / "dist", parser.parse_args().on or ["x64", "x32"]).relative_to(TOP))

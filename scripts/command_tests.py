"""Runs the tests of the `decant` command and of the release: the test_ functions of tests/command/test_*.py."""

import importlib
import sys
import tempfile
import traceback
from collections.abc import Callable, Iterator
from pathlib import Path

from project import TOP
from vulkan import Environment

FOLDER = TOP / "tests/command"


def run(filters: list[str], get_desktop: Callable[[], Environment]) -> Iterator[tuple[str, str | None, str]]:
    """Yields the name, the fault if any, and the output of each test."""
    sys.path.insert(0, str(FOLDER))
    for file in sorted(FOLDER.glob("test_*.py")):
        for claim, test in vars(importlib.import_module(file.stem)).items():
            name = f"command/decant/{file.stem.removeprefix('test_')}/{claim.removeprefix('test_')}"
            if not claim.startswith("test_") or not any(text in name for text in filters):
                continue
            fault, output = None, ""
            with tempfile.TemporaryDirectory(prefix="decant-test-") as scratch:
                try:
                    test(importlib.import_module("home").Home(Path(scratch).resolve(), get_desktop))
                except Exception:
                    fault, output = "expectation", traceback.format_exc(limit=-3)
            yield name, fault, output

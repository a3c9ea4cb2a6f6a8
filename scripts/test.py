"""Builds and runs the tests. A test is named PASS/SUITE/FILE/CLAIM, and runs if its name contains a FILTER."""

import argparse
import contextlib
import functools
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

import command_tests
import hiding
import vulkan
import wine
from bench_process import no_op_device
from project import BUILD, IS_BUNDLE, Target, build, build_files, targets
from test_process import CHECKS, VALIDATION_LAYER, fault_layer, find_fault, run_tests
from vulkan import Environment

# The paths that a GPU takes. Lavapipe would spend seconds on each generic shader, so only one pass has those.
AS_GPU = {"DECANT_SOFTWARE_TUNING": "off", "DECANT_SHADER_FORM": "specialised"}

# The fault layer is a 64-bit library, and the files that need it bring a GPU of their own.
ON_ANY_GPU = "(?!.*/(faults|minimal)/)"
IN_64_BITS = "(?!.*/exhaustion/)"
# These files depend on the fault layer's imitation of a GPU, or on how lavapipe uses the heap.
ON_HOST_GPU = ON_ANY_GPU + IN_64_BITS
DRAWING = "(?!.*/(long_runs|no_driver|settings_file)/)" + ON_ANY_GPU + IN_64_BITS


class Pass(NamedTuple):
    folder: str
    tests: str  # a pattern for SUITE/FILE/CLAIM
    settings: Environment
    hides: Callable[[str], list[str]] | None = None  # which optional parts of Vulkan, from a test


PASSES = {
    "native": Pass("sanitized", "", AS_GPU),
    "x64": Pass("x64", IN_64_BITS, AS_GPU),
    "races": Pass("threaded", "core/threads/|harness/canary/notices_race", AS_GPU),
    "x32": Pass("x32", ON_ANY_GPU, {}, hiding.one_spared_by),
    "generic": Pass("x64", DRAWING + "d3d9", AS_GPU | {"DECANT_SHADER_FORM": "generic"}),
    "bare": Pass("x64", DRAWING + f"(?!.*({hiding.PAST_THE_MINIMUM}))d3d", AS_GPU, hiding.spared_by),
    "command": Pass("sanitized", "", {}),
}
NATIVE_FOLDERS = "sanitized", "threaded"


def without(part: str) -> Pass:
    spares = f"(?!.*({hiding.NEEDED_BY[part]}))" if part in hiding.NEEDED_BY else ""
    suites = "d3d[89]" if part in hiding.FOR_LEVEL_11 else "d3d"
    return Pass("x64", DRAWING + "(?!.*/bad_calls/)" + spares + suites, AS_GPU, lambda test: [part])


# These run only when asked for.
SINGLY = {f"without/{part}": without(part) for part in hiding.PARTS}

# No test may depend on what ran before it.
CACHES = {"DECANT_CACHE": "off", "XDG_CACHE_HOME": str(BUILD / "cache")}
# Tests that share a process would each load LLVM and the validation layer again.
KEEP_DRIVERS_LOADED = {"VK_LOADER_DISABLE_DYNAMIC_LIBRARY_UNLOADING": "1"}


def names_in_source(target: Target) -> Iterator[str]:
    """Lets a filter rule out a suite without building it."""
    for source in (Path(name) for group in target["target_sources"] for name in group.get("sources", [])):
        for claim in re.findall(r"^\w*TEST\w*\((?:\w+, )?(\w+)", source.read_text(), re.MULTILINE):
            yield f"{source.stem}/{claim}"


def run_pass(
    name: str, options: argparse.Namespace, get_desktop: Callable[[], Environment], stack: contextlib.ExitStack
) -> Iterator[tuple[str, str | None, str]]:
    """Yields the name, the fault if any, and the output of each test of a pass."""
    if name == "command":
        if options.layer == "decant":
            yield from command_tests.run(options.filter or [""], get_desktop)
        return
    folder, pattern, settings, hides = (PASSES | SINGLY)[name]
    is_native = folder in NATIVE_FOLDERS
    pattern = options.excluded + (ON_HOST_GPU if options.gpu else "") + pattern
    for target in targets(folder):
        if target["type"] != "executable" or not target["name"].startswith("test-"):
            continue
        suite = target["name"].removeprefix("test-")

        def wanted(test: str) -> bool:
            return bool(re.match(pattern, f"{suite}/{test}")) and any(
                text in f"{name}/{suite}/{test}" for text in options.filter or [""])

        if not IS_BUNDLE and not wanted("") and not any(map(wanted, names_in_source(target))):
            continue
        program = build(folder, [target])[0]
        if is_native:
            command, environment = [str(program)], dict(os.environ)
        else:
            command, overrides = wine.install(program, folder, options.layer, suite)
            environment = get_desktop() | overrides | KEEP_DRIVERS_LOADED
            environment["TEST_PLUGIN"] = f"Z:{build_files(folder, ['plugin.dll'])[0]}"
        driver = vulkan.select_host_gpu(is_on_screen=False) if options.gpu else vulkan.select_mesa_driver("lvp")
        environment = environment | driver | settings | CACHES
        if options.no_op:
            environment |= no_op_device("vangogh")
        elif options.layer == "decant" and name != "races":  # the layer's locks would order the threads
            environment |= CHECKS
            if name == "bare" and not options.gpu:  # on the weakest GPU that offers what the suite asks for
                environment |= stack.enter_context(fault_layer(is_minimal=suite in ("d3d8", "d3d9")))
        listing = subprocess.run([*command, "--list"], env=environment, capture_output=True, text=True)
        if listing.returncode:
            yield f"{name}/{suite}", "does not start", listing.stdout + listing.stderr
        tests = sorted(filter(wanted, listing.stdout.split()))
        hidden = {test: hides(f"{suite}/{test}") for test in tests if hides}
        # A native test has a process of its own, so that a leak is charged to the right test.
        for test, output in run_tests(command, environment, tests, hidden, together=not is_native):
            fault = find_fault(test, output)
            if fault and len(hidden.get(test, [])) == 1:
                fault += f", without {hidden[test][0]}"
            yield f"{name}/{suite}/{test}", fault, re.sub(r"@@ (begin .*|end|failed)\s*|@@ ", "", output)


def run_lane(names: list[str], desktop: str, options: argparse.Namespace) -> tuple[int, list[str]]:
    """Runs passes one after another. Returns how many tests passed, and which failed."""
    passed, failed = 0, []
    with contextlib.ExitStack() as stack:
        get_desktop = functools.cache(lambda: stack.enter_context(wine.desktop(name=desktop)))
        for name in names:
            for test, fault, output in run_pass(name, options, get_desktop, stack):
                shown = output.splitlines()[: None if options.verbose else 40] if fault or options.verbose else []
                heading = f"FAIL {test} ({fault})" if fault else f"ok   {test}"
                sys.stdout.write("\n    ".join([heading, *shown]) + "\n")  # in one piece, beside the other lane
                if fault:
                    failed.append(test)
                else:
                    passed += 1
    return passed, failed


def main() -> bool:
    parser = argparse.ArgumentParser(prog="./dev test", description=__doc__)
    parser.add_argument("filter", nargs="*", metavar="FILTER")
    parser.add_argument("--on", action="append", choices=[*PASSES, "without"],
                        help="run only this pass; may be repeated")
    parser.add_argument("--layer", choices=wine.LAYERS, default="decant", help="the Direct3D to test")
    device = parser.add_mutually_exclusive_group()
    device.add_argument("--gpu", choices=[vulkan.HOST_GPU], help="run the passes under Wine on this machine's GPU")
    device.add_argument("--no-op", action="store_true", help="use AMD's no-op device, which draws nothing, unvalidated")
    parser.add_argument("-v", "--verbose", action="store_true", help="show the output of passing tests too")
    parser.set_defaults(excluded="")  # a negative lookahead for tests that cannot run on this machine
    options = parser.parse_args()

    # The passes under Wine share a screen, so they take turns. The others run beside them.
    chosen = {name: each for name, each in (PASSES | SINGLY).items() if name.split("/")[0] in (options.on or PASSES)}
    if options.gpu or IS_BUNDLE:
        chosen = {name: each for name, each in chosen.items() if each.folder not in NATIVE_FOLDERS}
        if options.gpu:
            print(f"Testing on {vulkan.get_host_gpu_name()}")
        if not vulkan.is_layer_installed(VALIDATION_LAYER):
            print(f"{VALIDATION_LAYER} is not installed, so the tests check results but not the use of Vulkan")
            options.excluded = "(?!.*/notices_(validation|hazard))"
    lanes = [[name for name, each in chosen.items() if (each.folder in NATIVE_FOLDERS) == is_native]
             for is_native in (True, False)]
    with ProcessPoolExecutor(len(lanes)) as pool:
        outcomes = list(pool.map(run_lane, lanes, ["command", "hidden"], [options] * len(lanes)))
    passed = sum(count for count, _ in outcomes)
    failed = [test for _, tests in outcomes for test in tests]
    for test in failed:
        print("failed:", test)
    if not passed and not failed:
        print("No test matches.")
    print(f"{passed} passed, {len(failed)} failed")
    return bool(failed) or not passed


if __name__ == "__main__":
    sys.exit(main())

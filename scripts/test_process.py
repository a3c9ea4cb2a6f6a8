"""Running a test program under the checkers, and reading from its output what went wrong."""

import contextlib
import os
import re
import select
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from project import build_files
from vulkan import Environment, enable_layers

FOR_FILES = {
    "no_driver": {"VK_DRIVER_FILES": "/nonexistent"},
    # Lavapipe does not survive the end of the address space, so its heap takes plenty beforehand.
    "exhaustion": {"GLIBC_TUNABLES": ":".join(f"glibc.malloc.{setting}" for setting in (
        "arena_max=1", "mmap_max=0", "top_pad=0x10000000", "trim_threshold=0x7fffffff"))},
}
VALIDATION_LAYER = "VK_LAYER_KHRONOS_validation"
CHECKS = {
    **enable_layers([VALIDATION_LAYER]),
    "VK_KHRONOS_VALIDATION_VALIDATE_SYNC": "true",
    "VK_KHRONOS_VALIDATION_REPORT_FLAGS": "error,warn",
    "VK_KHRONOS_VALIDATION_ENABLE_MESSAGE_LIMIT": "false",
    # ShaderOutputNotConsumed-DynamicRendering and VkSwapchainCreateInfoKHR-pNext-07781; docs/testing.md says why.
    "VK_KHRONOS_VALIDATION_MESSAGE_ID_FILTER": "0x46877e3e,0x4c8929c1",
    "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1",
}
# The first that a test's output matches is why it failed.
FAULTS = {
    "hazard": r"SYNC-HAZARD",
    "validation": r"Validation (Error|Warning)|VUID-",
    "race": r"WARNING: ThreadSanitizer",
    "sanitizer": r"ERROR: \w+Sanitizer|runtime error:",
    "hang": r"@@ hang",
    "expectation": r"@@ failed",
    "crash": r"@@ exit",
}
PATIENCE = 3600 if "TEST_LONG" in os.environ else 120
MARK = re.compile(r"@@ begin \S+\r?\n")


def provoked_fault(test: str) -> str | None:
    """The harness's own tests go wrong on purpose, to show that each kind of fault is noticed."""
    return match[1] if (match := re.match(r"canary/notices_([a-z]+)", test)) else None


@contextlib.contextmanager
def fault_layer(is_minimal: bool) -> Iterator[Environment]:
    """Puts tests/faults between the validation layer and the driver."""
    folder = build_files("native", ["libfaults.so"])[0].parent
    with tempfile.NamedTemporaryFile(prefix="board-", dir=folder) as board:
        board.truncate(4096)
        yield {**enable_layers([VALIDATION_LAYER, "VK_LAYER_DECANT_faults"], folder), "FAULT_BOARD": board.name,
               **({"FAULT_GPU_IS_MINIMAL": "1"} if is_minimal else {})}


def run_process(command: list[str], environment: Environment, tests: list[str],
                hidden: dict[str, list[str]]) -> Iterator[str]:
    """Runs tests in one process until it ends or hangs. Yields the output of each test that began."""
    arguments, before = [], None
    for test in tests:
        if hidden.get(test) != before:
            arguments.append("DECANT_HIDE_EXTENSIONS=" + " ".join(before := hidden[test]))
        arguments.append(test)
    process = subprocess.Popen([*command, *arguments], env=environment, cwd=Path(command[-1]).parent, bufsize=0,
                               stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                               start_new_session=True)
    assert process.stdout
    output, finished, began = "", 0, time.monotonic()
    try:
        while True:
            started_hang = provoked_fault(tests[finished]) == "hang" and MARK.search(output)
            left = began + (1 if started_hang else PATIENCE) - time.monotonic()
            if left <= 0 or not select.select([process.stdout], [], [], left)[0]:
                output += "@@ hang\n"
                break
            if not (data := process.stdout.read(1 << 16)):
                if process.wait() or "@@ end" not in output:
                    output += f"@@ exit with status {process.returncode}\n"
                break
            output += data.decode(errors="replace")
            while len(marks := list(MARK.finditer(output))) > 1:
                yield output[: marks[1].start()]
                output, finished, began = output[marks[1].start() :], finished + 1, time.monotonic()
    finally:
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)
    yield output


def run_tests(
    command: list[str], environment: Environment, tests: list[str], hidden: dict[str, list[str]], together: bool
) -> Iterator[tuple[str, str]]:
    """Yields each test with its output. After a crash or a hang, a new process takes the rest."""
    while tests:
        file = tests[0].split("/")[0]
        batch = [test for test in tests if test.startswith(file + "/")] if together and file != "canary" else tests[:1]
        drivers = FOR_FILES.get(file, {})
        with contextlib.ExitStack() as stack:
            if file in ("faults", "minimal"):
                drivers = stack.enter_context(fault_layer(is_minimal=file == "minimal"))
            for index, output in enumerate(run_process(command, environment | drivers, batch, hidden)):
                tests.remove(batch[index])
                yield batch[index], output


def find_fault(test: str, output: str) -> str | None:
    fault = next((kind for kind, sign in FAULTS.items() if re.search(sign, output)), None)
    if provoked := provoked_fault(test):
        return None if fault == provoked else f"wanted {provoked}, saw {fault}"
    return fault

"""Running one of the benchmark's programs on a layer, and reading Linux's clocks for it."""

import contextlib
import functools
import json
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple

import vulkan
import wine
from bench_results import Results, parse_result
from vulkan import Environment

PATIENCE = 300
PATIENCE_AT_EXIT = 5
COLD_CACHES = {"MESA_SHADER_CACHE_DISABLE": "true", "__GL_SHADER_DISK_CACHE": "0", "DXVK_STATE_CACHE": "0",
               "DECANT_CACHE": "off"}
HEADLESS = {"MESA_VK_WSI_DEBUG": "sw", "MESA_VK_WSI_HEADLESS_SWAPCHAIN": "1"}


class Failure(Exception):
    """A program failed, or drew the wrong picture."""

    def __init__(self, message: str, lines: Sequence[str] = ()):
        super().__init__("\n".join([*lines[-20:], message]))
        self.lines = list(lines)


def no_op_device(gpu: str) -> Environment:
    return (vulkan.select_mesa_driver("radeon") | HEADLESS
            | {"LD_PRELOAD": "libamdgpu_noop_drm_shim.so", "AMDGPU_GPU_ID": gpu})


def lavapipe() -> Environment:
    return vulkan.select_mesa_driver("lvp") | HEADLESS


class Device(NamedTuple):
    name: str  # for the result file
    environment: Environment


class Devices(NamedTuple):
    timing: Device  # may execute nothing
    rendering: Device  # for images, and for scenes that wait for the GPU


def select_devices(gpu: str, is_on_screen: bool) -> Devices:
    if gpu == vulkan.HOST_GPU:
        host = Device(vulkan.get_host_gpu_name(), vulkan.select_host_gpu(is_on_screen))
        return Devices(host, host)
    return Devices(Device(f"no-op {gpu}", no_op_device(gpu)), Device("lavapipe", lavapipe()))


def find_process(exe: Path, output: IO[str]) -> int:
    """Wine may start a program through another, so it is known by its name and by the pipe that it writes to."""
    pipe = os.readlink(f"/proc/self/fd/{output.fileno()}")
    for folder in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):  # it has ended, or is someone else's
            name = (folder / "comm").read_bytes().rstrip()
            if name == exe.name.encode()[:15] and os.readlink(folder / "fd/1") == pipe:
                return int(folder.name)
    raise Failure(f"cannot find the process of {exe.name}")


def is_busy(process: int) -> bool:
    """Asks whether a thread wants to run, for on a loaded machine a background thread may get no time."""
    for thread in Path(f"/proc/{process}/task").iterdir():
        with contextlib.suppress(FileNotFoundError, ProcessLookupError):  # it has just ended
            if (thread / "stat").read_text().rpartition(")")[2].split()[0] in "RD":
                return True
    return False


def clocks_when_idle(process: int) -> str:
    """Seconds of CPU: all threads', and the first thread's."""
    clock = ~process << 3 | 2  # what clock_getcpuclockid gives
    while True:
        before = time.clock_gettime(clock)
        time.sleep(0.005)
        now = time.clock_gettime(clock)
        if now - before < 0.0005 and not is_busy(process):
            return f"{now} {int(Path(f'/proc/{process}/schedstat').read_text().split()[0]) / 1e9}\n"


def kill_after(seconds: float, find: Callable[[], int]) -> threading.Timer:
    timer = threading.Timer(seconds, lambda: os.kill(find(), signal.SIGKILL))
    timer.start()
    return timer


@dataclass
class Program:
    """A Windows program beside a layer's DLLs."""

    layer: str
    command: list[str]
    environment: Environment

    def run(self, arguments: list[str], environment: Environment) -> list[str]:
        """Returns its lines of output."""
        lines = []
        has_finished = False
        exe = Path(self.command[-1])
        with subprocess.Popen([*self.command, *arguments], env=self.environment | environment, cwd=exe.parent,
                              stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              errors="replace", bufsize=1) as process:
            assert process.stdin and process.stdout
            program = functools.cache(functools.partial(find_process, exe, process.stdout))
            watchdog = kill_after(PATIENCE, program)
            try:
                for line in process.stdout:
                    if line == "clocks?\n":
                        with contextlib.suppress(OSError):  # it has ended, and its status will tell
                            process.stdin.write(clocks_when_idle(program()))
                    elif line == "finished\n":
                        has_finished = True
                        watchdog.cancel()
                        watchdog = kill_after(PATIENCE_AT_EXIT, program)
                    else:
                        lines.append(line.rstrip("\n"))
            finally:
                watchdog.cancel()
        if has_finished and process.returncode == -signal.SIGKILL:  # from the watchdog, or from Wine's server
            print(f"{arguments[0]} hung at exit on {self.layer}, after it had been measured", file=sys.stderr)
        elif process.returncode:
            raise Failure(f"{arguments[0]} failed on {self.layer} with status {process.returncode}", lines)
        return lines

    def measure(self, arguments: list[str], environment: Environment) -> Results:
        lines = self.run([*arguments, "--ask-clocks"], environment)
        results = dict(parse_result(json.loads(line)) for line in lines if line.startswith('{"scene"'))
        if not results or any(0 in (figures.get("cpu_ns"), figures.get("game_ns")) for figures in results.values()):
            raise Failure(f"{arguments[0]} gave no CPU time on {self.layer}", lines)
        return results


def install(program: Path, architecture: str, layer: str, api: str, desktop: Environment) -> Program:
    command, overrides = wine.install(program, architecture, layer, api)
    if (layer, api) == ("dxvk", "d3d8"):  # it works through its own d3d9.dll
        Path(command[-1]).with_name("d3d9.dll").symlink_to(wine.dxvk(architecture) / "d3d9.dll")
        overrides["WINEDLLOVERRIDES"] += ";d3d9=n"
    if layer == "wined3d":  # OpenGL would not reach the device that executes nothing
        overrides["WINE_D3D_CONFIG"] = "renderer=vulkan"
    return Program(layer, command, desktop | overrides)

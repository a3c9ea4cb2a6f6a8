"""What the demo's modern frame asks of a GPU: its passes and barriers, and its time."""

import vulkan
from bench_process import Devices, Failure, Program
from bench_results import Case, Figures, Results
from project import BUILD, build_files
from vulkan import Environment

SCENE = "demo-modern-frame"
TIMED_SCENE = "demo-modern-frame-time"
SECONDS = 3
# The demo asks for the vertical blank, and DXVK's wait for it crashes a swap chain that has no screen.
SETTINGS = {"DXVK_CONFIG": "dxgi.syncInterval = 0", "DECANT_VSYNC": "off", "XDG_CACHE_HOME": str(BUILD / "cache")}


def counting_layer() -> Environment:
    library = build_files("native", ["libcounter.so"])[0]
    return vulkan.enable_layers(["VK_LAYER_DECANT_counter"], library.parent)


def per_frame(lines: list[str]) -> Figures:
    """From the counting layer's totals. The first frames compile, so only the later half counts."""
    totals = [[float(word) for word in line.split()[1:]] for line in lines if line.startswith("counted ")]
    totals = totals[len(totals) // 2 :]
    if len(totals) < 2:
        raise Failure("too few frames were drawn to count them")
    passes, barriers, wall, cpu = ((last - first) / (len(totals) - 1) for first, last in zip(totals[0], totals[-1]))
    return {"passes": passes, "barriers": barriers, "ms": wall * 1e3, "cpu_ms": cpu * 1e3}


def measure(devices: Devices, program: Program) -> Results:
    """A layer records ahead of what it presents, so the counts need the many frames of a device that draws nothing."""

    def run(device: Environment) -> Figures:
        return per_frame(program.run([f"{BUILD}/bench/{SCENE}-{program.layer}.png", str(SECONDS)],
                                     device | counting_layer() | SETTINGS))

    counts, times = run(devices.timing.environment), run(devices.rendering.environment)
    return {Case(SCENE, "small", 0): {name: round(counts[name]) for name in ("passes", "barriers")},
            Case(TIMED_SCENE, "small", 0): {name: times[name] for name in ("ms", "cpu_ms")}}

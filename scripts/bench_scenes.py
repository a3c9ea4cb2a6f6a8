"""Runs the scenes of decant-bench.exe on the layers in turns."""

import argparse
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import bench_corpus
import bench_frame
from bench_pictures import check_pictures
from bench_process import COLD_CACHES, Device, Devices, Program, install
from bench_results import Case, Report, Results, medians
from project import BUILD, build_files
from vulkan import Environment

PICTURE_SIZE = 300
LAVAPIPE_SIZES = [100, 6000]  # there DXVK crashes in vkAllocateDescriptorSets at 60,000 draws
WITHOUT_LIBRARIES = {"DXVK_CONFIG": "dxvk.enableGraphicsPipelineLibrary = False",
                     "DECANT_HIDE_EXTENSIONS": "VK_EXT_graphics_pipeline_library"}
CACHE_DIRECTORY_VARIABLES = ["DECANT_CACHE_DIR", "DXVK_STATE_CACHE_PATH", "MESA_SHADER_CACHE_DIR",
                             "__GL_SHADER_DISK_CACHE_PATH"]


@dataclass
class Scene:
    name: str
    traits: list[str]  # as --list gives them

    @property
    def api(self) -> str:
        return self.name.split("-")[0]

    @property
    def floor(self) -> str | None:
        return next((trait.removeprefix("floor=") for trait in self.traits if trait.startswith("floor=")), None)


class Bench:
    def __init__(self, options: argparse.Namespace, desktop: Environment, devices: Devices):
        self.devices = devices
        self.options = options
        self.desktop = desktop
        self.layers = ["decant", "dxvk", *["wined3d"] * options.wined3d]
        self.exe = build_files(options.on, ["decant-bench.exe"])[0]
        self.floors: dict[tuple[str, str], Results] = {}
        self.installed: tuple[str, Path] | None = None
        self.installed_programs: list[Program] = []
        listing = self.programs("")[-1].run(["--list"], {})
        self.scenes = [Scene(name, traits) for name, *traits in map(str.split, listing)]
        self.scenes += [Scene(f"{api}-second-run", ["once"]) for api in ("d3d9", "d3d11")]

    def programs(self, api: str, exe: Path | None = None) -> list[Program]:
        """One for each layer. Each API's DLLs replace the last one's."""
        exe = exe or self.exe
        if self.installed != (api, exe):
            self.installed = api, exe
            self.installed_programs = [install(exe, self.options.on, layer, api, self.desktop) for layer in self.layers]
        return self.installed_programs

    def check_picture(self, scene: Scene) -> list[str]:
        def draw(program: Program) -> str:
            path = f"{BUILD}/bench/{scene.name}-{program.layer}.png"
            program.run([scene.name, f"--size={PICTURE_SIZE}", f"--seed={self.options.seed}", "--picture", path],
                        self.devices.rendering.environment | {"XDG_CACHE_HOME": str(BUILD / "cache")})
            return path

        with ThreadPoolExecutor() as pool:
            paths = list(pool.map(draw, self.programs(scene.api)[: 1 if scene.api == "vulkan" else None]))
        check_pictures(paths)
        return paths

    def show_picture(self, scene: Scene) -> None:
        print(*self.check_picture(scene), sep="\n")

    def in_turns(self, programs: list[Program], measure: Callable[[Program], Results]) -> dict[str, Results]:
        turns = [[measure(program) for program in programs] for _ in range(self.options.runs)]
        return {program.layer: medians(runs) for program, runs in zip(programs, zip(*turns))}

    def get_device(self, scene: Scene) -> Device:
        return self.devices.rendering if "waits" in scene.traits else self.devices.timing

    def time_scene(self, scene: Scene, working_set: str, program: Program) -> Results:
        sizes = self.options.size or (LAVAPIPE_SIZES if "waits" in scene.traits else [])
        arguments = [scene.name, f"--working-set={working_set}", f"--seed={self.options.seed}",
                     f"--seconds={self.options.seconds}", *(f"--size={size}" for size in sizes)]
        device = self.get_device(scene).environment
        if scene.name.endswith("-second-run"):
            return self.second_run(program, scene, device)
        return program.measure(arguments, device | COLD_CACHES)

    def second_run(self, program: Program, scene: Scene, device: Environment) -> Results:
        """The first draws of a game's second run, with every cache on, where the driver has no pipeline libraries."""
        with tempfile.TemporaryDirectory() as folder:
            caches = dict.fromkeys(CACHE_DIRECTORY_VARIABLES, folder)
            for _ in range(2):
                results = program.measure([f"{scene.api}-first-draws"], device | WITHOUT_LIBRARIES | caches)
        return {case._replace(scene=scene.name): figures for case, figures in results.items()}

    def floor(self, scene: Scene, name: str, working_set: str) -> Results:
        if (name, working_set) not in self.floors:
            self.floors[name, working_set] = medians(
                self.time_scene(Scene(name, []), working_set, self.programs(scene.api)[0])
                for _ in range(self.options.runs))
        return {Case(scene.name, *case[1:]): figures for case, figures in self.floors[name, working_set].items()}

    def measure(self, scene: Scene, report: Report) -> None:
        if "once" not in scene.traits and not self.options.no_check:
            self.check_picture(scene)
        working_sets = ["small", "large"] if "large" in scene.traits else ["small"]
        if self.options.working_set and "once" not in scene.traits:
            working_sets = [self.options.working_set]
        for working_set in working_sets:
            found = self.in_turns(self.programs(scene.api), partial(self.time_scene, scene, working_set))
            if scene.floor and not self.options.no_floor:
                found["vulkan"] = self.floor(scene, scene.floor, working_set)
            report.add(found)
        report.devices[scene.name] = self.get_device(scene).name

    def measure_frame(self, report: Report) -> None:
        demo = build_files(self.options.on, ["d3d11-modern.exe"])[0]
        measure = partial(bench_frame.measure, self.devices)
        report.add(self.in_turns(self.programs("d3d11", demo), measure))
        report.devices[bench_frame.TIMED_SCENE] = self.devices.rendering.name

    def measure_corpus(self, report: Report) -> None:
        exe = build_files(self.options.on, ["decant-corpus.exe"])[0]
        bench_corpus.measure(self.options.corpus.resolve(), lambda api: self.programs(api, exe)[:2],
                             self.devices.timing.environment, report)

    def jobs(self, report: Report) -> dict[str, Callable[[], None]]:
        """By the name that a filter looks at."""
        if self.options.pictures:
            return {scene.name: partial(self.show_picture, scene)
                    for scene in self.scenes if "once" not in scene.traits}
        if self.options.corpus:
            return {"corpus": partial(self.measure_corpus, report)}
        jobs: dict[str, Callable[[], None]] = {
            scene.name: partial(self.measure, scene, report) for scene in self.scenes if scene.api != "vulkan"}
        if self.options.on == "x64":  # the counting layer is built for the host alone
            jobs[bench_frame.SCENE] = partial(self.measure_frame, report)
        return jobs

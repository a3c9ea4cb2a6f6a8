"""What AMD's compiler makes of each layer's translation of a folder of shaders."""

import csv
import re
import statistics
import sys
from collections.abc import Callable
from pathlib import Path

from bench_process import COLD_CACHES, Failure, Program
from bench_results import Case, Figures, Report
from project import BUILD
from vulkan import Environment

BATCH = 100
STATISTICS = {"instructions": "Instructions", "vector_registers": "Pre-Sched VGPRs",
              "scalar_registers": "Pre-Sched SGPRs"}
STAGE_TITLES = {"ps": "Pixel Shader", "vs": "Vertex Shader", "gs": "Geometry Shader",  # in the bytecode's order
                "hs": "Tessellation Control Shader", "ds": "Tessellation Evaluation Shader", "cs": "Compute Shader"}
# Without pipeline libraries each shader is compiled once, in the form that a layer settles on.
DRIVER = {"RADV_DEBUG": "shaderstats,nogpl"}

Counts = dict[Path, Figures]


def kind_of(path: Path) -> tuple[str, str] | None:
    """The API and the stage of a file of bytecode, if it is one."""
    code = path.read_bytes()
    if code.startswith(b"DXBC"):
        match = re.search(rb"SH(?:DR|EX)....[\x40\x41\x50]\0([\0-\5])\0", code, re.DOTALL)
        return ("d3d11", list(STAGE_TITLES)[match[1][0]]) if match else None
    stage = {b"\xfe\xff": "vs", b"\xff\xff": "ps"}.get(code[2:4])
    return ("d3d9", stage) if stage else None


def parse(output: str, stage: str) -> Figures | None:
    blocks = re.findall(STAGE_TITLES[stage] + r"[^\n]*\n\*\*\* SHADER STATS \*\*\*\n(.*?)\*\*\*\*", output, re.DOTALL)
    if not blocks or not re.search("^drawn$", output, re.MULTILINE):
        return None
    values = dict(re.findall(r"^(.+): (\d+)$", blocks[-1], re.MULTILINE))
    return {figure: max(1, int(values[name])) for figure, name in STATISTICS.items()}


def count(program: Program, stage: str, files: list[Path], device: Environment) -> Counts:
    """A shader that ends the process is left out, and a new process takes the rest."""
    counts: Counts = {}
    while files:
        try:
            lines = program.run([stage, *map(str, files[:BATCH])], device | COLD_CACHES | DRIVER)
        except Failure as failure:
            if "begin" not in (lines := failure.lines):
                raise
            print(f"dev: {files[lines.count('begin') - 1]} ended the process on {program.layer}", file=sys.stderr)
        outputs = re.split("^begin$", "\n".join(lines), flags=re.MULTILINE)[1:]
        counts |= {file: figures for file, output in zip(files, outputs) if (figures := parse(output, stage))}
        files = files[len(outputs) :]
    return counts


def save_details(counts: dict[str, Counts], files: list[Path], folder: Path) -> None:
    """The shader with the most instructions over DXVK's comes first."""
    with open(BUILD / "bench/corpus.tsv", "w", newline="", errors="replace") as output:
        table = csv.writer(output, delimiter="\t", lineterminator="\n")
        table.writerow(["shader", *(f"{layer} {figure}" for figure in STATISTICS for layer in counts)])
        for file in sorted(files, key=lambda file: counts["dxvk"][file]["instructions"]
                           / counts["decant"][file]["instructions"]):
            table.writerow([f"./{file.relative_to(folder)}",
                            *(counts[layer][file][figure] for figure in STATISTICS for layer in counts)])


def measure(folder: Path, programs: Callable[[str], list[Program]], device: Environment, report: Report) -> None:
    """Reports geometric means over the shaders that every layer has compiled."""
    kinds = {file: kind for file in sorted(folder.rglob("*")) if file.is_file() and (kind := kind_of(file))}
    counts: dict[str, Counts] = {}
    for api, stage in sorted(set(kinds.values())):
        files = [file for file in kinds if kinds[file] == (api, stage)]
        for program in programs(api):
            counts.setdefault(program.layer, {}).update(count(program, stage, files, device))
    common = [file for file in kinds if all(file in found for found in counts.values())]
    if not common:
        raise Failure(f"{folder} has no shader that every layer compiles")
    groups = {"corpus": common}
    for file in common:
        groups.setdefault("corpus-{}-{}".format(*kinds[file]), []).append(file)
    for layer, found in counts.items():
        print(f"{layer} compiled {len(found)} of {len(kinds)} shaders", file=sys.stderr)
        for scene, files in sorted(groups.items()):
            report.layers.setdefault(layer, {})[Case(scene, "small", 0)] = {
                figure: statistics.geometric_mean(found[file][figure] for file in files) for figure in STATISTICS}
    save_details(counts, common, folder)

"""Measures Decant beside DXVK, on AMD's Vulkan driver over a device that executes nothing or, with --gpu host, on
this machine's GPU. The layers run in turns, and each figure is a median. Prints a table, and leaves it in build/bench/
as JSON and as a chart too."""

import argparse
import sys
from pathlib import Path

import wine
from bench_chart import chart
from bench_process import Failure, select_devices
from bench_results import BadResults, Report, load, merge, save
from bench_scenes import Bench
from bench_table import table
from project import BUILD
from vulkan import HOST_GPU


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    add = parser.add_argument
    add("filter", nargs="*", metavar="FILTER", help="part of a scene's name")
    add("--on", choices=["x64", "x32"], default="x64")
    add("--runs", type=int, choices=range(1, 16, 2), default=3)
    add("--gpu", choices=["vangogh", "navi21", "polaris10", HOST_GPU], default="vangogh",
        help=f"the chip to imitate, or {HOST_GPU} for this machine's GPU")
    add("--pictures", action="store_true", help="instead, draw each scene into build/bench/")
    add("--size", type=int, action="append", help="draws in a frame; may be repeated (100, 6000 and 60000)")
    add("--working-set", choices=["small", "large"], help="only this one, in any scene")
    add("--seed", type=int, default=1)
    add("--seconds", type=float, default=0.12, help="how long to time each size (%(default)s)")
    add("--wined3d", action="store_true", help="measure Wine's own Direct3D too")
    add("--no-check", action="store_true", help="do not compare the layers' pictures first")
    add("--no-floor", action="store_true", help="leave out bare Vulkan")
    add("--corpus", type=Path, metavar="FOLDER", help="instead, count the instructions for these compiled shaders")
    add("--merge", type=Path, action="append", default=[], metavar="FILE", help="show this result file's layers too")
    add("--from", type=Path, dest="source", metavar="FILE", help="show this result file, and measure nothing")
    options = parser.parse_args()
    if options.corpus and options.gpu == HOST_GPU:
        parser.error(f"--corpus reads the statistics of AMD's compiler, and cannot use --gpu {HOST_GPU}")
    return options


def measure(options: argparse.Namespace, report: Report) -> bool:
    """Returns whether every scene ran. One that fails does not cost the others their figures."""
    passed = True
    is_on_screen = options.gpu == HOST_GPU and wine.has_display()
    devices = select_devices(options.gpu, is_on_screen)
    print(f"Timing on {devices.timing.name}", file=sys.stderr)
    with wine.desktop(is_on_screen) as desktop:
        wine.keep_open(desktop)
        jobs = {name: job for name, job in Bench(options, desktop, devices).jobs(report).items()
                if any(text in name for text in options.filter or [""])}
        if not jobs:
            sys.exit("dev: no scene matches")
        for index, (name, job) in enumerate(jobs.items()):
            print(f"[{index + 1}/{len(jobs)}] {name}", file=sys.stderr)
            try:
                job()
            except Failure as failure:
                print(f"dev: {failure}", file=sys.stderr)
                passed = False
    return passed


def main() -> bool:
    options = parse_options()
    report = load(options.source) if options.source else Report(options.on)
    others = [(load(path), path.stem) for path in options.merge]
    for other, origin in others:  # a file that will not merge is refused before minutes of measuring
        merge(Report(report.architecture), other, origin)
    (BUILD / "bench").mkdir(parents=True, exist_ok=True)
    passed = bool(options.source) or measure(options, report)
    for other, origin in others:
        merge(report, other, origin)
    if report.layers:
        print(table(report))
        stem = BUILD / "bench" / ("merged" if options.source else "corpus" if options.corpus else options.on)
        save(report, stem.with_suffix(".json"))
        stem.with_suffix(".svg").write_text(chart(report), "utf-8")
        print(f"Wrote {stem}.json and {stem}.svg")
    return passed


try:
    sys.exit(not main())
except (BadResults, Failure) as problem:
    sys.exit(f"dev: {problem}")

"""Runs the demos under Wine and leaves a picture of each in build/demo/. With a display they run in a window on your
GPU; without one, on Xvfb and lavapipe."""

import argparse
import subprocess
import sys

import vulkan
import wine
from project import BUILD, build_files

DEMOS = ["d3d9-gallery", "d3d11-viewports", "d3d11-modern"]

parser = argparse.ArgumentParser(prog="./dev demo", description=__doc__)
parser.add_argument("filter", nargs="?", default="", metavar="FILTER", help="part of: " + ", ".join(DEMOS))
parser.add_argument("--on", choices=["x64", "x32"], default="x64")
parser.add_argument("--layer", choices=wine.LAYERS, default="decant", help="the Direct3D to run them on")
parser.add_argument("--gpu", choices=[vulkan.HOST_GPU], help="use this machine's GPU even without a display")
parser.add_argument("--seconds", type=float, default=15, help="how long each window stays")
options = parser.parse_args()
demos = [demo for demo in DEMOS if options.filter in demo]
if not demos:
    parser.error("no demo matches")

on_screen = wine.has_display()
driver = vulkan.select_host_gpu(on_screen) if on_screen or options.gpu else vulkan.select_mesa_driver("lvp")
(BUILD / "demo").mkdir(parents=True, exist_ok=True)
with wine.desktop(on_screen) as desktop:
    for demo in demos:
        print(f"Building {demo}")
        program = build_files(options.on, [demo + ".exe"])[0]
        command, overrides = wine.install(program, options.on, options.layer, api=demo.split("-")[0])
        picture = BUILD / "demo" / (f"{demo}.png" if options.layer == "decant" else f"{demo}-{options.layer}.png")
        picture.unlink(missing_ok=True)
        if on_screen:
            print(f"Showing it for {options.seconds:g} seconds; Escape closes it")
        arguments = [picture.name, str(options.seconds if on_screen else 0)]
        status = subprocess.run(command + arguments, env=desktop | overrides | driver, cwd=picture.parent).returncode
        if status or not picture.exists():
            sys.exit(f"dev: {demo} failed with status {status}")
        print(picture)

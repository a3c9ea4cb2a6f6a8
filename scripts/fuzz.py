"""Feeds changed input to what Decant parses, under libFuzzer with ASan and UBSan. It stops at the first finding."""

import argparse
import os
import shutil
import subprocess
import sys
from pathlib import Path

from project import BUILD, build_files

# name: the most bytes in an input. Small ones reach the same code, and many more of them run in a second.
TARGETS = {"dxbc": 6000, "tokens": 2000, "declaration": 9000, "pipeline_log": 5000, "pe": 2000, "record": 2000,
           "frame_log": 2000}

parser = argparse.ArgumentParser(prog="./dev fuzz", description=__doc__)
parser.add_argument("target", nargs="?", choices=TARGETS, metavar="TARGET",
                    help=f"{', '.join(TARGETS)}; by default each in turn")
parser.add_argument("--minutes", type=float, default=20, metavar="N", help="for each target (20)")
parser.add_argument("--seeds", type=Path, metavar="FOLDER", help="further inputs to start from; it is only read")
parser.add_argument("--corpus", type=Path, default=BUILD / "corpus", metavar="FOLDER",
                    help="keeps the inputs that reached new code, and the findings (build/corpus)")
parser.add_argument("--replay", type=Path, metavar="FILE", help="run only this input, such as a finding")
options = parser.parse_args()
if not 0 < options.minutes < 1e6:
    parser.error("--minutes needs a number above zero")
if options.seeds and not options.seeds.is_dir():
    parser.error(f"{options.seeds} is not a folder")
if options.replay and not (options.target and options.replay.is_file()):
    parser.error("--replay needs a target and a file")

fuzzer = build_files("fuzz", {"fuzzer"})[0]
for target in [options.target] if options.target else TARGETS:
    settings = {"FUZZ_TARGET": target, "UBSAN_OPTIONS": "print_stacktrace=1",
                "ASAN_SYMBOLIZER_PATH": shutil.which("addr2line") or ""}
    arguments = [options.replay]
    if not options.replay:
        corpus = options.corpus / target
        corpus.mkdir(parents=True, exist_ok=True)
        # Recording a stack for each allocation is slow, and a replay gives them.
        settings |= {"FUZZ_CORPUS": str(corpus), "ASAN_OPTIONS": "malloc_context_size=0:quarantine_size_mb=32"}
        arguments = [f"-max_total_time={max(1, round(options.minutes * 60))}", f"-max_len={TARGETS[target]}",
                     "-timeout=60", "-print_final_stats=1", f"-artifact_prefix={corpus}-", corpus,
                     *filter(None, [options.seeds])]
    before = os.times()
    failed = subprocess.run([fuzzer, *arguments], env=os.environ | settings).returncode
    after = os.times()
    seconds = after.children_user + after.children_system - before.children_user - before.children_system
    print(f"fuzz: {target} {'stopped early' if failed else 'found nothing'} in {seconds / 60:.1f} minutes of CPU time")
    if failed:
        sys.exit(1)

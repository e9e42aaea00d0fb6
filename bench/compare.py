#!/usr/bin/env python3
"""Times a Python beside CPython and PyPy on whole programs, checking that their outputs agree.

Times are whole-process wall clock, warm-up included; the best of --runs counts.
A ratio above 1 means that the Python under test is faster.
Peak memory never reads below about 15 MB, the size of this script when it starts a program.
"""
import argparse
import os
import shlex
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
TIMEOUT = 120


class Run(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float
    output: bytes | None  # None if the program failed


def peer(name: str) -> str:
    return subprocess.check_output([HERE.parent / "tools" / "peers", name], text=True).strip()


def environment() -> dict[str, str]:
    return {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")} | {"PYTHONPATH": peer("packages")}


def find_programs(folder: Path, patterns: list[str]) -> list[Path]:
    programs = sorted({path for pattern in patterns for path in folder.glob(f"{pattern}.py")})
    if not programs:
        sys.exit("no program matches")
    return programs


def run(command: list[str], env: dict[str, str]) -> Run:
    with tempfile.TemporaryFile() as out:
        start = time.perf_counter()
        process = subprocess.Popen(command, stdout=out, env=env)
        timer = threading.Timer(TIMEOUT, process.kill)
        timer.start()
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        timer.cancel()
        out.seek(0)
        return Run(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, None if status else out.read())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("python", help='the command under test, such as "./krait -X jit=off"')
    parser.add_argument("patterns", nargs="*", default=["*"], help="program names, such as 'text_*'")
    parser.add_argument("--folder", type=Path, default=HERE / "programs")
    parser.add_argument("--scale", default="1")
    parser.add_argument("--runs", type=int, default=1)
    parser.add_argument("--no-pypy", action="store_true")
    parser.add_argument("--at-least", type=float, default=0, help="fail below this geometric mean against CPython")
    parser.add_argument("--at-least-pypy", type=float, default=0, help="the same, against PyPy")
    parser.add_argument("--worst", type=float, default=0, help="fail if any program is below this against CPython")
    args = parser.parse_intermixed_args()
    peers = {name: [peer(name)] for name in (["cpython"] if args.no_pypy else ["cpython", "pypy"])}
    commands = {"ours": shlex.split(args.python)} | peers
    env, programs = environment(), find_programs(args.folder, args.patterns)

    ratios: dict[str, list[float]] = {name: [] for name in peers}
    memory: list[float] = []
    wrong: list[str] = []
    print(f"{'program':30}{'seconds':>8}{'cpu':>7}{'MB':>6}{'CPython MB':>11}" + "".join(f"{'x ' + n:>11}" for n in peers))
    for program in programs:
        for command in commands.values():  # fill the bytecode caches
            run([*command, str(program), "0.05"], env)
        rounds = [{name: run([*command, str(program), args.scale], env) for name, command in commands.items()}
                  for _ in range(args.runs)]
        best = {name: min((r[name] for r in rounds), key=lambda r: r.seconds) for name in commands}
        ours, cpython = best["ours"], best["cpython"]
        if cpython.output is None or any(r[name].output != cpython.output for r in rounds for name in commands):
            wrong.append(program.stem)
            print(f"{program.stem:30} failed, or the outputs differ", flush=True)
            continue
        for name in peers:
            ratios[name].append(best[name].seconds / ours.seconds)
        memory.append(ours.megabytes / cpython.megabytes)
        print(f"{program.stem:30}{ours.seconds:8.2f}{ours.cpu:7.2f}{ours.megabytes:6.0f}{cpython.megabytes:11.0f}"
              + "".join(f"{ratios[name][-1]:11.2f}" for name in peers), flush=True)
    if not memory:
        print("no program ran")
        return 1
    means = {name: geometric_mean(values) for name, values in ratios.items()}
    worst = min(ratios["cpython"])
    print(f"{len(memory)}/{len(programs)} right; geometric mean "
          + ", ".join(f"{mean:.2f}x {name}" for name, mean in means.items())
          + f"; worst {worst:.2f}x cpython; memory {geometric_mean(memory):.2f}x cpython's")
    return bool(wrong or means["cpython"] < args.at_least or means.get("pypy", 0) < args.at_least_pypy
                or worst < args.worst)


if __name__ == "__main__":
    sys.exit(main())

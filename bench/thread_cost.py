#!/usr/bin/env python3
"""Times the benchmark programs alone and beside other threads, and prints how much longer they then take.

idle       a second thread waits for ever
heartbeat  a second thread wakes every 50 ms
parallel   threads have run in parallel, so containers lock themselves
"""
import argparse
import shlex
import sys
from statistics import geometric_mean

import compare

# Every setting imports the same modules, so that only the thread makes a difference.
LAUNCHER = """
import runpy, sys, threading, time
def beat():
    while True:
        time.sleep(0.05)
if target := {target}:
    threading.Thread(target=target, daemon=True).start()
del sys.argv[0]
runpy.run_path(sys.argv[0], run_name="__main__")
"""
SETTINGS = {
    "alone": ["-c", LAUNCHER.format(target=None)],
    "idle": ["-c", LAUNCHER.format(target="threading.Event().wait")],
    "heartbeat": ["-c", LAUNCHER.format(target="beat")],
    "parallel": ["-X", "parallel", "-c", LAUNCHER.format(target="threading.Event().wait")],
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("python", help="the command under test")
    parser.add_argument("patterns", nargs="*", default=["*"], help="program names, such as 'text_*'")
    parser.add_argument("--settings", default="idle,heartbeat,parallel")
    parser.add_argument("--scale", default="1")
    parser.add_argument("--runs", type=int, default=1, help="the best counts")
    parser.add_argument("--cpu", action="store_true", help="compare processor time, which suits a busy machine")
    args = parser.parse_intermixed_args()
    env = compare.environment()
    commands = {name: shlex.split(args.python) + SETTINGS[name] for name in ["alone", *args.settings.split(",")]}

    ratios: dict[str, list[float]] = {name: [] for name in commands if name != "alone"}
    print(f"{'program':30}{'seconds':>8}" + "".join(f"{name:>11}" for name in ratios))
    for program in compare.find_programs(compare.HERE / "programs", args.patterns):
        expected = compare.run([*commands["alone"], str(program), args.scale], env).output  # also fills the caches
        best = {}
        for name, command in commands.items():
            runs = [compare.run([*command, str(program), args.scale], env) for _ in range(args.runs)]
            if expected is None or any(run.output != expected for run in runs):
                sys.exit(f"{program.stem} failed, or its output differs, in the setting {name}")
            best[name] = min(run.cpu if args.cpu else run.seconds for run in runs)
        for name, values in ratios.items():
            values.append(best[name] / best["alone"])
        print(f"{program.stem:30}{best['alone']:8.2f}" + "".join(f"{r[-1]:11.2f}" for r in ratios.values()), flush=True)
    print(f"{'geometric mean':38}" + "".join(f"{geometric_mean(values):11.2f}" for values in ratios.values()))
    return 0


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Times the builtins, the methods of built-in types and the native modules beside CPython's, slowest first.

The entries are the lines of the .toml files beside this one. A `fixed` line is timed once. A `sized` line is timed on
inputs of 8 and of 1,000 items, and again on 10,000 to see how its time grows. Results must equal CPython's, unless
the line ends in `# varies`. Times are CPU time, with the collector's and the JIT's; a ratio above 1 beats CPython.
"""
import argparse
import json
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
SMALL, LARGE, HUGE = 8, 1_000, 10_000
MAX_GROWTH = 2.5  # a quadratic algorithm gives 10; outgrowing a cache stays under this
CLOSE_CALL = 1.25  # a ratio below this is measured again, for longer


class Entry(NamedTuple):
    section: str
    setup: str
    statement: str
    sized: bool

    def __str__(self) -> str:
        return f"{self.section}: {self.statement.removesuffix('  # varies')}"


class Timing(NamedTuple):
    ours: float
    cpython: float
    problem: str

    @property
    def ratio(self) -> float:
        return self.cpython / self.ours


def read_entries() -> list[Entry]:
    return [Entry(name, section.get("setup", ""), line, kind == "sized")
            for path in sorted(HERE.glob("*.toml"))
            for name, section in tomllib.loads(path.read_text()).items()
            for kind in ("fixed", "sized")
            for line in section.get(kind, "").splitlines()]


class Pair:
    """The two Pythons, each with inputs of one size. They take turns, so that both meet the same load."""

    def __init__(self, commands: list[list[str]], size: int) -> None:
        self.workers = [subprocess.Popen([*command, str(HERE / "measure.py"), str(size)], text=True,
                                         stdin=subprocess.PIPE, stdout=subprocess.PIPE) for command in commands]

    def time(self, entry: Entry, seconds: float) -> Timing:
        answers = []
        for worker in self.workers:
            assert worker.stdin and worker.stdout
            print(json.dumps([entry.setup, entry.statement, seconds]), file=worker.stdin, flush=True)
            answers.append(json.loads(worker.stdout.readline() or sys.exit(f"{entry} ended the process")))
        (ours, result), (cpython, expected) = answers
        if not ours or not cpython:
            return Timing(1, 1, f"raised {expected if ours else result}")
        return Timing(ours, cpython, "" if result == expected or entry.statement.endswith("# varies") else "differs from CPython")

    def close(self) -> None:
        for worker in self.workers:
            worker.communicate()


def time_all(commands: list[list[str]], size: int, enough: dict[Entry, float], seconds: float) -> dict[Entry, Timing]:
    """Times each entry, and again for longer if its ratio is less than `enough` says."""
    pair, timings = Pair(commands, size), {}
    for entry, ratio in enough.items():
        timings[entry] = pair.time(entry, seconds)
        if timings[entry].ratio < ratio:
            timings[entry] = pair.time(entry, 4 * seconds)
    pair.close()
    return timings


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("python", help='the command under test, such as "./krait -X jit=off"')
    parser.add_argument("pattern", nargs="?", default="", help="a regular expression to look for in 'SECTION: STATEMENT'")
    parser.add_argument("--seconds", type=float, default=0.006, help="CPU time for each measurement")
    parser.add_argument("--below", type=float, default=float("inf"), help="print only the entries below this ratio")
    parser.add_argument("--no-growth", action="store_true", help="leave out the largest size")
    args = parser.parse_intermixed_args()
    cpython = subprocess.check_output([HERE.parent.parent / "tools" / "peers", "cpython"], text=True).strip()
    commands = [shlex.split(args.python), [cpython]]
    entries = [entry for entry in read_entries() if re.search(args.pattern, str(entry))]
    if not entries:
        parser.error("no entry matches")

    small = time_all(commands, SMALL, {entry: CLOSE_CALL for entry in entries}, args.seconds)
    large = time_all(commands, LARGE, {entry: CLOSE_CALL for entry in entries if entry.sized}, args.seconds)
    floors = {} if args.no_growth else {entry: timing.ratio / MAX_GROWTH for entry, timing in large.items()}
    huge = time_all(commands, HUGE, floors, args.seconds)

    rows = [(timing, "small" if entry.sized else "", entry) for entry, timing in small.items()]
    rows += [(timing, "large", entry) for entry, timing in large.items()]
    print(f"{'ratio':>6}{'ns':>11}{'CPython ns':>11}")
    for timing, size, entry in sorted(rows, key=lambda row: row[0].ratio):
        if timing.ratio < args.below:
            print(f"{timing.ratio:6.2f}{timing.ours * 1e9:11.0f}{timing.cpython * 1e9:11.0f} {size:6}{entry}")
    problems = {f"{entry} {timing.problem}" for timings in (small, large, huge) for entry, timing in timings.items() if timing.problem}
    problems |= {f"{entry} grows {large[entry].ratio / timing.ratio:.1f} times as much as on CPython, to a ratio of {timing.ratio:.2f}"
                 for entry, timing in huge.items() if timing.ratio < min(floors[entry], 1)}
    print(*sorted(problems), sep="\n")
    ratios = [timing.ratio for timing, _, _ in rows]
    share = sum(ratio >= 1 for ratio in ratios) / len(ratios)
    print(f"{len(ratios)} entries; {share:.1%} at least as fast as CPython; {sum(ratio < 0.5 for ratio in ratios)} below 0.5x; "
          f"worst {min(ratios):.2f}x; geometric mean {geometric_mean(ratios):.2f}x")
    return bool(problems or share < 0.9 or min(ratios) < 0.5)


if __name__ == "__main__":
    sys.exit(main())

#!/usr/bin/env python3
"""Draws the output of compare.py as an SVG chart: bench/compare.py ./krait | bench/chart.py > docs/speed.svg"""
import math
import sys
from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import geometric_mean

WIDTH, HEIGHT = 760, 250
LEFT, TOP, BOTTOM = 44, 40, 222
BAR = 28
COLOURS = {"Krait": "#1a9c6b", "PyPy": "#8a94a6"}
INK = "#768390"  # legible on a light page and on a dark one


def read(lines: Iterable[str]) -> dict[str, list[dict[str, float]]]:
    """Returns each Python's speed as a multiple of CPython's, for all programs and by the first word of their names."""
    families: dict[str, list[dict[str, float]]] = defaultdict(list)
    for line in lines:
        match line.split():
            case [name, _, _, _, _, against_cpython, against_pypy]:
                speeds = {"Krait": float(against_cpython), "PyPy": float(against_cpython) / float(against_pypy)}
                families["all"].append(speeds)
                families[name.partition("_")[0]].append(speeds)
    return families


def text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{words}</text>'


def draw(families: dict[str, list[dict[str, float]]]) -> Iterator[str]:
    means = {name: {python: geometric_mean(row[python] for row in rows) for python in COLOURS} for name, rows in families.items()}
    highest = math.ceil(max(max(pair.values()) for pair in means.values()))

    def level(speed: float) -> float:
        return BOTTOM - (BOTTOM - TOP) * speed / highest

    yield f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" font-family="sans-serif" font-size="13" fill="{INK}">'
    yield text(0, 16, "Speed as a multiple of CPython's (dashed), by kind of program. Higher is faster.", "start")
    for i, (python, colour) in enumerate(COLOURS.items()):
        x = WIDTH - 130 + 66 * i
        yield f'<rect x="{x}" y="5" width="12" height="12" fill="{colour}"/>' + text(x + 16, 16, python, "start")
    for column, (name, pair) in enumerate(means.items()):
        centre = LEFT + (WIDTH - LEFT) * (column + 0.5) / len(means)
        yield text(centre, BOTTOM + 18, f"all {len(families[name])}" if name == "all" else name)
        for i, (python, speed) in enumerate(pair.items()):
            left, top = centre + (i - 1) * BAR, level(speed)
            yield f'<rect x="{left:.0f}" y="{top:.1f}" width="{BAR - 2}" height="{BOTTOM - top:.1f}" fill="{COLOURS[python]}"/>'
            yield text(left + BAR / 2 - 1, min(top, level(1)) - 4, f"{speed:.1f}")
    yield f'<path d="M{LEFT} {level(1):.1f}H{WIDTH}" stroke="{INK}" stroke-dasharray="4"/>' + text(LEFT - 6, level(1) + 4, "1", "end")
    yield "</svg>"


if __name__ == "__main__":
    results = read(sys.stdin)
    if not results:
        sys.exit("the input has no results beside both CPython and PyPy")
    print(*draw(results), sep="\n")

"""Grids as sets of cells and as nested lists: the game of life, a flood fill and a blur."""
import sys
from collections import Counter

Cell = tuple[int, int]
AROUND = [(dx, dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy]
SIDE = 64


def step(alive: set[Cell]) -> set[Cell]:
    counts = Counter(((x + dx) % SIDE, (y + dy) % SIDE) for x, y in alive for dx, dy in AROUND)
    return {cell for cell, count in counts.items() if count == 3 or count == 2 and cell in alive}


def islands(grid: list[list[float]]) -> int:
    seen = [[False] * SIDE for _ in grid]
    count = 0
    for y, row in enumerate(grid):
        for x, height in enumerate(row):
            if height < 0.2 or seen[y][x]:
                continue
            count += 1
            stack = [(x, y)]
            while stack:
                cx, cy = stack.pop()
                if 0 <= cx < SIDE and 0 <= cy < SIDE and not seen[cy][cx] and grid[cy][cx] >= 0.2:
                    seen[cy][cx] = True
                    stack += [(cx + 1, cy), (cx - 1, cy), (cx, cy + 1), (cx, cy - 1)]
    return count


def blur(grid: list[list[float]]) -> list[list[float]]:
    return [[sum(grid[(y + dy) % SIDE][(x + dx) % SIDE] for dx, dy in AROUND) / 8 for x in range(SIDE)] for y in range(SIDE)]


def main(scale: float) -> None:
    checksum = 0
    for world in range(int(18 * scale) + 1):
        alive = {(x, y) for x in range(SIDE) for y in range(SIDE) if (x * x * 7 + y * y * y + x * y * world) % 11 < 4}
        for _ in range(20):
            alive = step(alive)
            checksum += len(alive) + islands(blur([[float((x, y) in alive) for x in range(SIDE)] for y in range(SIDE)]))
    print(checksum)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)

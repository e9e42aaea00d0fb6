"""Sets, generators and recursion: sudoku by elimination, and queens on a board."""
import sys
from collections.abc import Iterator

Cell = tuple[int, int]
CELLS = [(row, column) for row in range(9) for column in range(9)]
PEERS = {
    cell: {
        other for other in CELLS
        if other != cell and (cell[0] == other[0] or cell[1] == other[1] or (cell[0] // 3, cell[1] // 3) == (other[0] // 3, other[1] // 3))
    }
    for cell in CELLS
}
DIGITS = frozenset(range(1, 10))


def puzzle(seed: int) -> dict[Cell, int]:
    board = {}
    for row, column in CELLS:
        seed = seed * 48271 % 2147483647
        if seed % 100 < 42:
            board[row, column] = (row * 3 + row // 3 + column) % 9 + 1
    return board


def solve(board: dict[Cell, int]) -> bool:
    options = {cell: DIGITS - {board[peer] for peer in PEERS[cell] if peer in board} for cell in CELLS if cell not in board}
    if not options:
        return True
    cell = min(options, key=lambda cell: len(options[cell]))
    for digit in sorted(options[cell]):
        board[cell] = digit
        if solve(board):
            return True
        del board[cell]
    return False


def queens(size: int, placed: tuple[int, ...] = ()) -> Iterator[tuple[int, ...]]:
    if len(placed) == size:
        yield placed
        return
    for column in range(size):
        if all(column != other and abs(column - other) != len(placed) - row for row, other in enumerate(placed)):
            yield from queens(size, (*placed, column))


def main(scale: float) -> None:
    checksum = 0
    for seed in range(1, int(400 * scale) + 2):
        board = puzzle(seed)
        checksum += solve(board) * sum(board[0, column] * column for column in range(9))
    print(checksum, [sum(1 for _ in queens(8)) for _ in range(int(30 * scale) + 1)][-1])


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)

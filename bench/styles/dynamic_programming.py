"""Tables and memos: edit distance, a knapsack, a cached recursion and a sieve."""
import sys
from functools import cache


def edit_distance(a: str, b: str) -> int:
    table = [[0] * (len(b) + 1) for _ in range(len(a) + 1)]
    table[0] = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        table[i][0] = i
        for j, y in enumerate(b, 1):
            table[i][j] = min(table[i - 1][j] + 1, table[i][j - 1] + 1, table[i - 1][j - 1] + (x != y))
    return table[-1][-1]


def knapsack(items: list[tuple[int, float]], room: int) -> float:
    best = [0.0] + [float("-inf")] * room
    for weight, worth in items:
        for used in reversed(range(weight, room + 1)):
            best[used] = max(best[used], best[used - weight] + worth)
    return max(best)


def cheapest_product(sizes: list[int]) -> int:
    @cache
    def cost(i: int, j: int) -> int:
        if j - i < 2:
            return 0
        return min(cost(i, k) + cost(k, j) + sizes[i] * sizes[k] * sizes[j] for k in range(i + 1, j))

    return cost(0, len(sizes) - 1)


def count_primes(limit: int) -> int:
    prime = [True] * limit
    for n in range(2, int(limit**0.5) + 1):
        if prime[n]:
            for multiple in range(n * n, limit, n):
                prime[multiple] = False
    return sum(prime[2:])


def main(scale: float) -> None:
    checksum = 0.0
    for n in range(int(70 * scale) + 1):
        a, b = ("".join("acgt"[(i * i + n) % step % 4] for i in range(220)) for step in (7, 11))
        checksum += edit_distance(a, b) + knapsack([(i % 23 + 1, (i * n) % 17 / 2) for i in range(90)], 600)
        checksum += cheapest_product([(i * 37 + n) % 50 + 2 for i in range(60)]) + count_primes(80000)
    print(checksum)


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)

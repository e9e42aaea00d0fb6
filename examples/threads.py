"""Counts primes on several threads. With no global lock, each runs on a core of its own."""

from concurrent.futures import ThreadPoolExecutor
from math import isqrt


def count_primes(numbers: range) -> int:
    return sum(n > 1 and all(n % divisor for divisor in range(2, isqrt(n) + 1)) for n in numbers)


def main(limit: int = 40_000, workers: int = 4) -> None:
    share = limit // workers
    with ThreadPoolExecutor(workers) as pool:
        counts = list(pool.map(count_primes, [range(start, start + share) for start in range(0, limit, share)]))
    print(f"{sum(counts)} primes below {limit}: {counts}")


if __name__ == "__main__":
    main()

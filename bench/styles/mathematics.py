"""Complex numbers, fractions, big ints and matrices."""
import cmath
import math
import sys
from fractions import Fraction


def fourier(signal: list[complex]) -> list[complex]:
    if len(signal) == 1:
        return signal
    even, odd = fourier(signal[::2]), fourier(signal[1::2])
    turned = [cmath.exp(-2j * math.pi * k / len(signal)) * x for k, x in enumerate(odd)]
    return [a + b for a, b in zip(even, turned)] + [a - b for a, b in zip(even, turned)]


def escape_time(c: complex) -> int:
    z = 0j
    for n in range(60):
        z = z * z + c
        if abs(z) > 2:
            return n
    return 60


def multiply(a: list[list[float]], b: list[list[float]]) -> list[list[float]]:
    columns = list(zip(*b))
    return [[sum(x * y for x, y in zip(row, column)) for column in columns] for row in a]


def is_probable_prime(n: int) -> bool:
    odd, twos = n - 1, 0
    while odd % 2 == 0:
        odd, twos = odd // 2, twos + 1
    return all((x := pow(base, odd, n)) == 1 or any(pow(x, 2**i, n) == n - 1 for i in range(twos)) for base in (2, 3, 5))


def main(scale: float) -> None:
    checksum = 0.0
    for n in range(int(75 * scale) + 1):
        checksum += abs(fourier([complex(math.sin(i * 0.1 + n), math.cos(i) ** 2) for i in range(2048)])[33])
        checksum += sum(escape_time(complex(x / 30 - 2, y / 30 - 1)) for x in range(80) for y in range(60))
        matrix = [[math.exp(-abs(i - j) / (n + 1)) for i in range(40)] for j in range(40)]
        checksum += math.log(multiply(matrix, matrix)[3][5] + 1)
        checksum += float(sum(Fraction(i % 7 + n, i % 40 + 1) for i in range(2500)))
        checksum += sum(map(is_probable_prime, range(10**30 + 200 * n + 1, 10**30 + 200 * n + 200, 2)))
    print(f"{checksum:.4f}")


if __name__ == "__main__":
    main(float(sys.argv[1]) if len(sys.argv) > 1 else 1.0)

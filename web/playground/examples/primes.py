# Press Run. Then open the other tabs, and move
# the cursor to see what each line turns into.


def is_prime(n: int) -> bool:
    divisor = 2
    while divisor * divisor <= n:
        if n % divisor == 0:
            return False
        divisor += 1
    return n > 1


primes = [n for n in range(50_000) if is_prime(n)]
print(f"{len(primes):,} primes, the last {primes[-1]:,}")

for start in range(0, 50_000, 5_000):
    count = sum(start <= p < start + 5_000 for p in primes)
    print(f"{start:>6,} {'█' * (count // 25)} {count}")

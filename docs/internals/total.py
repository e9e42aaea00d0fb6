def total(n: int) -> int:
    result = 0
    for i in range(n):
        result += i * (1 + 1)
    return result


for _ in range(2000):
    total(1000)

import functools
import threading

# Threads append to one base string, which has spare room that only one of them may claim.
base = "x" * 100
for _ in range(20):
    base += "y"
buffer, results = bytearray(), []


@functools.lru_cache(maxsize=8)
def square(n):
    return n * n


def work(letter):
    built = base
    for i in range(1000):
        built += letter
        buffer.append(ord(letter))
        assert square(i % 20) == (i % 20) ** 2
    results.append(built == base + letter * 1000)


threads = [threading.Thread(target=work, args=(letter,)) for letter in "abcé"]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert results == [True] * 4
assert [buffer.count(ord(letter)) for letter in "abcé"] == [1000] * 4
assert square.cache_info().currsize <= 8

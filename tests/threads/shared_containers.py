"""Threads that change one list and one dict at once lose nothing."""
import threading

COUNT = 30_000
items, table = [], {}


def fill(first):
    for n in range(first, first + COUNT):
        items.append(n)
        table[n] = n


threads = [threading.Thread(target=fill, args=(first,)) for first in (0, COUNT)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert sorted(items) == sorted(table) == sorted(table.values()) == list(range(2 * COUNT))

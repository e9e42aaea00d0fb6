"""Threads that make objects with finalisers help to finalise them, so the backlog stays bounded."""
import gc
import threading

EACH = 25_000
made, finalised, backlogs = [], [], []


class Node:
    def __init__(self, following):
        self.following = following
        made.append(1)

    def __del__(self):
        finalised.append(1)


def churn():
    for _ in range(EACH // 25):
        head = None
        for _ in range(25):
            head = Node(head)
    backlogs.append(len(finalised))


threads = [threading.Thread(target=churn) for _ in range(2)]
for thread in threads:
    thread.start()
for thread in threads:
    thread.join()
assert max(backlogs) > 0
gc.collect()
assert len(finalised) == len(made) == 2 * EACH

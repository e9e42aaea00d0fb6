import io
import queue
import threading

from support import raises


class Local(threading.local):
    def __init__(self, start):
        self.count = start


lock, local, results, total = threading.RLock(), Local(10), queue.SimpleQueue(), 0
shared = io.BufferedWriter(io.BytesIO(), 16)


def work():
    global total
    for _ in range(2000):
        with lock, lock:
            total += 1
        local.count += 1
        shared.write(b"whole\n")
    results.put(local.count)


threads = [threading.Thread(target=work) for _ in range(4)]
for thread in threads:
    thread.start()
assert [results.get() for _ in threads] == [2010] * 4
for thread in threads:
    thread.join()
shared.flush()
assert total == 8000 and local.count == 10 and shared.raw.getvalue() == b"whole\n" * 8000

with raises(queue.Empty):
    results.get(timeout=0.001)
with raises(RuntimeError, "cannot release un-acquired lock"):
    lock.release()
plain = threading.Lock()
assert plain.acquire() and not plain.acquire(timeout=0.001)

failures = []
threading.excepthook = lambda args: failures.append(args.exc_type)
thread = threading.Thread(target=lambda: 1 / 0)
thread.start()
thread.join()
assert failures == [ZeroDivisionError]

# A daemon thread does not keep the program from ending.
threading.Thread(target=plain.acquire, daemon=True).start()

import concurrent.futures
import multiprocessing
import sys
from multiprocessing import shared_memory

from support import raises


def count(total, name):
    for _ in range(500):
        with total.get_lock():
            total.value += 1
    memory = shared_memory.SharedMemory(name)
    memory.buf[0] = 7
    memory.close()


if __name__ == "__main__":
    context = multiprocessing.get_context("spawn")
    total, memory = context.Value("i", 0), shared_memory.SharedMemory(create=True, size=1)
    others = [context.RawValue("d", 1.5), context.RawArray("h", [1, 2])]  # these share one mapping with total
    child = context.Process(target=count, args=(total, memory.name))
    child.start()
    count(total, memory.name)
    child.join()
    assert (child.exitcode, total.value, memory.buf[0]) == (0, 1000, 7)
    assert (others[0].value, others[1][:]) == (1.5, [1, 2])
    memory.close()
    memory.unlink()

    assert multiprocessing.get_all_start_methods() == ["spawn"]
    fork = multiprocessing.get_context("fork")
    assert fork.Lock().acquire(False)
    with raises(ValueError, "Krait cannot fork: use the start method 'spawn'"):
        fork.Process(target=print).start()
    with raises(ValueError, "Krait cannot fork: use the start method 'spawn'"):
        multiprocessing.set_start_method("fork")

    with concurrent.futures.InterpreterPoolExecutor(1, "name", sys.setrecursionlimit, (321,)) as pool:
        assert pool.submit(sys.getrecursionlimit).result() == 321 != sys.getrecursionlimit()

import multiprocessing
from multiprocessing import shared_memory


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
    child = context.Process(target=count, args=(total, memory.name))
    child.start()
    count(total, memory.name)
    child.join()
    assert (child.exitcode, total.value, memory.buf[0]) == (0, 1000, 7)
    memory.close()
    memory.unlink()

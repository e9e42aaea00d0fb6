"""Libraries such as Trio give C the identity of a thread, as a pthread_t."""
import ctypes
import errno
import sys
import threading

libc = ctypes.CDLL(None)
libc.pthread_setname_np.argtypes = [ctypes.c_void_p, ctypes.c_char_p]
libc.pthread_getname_np.argtypes = [ctypes.c_ulong, ctypes.c_char_p, ctypes.c_size_t]
names, finish = [], threading.Event()


def work():
    name = ctypes.create_string_buffer(16)
    assert libc.pthread_setname_np(threading.get_ident(), b"worker") == 0
    assert libc.pthread_getname_np(threading.get_ident(), name, len(name)) == 0
    names.append(name.value)
    finish.wait()


worker = threading.Thread(target=work)
worker.start()
of_another = libc.pthread_getname_np(worker.ident, ctypes.create_string_buffer(16), 16)
finish.set()
worker.join()
assert names == [b"worker"]
assert of_another == (errno.ESRCH if sys.implementation.name == "krait" else 0)

libc.pthread_self.restype = ctypes.c_ulong
assert libc.pthread_getname_np(libc.pthread_self(), ctypes.create_string_buffer(16), 16) == 0

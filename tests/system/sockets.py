import os
import select
import socket
import struct
import threading

from support import raises

with socket.create_server(("127.0.0.1", 0)) as server:
    address = server.getsockname()
    with socket.create_connection(address) as client, server.accept()[0] as peer:
        assert peer.getpeername() == client.getsockname()
        assert select.select([peer], [peer], [], 0) == ([], [peer], [])

        # As in the kernel, a blocking send takes everything and MSG_WAITALL waits for everything.
        data = os.urandom(1 << 10) * (4 << 10)
        sender = threading.Thread(target=client.send, args=(data,))
        sender.start()
        assert peer.recv(len(data), socket.MSG_WAITALL) == data
        sender.join()

        peer.settimeout(0.001)
        with raises(TimeoutError, "timed out"):
            peer.recv(1)
        peer.setblocking(False)
        with raises(BlockingIOError):
            peer.recv(1)
with socket.socket() as deaf, socket.socket() as client, raises(ConnectionRefusedError):
    deaf.bind(("127.0.0.1", 0))
    client.connect(deaf.getsockname())

near, far = socket.socketpair()
with near, far:
    reader, writer = os.pipe()
    socket.send_fds(near, [b"here"], [writer])
    message, [copy], *_ = socket.recv_fds(far, 10, 1)
    os.write(copy, message)
    assert os.read(reader, 10) == b"here"

with socket.socket(socket.AF_UNIX) as unix:
    name = b"\0krait\0%d" % os.getpid()
    unix.bind(name)
    assert unix.getsockname() == name

assert socket.getaddrinfo("127.1", "80", type=socket.SOCK_STREAM) == [(2, 1, 6, "", ("127.0.0.1", 80))]
assert socket.inet_ntop(socket.AF_INET6, socket.inet_pton(socket.AF_INET6, "0:0::0:1")) == "::1"
with raises(socket.gaierror):
    socket.getaddrinfo("name", 80, flags=socket.AI_NUMERICHOST)

# A wait for all of the bytes that runs out of the kernel's time gives those that came.
near, far = socket.socketpair()
with near, far:
    near.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, struct.pack("ll", 0, 1000))
    far.send(b"part")
    assert near.recv(100, socket.MSG_WAITALL) == b"part"

import asyncio
import os
import socket
import ssl
import threading

from support import raises

identity = os.path.join(os.path.dirname(__file__), "..", "testdata", "localhost.pem")
serving = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
with raises(ssl.SSLError):
    serving.load_cert_chain(identity, password="wrong")
serving.load_cert_chain(identity, password="secret")
serving.set_alpn_protocols(["h2", "http/1.1"])
trusting = ssl.create_default_context(cafile=identity)
trusting.set_alpn_protocols(["http/1.1"])
data = os.urandom(1000) * 300


def echo(plain):
    try:
        with serving.wrap_socket(plain, server_side=True) as secure, secure.makefile("rb") as file:
            secure.sendall(file.read(len(data)))
            secure.unwrap().sendall(b"in the clear")
    except OSError:
        pass  # the client rejected the certificate


def connect(context, name):
    near, far = socket.socketpair()
    threading.Thread(target=echo, args=(far,)).start()
    return context.wrap_socket(near, server_hostname=name)


with connect(trusting, "localhost") as client, client.makefile("rb") as file:
    assert (client.version(), client.selected_alpn_protocol()) == ("TLSv1.3", "http/1.1")
    assert client.getpeercert()["subjectAltName"] == (("DNS", "localhost"),)
    client.sendall(data)
    assert file.read(len(data)) == data
    assert client.unwrap().recv(100) == b"in the clear"

for context, name, code in (trusting, "other.test", 62), (ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT), "localhost", 18):
    with raises(ssl.SSLCertVerificationError) as caught:
        connect(context, name)
    assert (caught.exception.reason, caught.exception.verify_code) == ("CERTIFICATE_VERIFY_FAILED", code)

# A callback chooses the alert.
serving.sni_callback = lambda *_: ssl.ALERT_DESCRIPTION_ACCESS_DENIED
with raises(ssl.SSLError) as caught:
    connect(trusting, "localhost")
assert (caught.exception.library, caught.exception.reason) == ("SSL", "TLSV1_ALERT_ACCESS_DENIED")
serving.sni_callback = None
assert [trusting.session_stats()[count] for count in ("connect", "connect_good", "accept")] == [3, 1, 0]

trusting.keylog_filename = "secrets"
connect(trusting, "localhost").close()
with open("secrets") as file:
    assert {"CLIENT_TRAFFIC_SECRET_0", "SERVER_TRAFFIC_SECRET_0"} <= {line.split()[0] for line in file}


async def answer(reader, writer):
    writer.write(await reader.readexactly(len(data)))
    writer.close()


async def through_memory():
    async with await asyncio.start_server(answer, "127.0.0.1", 0, ssl=serving) as server:
        address = server.sockets[0].getsockname()
        reader, writer = await asyncio.open_connection(*address, ssl=trusting, server_hostname="localhost")
        writer.write(data)
        assert await reader.read() == data
        writer.close()


asyncio.run(through_memory())

"""Clients that take what the HTTP server shares out, and hold it while their `with` block runs."""

import socket
from contextlib import ExitStack, suppress

from harness import eventually

MAX_BODY = 4 << 20


class Holder:
    """Opens a connection to the listener of `client` for each of `messages`, and sends it.

    `source` is the loopback address that they come from."""

    def __init__(self, client, messages, source="127.0.0.1"):
        self.address = client.address
        self.messages = messages
        self.source = source
        self.sockets = []

    def __enter__(self):
        with ExitStack() as stack:
            for message in self.messages:
                connection = socket.create_connection(self.address, 60, (self.source, 0))
                self.sockets.append(stack.enter_context(connection))
                with suppress(OSError):  # The server may have turned it away.
                    self.send(connection, message)
            self.stack = stack.pop_all()
        return self

    def __exit__(self, *failure):
        self.stack.close()

    def send(self, connection, message):
        connection.sendall(message)

    def refused(self):
        """How many have been answered with 503 so far."""
        count = 0
        for connection in self.sockets:
            connection.setblocking(False)
            with suppress(BlockingIOError, ConnectionError):
                count += connection.recv(12, socket.MSG_PEEK) == b"HTTP/1.1 503"
        return count


class GreedyUploads(Holder):
    """Uploads without an account, each a byte short, of sizes that leave no buffer space unused."""

    SIZES = [MAX_BODY] * 16 + [MAX_BODY >> shift for shift in range(1, 17)] + [1] * 4

    def __init__(self, client, headers="", source="127.0.0.1"):
        super().__init__(client, (self.unfinished(size, headers) for size in self.SIZES), source)

    def send(self, connection, message):
        _send_until_read(connection, message)

    @staticmethod
    def unfinished(size, headers):
        head = f"POST /api/v1/links HTTP/1.1\r\nHost: t\r\nContent-Length: {size}\r\n{headers}\r\n"
        return head.encode() + b" " * (size - 1)


def in_two_reads(client, request):
    """The status of a request whose last bytes are sent once the server has read the others."""
    with socket.create_connection(client.address, 60) as connection:
        _send_until_read(connection, request[:-2])
        with suppress(ConnectionError):
            connection.sendall(request[-2:])
        return int(connection.makefile("rb").readline().split()[1])


def _send_until_read(connection, data):
    connection.sendall(data)
    eventually(lambda: not _is_unread(connection), pause=0.001)


def _is_unread(connection):
    """Whether either end of a loopback connection has bytes on their way to the server."""
    near, far = (f":{end[1]:04X}" for end in (connection.getsockname(), connection.getpeername()))
    with open("/proc/net/tcp") as table:
        for _, local, remote, _, queues, *_ in map(str.split, table):
            unsent, _, unread = queues.partition(":")
            if (local[-5:], remote[-5:]) == (near, far) and int(unsent, 16):
                return True
            if (local[-5:], remote[-5:]) == (far, near) and int(unread, 16):
                return True
    return False

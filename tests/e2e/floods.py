"""Clients that keep many connections busy, to see what is left for the others."""

import asyncio
import json
import re
import socket
import struct
from collections import Counter
from contextlib import suppress
from threading import Thread
from urllib.parse import urlencode

from client import BROWSER
from harness import eventually


def request(method, target, client=None, fields=None, form=None):
    """Its bytes, with the headers of `client`, and a body of JSON `fields` or of a `form`."""
    body = json.dumps(fields) if fields else urlencode(form or {})
    kind = "application/json" if fields else "application/x-www-form-urlencoded"
    headers = {"Host": "t", "User-Agent": BROWSER} | (client.headers if client else {})
    if body:
        headers |= {"Content-Type": kind, "Content-Length": len(body)}
    lines = "".join(f"{name}: {value}\r\n" for name, value in headers.items())
    return f"{method} {target} HTTP/1.1\r\n{lines}\r\n{body}".encode()


class Floods:
    """Each flood repeats one request on many connections, until the `with` block ends."""

    # After a refusal, as `Retry-After` asks. This process could not keep up otherwise.
    PAUSE = 1

    def __init__(self, server):
        self.address = server.public.address
        self.loop = asyncio.new_event_loop()
        self.thread = Thread(target=self.loop.run_forever)
        self.tasks = []

    def __enter__(self):
        self.thread.start()
        return self

    def __exit__(self, *failure):
        self.run(self.end())
        self.loop.call_soon_threadsafe(self.loop.stop)
        self.thread.join()
        self.loop.close()

    def start(self, source, data, connections):
        """Returns once all are open. The result goes on counting the answers by status."""
        statuses = Counter()
        self.run(self.open(source, data, connections, statuses))
        return statuses

    def saturate(self, source, data, connections):
        """Like `start`, for a flood that overflows its queue. Returns once it has."""
        statuses = self.start(source, data, connections)
        eventually(lambda: statuses[503], timeout=60)
        return statuses

    def run(self, coroutine):
        return asyncio.run_coroutine_threadsafe(coroutine, self.loop).result()

    async def open(self, source, data, connections, statuses):
        streams = [
            await asyncio.open_connection(*self.address, local_addr=(source, 0))
            for _ in range(connections)
        ]
        self.tasks += [asyncio.create_task(self.repeat(*s, data, statuses)) for s in streams]

    async def repeat(self, reader, writer, data, statuses):
        try:
            with suppress(ConnectionError, asyncio.IncompleteReadError):
                while True:
                    writer.write(data)
                    head = await reader.readuntil(b"\r\n\r\n")
                    length = re.search(rb"Content-Length: (\d+)", head)
                    await reader.readexactly(int(length[1]) if length else 0)
                    status = int(head.split()[1])
                    statuses[status] += 1
                    if status >= 400:
                        await asyncio.sleep(self.PAUSE)
        finally:
            reset(writer.get_extra_info("socket"))
            writer.transport.abort()

    async def end(self):
        for task in self.tasks:
            task.cancel()
        await asyncio.gather(*self.tasks, return_exceptions=True)


def reset(connection):
    """Makes closing it tell the server that no answer is wanted."""
    with suppress(OSError):
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))

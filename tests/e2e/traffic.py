"""Customers who keep a server busy, and remember what it promised them."""

import itertools
import os
import random
import re
import resource
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from json import dumps
from pathlib import Path
from threading import Event

from client import BROWSER, link_path
from harness import eventually


def stock(client, count, prefix="stock"):
    """Makes links, and returns their targets by code."""
    links = {}
    for start in range(0, count, 1000):
        numbers = range(start, min(count, start + 1000))
        batch = [{"url": f"https://example.com/{prefix}/{number}"} for number in numbers]
        reply = send_json(client, "POST", "/api/v1/links/batch", {"links": batch})
        links |= {link["code"]: link["url"] for link in reply.expect(200)["results"]}
    assert len(links) == count
    return links


def send_json(client, method, path, json):
    """Without the check against the specification, which costs more than the request."""
    return client.send(method, path, dumps(json), {"Content-Type": "application/json"})


def targets(client, codes):
    """Where each code leads, or None. Counts no click."""
    resolved = {code: client.send("GET", f"/api/v1/resolve/{code}") for code in codes}
    return {code: reply.json.get("url") for code, reply in resolved.items()}


class Customers:
    """Calls `repeat` for each of its `kinds()`, on a thread each, while its `with` block runs."""

    def __enter__(self):
        kinds = self.kinds()
        self.stopping = Event()
        self.pool = ThreadPoolExecutor(len(kinds))
        self.threads = [self.pool.submit(self.repeat, kind) for kind in kinds]
        return self

    def __exit__(self, *failure):
        self.stopping.set()
        self.pool.shutdown()
        for thread in self.threads:
            thread.result()


class Traffic(Customers):
    """Creates, follows, edits and lists links.

    Each thread rests for `pause` seconds between requests.
    `links` has every acknowledged link, `clicks` every redirect by code, and `failures` every
    answer that was not the right one."""

    def __init__(self, client, links, pause=0):
        self.client = client
        self.pause = pause
        self.links = dict(links)
        self.codes = list(links)
        self.clicks = Counter()
        self.failures = []
        self.serials = itertools.count()

    def kinds(self):
        return [self.create, self.follow, self.edit, self.browse]

    def await_creations(self, count):
        goal = len(self.links) + count
        eventually(lambda: len(self.links) >= goal, timeout=120)

    def repeat(self, request):
        choices = random.Random(request.__name__)
        while not self.stopping.wait(self.pause):
            reply, is_right = request(choices.choice(self.codes))
            if not is_right:
                self.failures.append((request.__name__, reply.status, reply.body))

    def create(self, _code):
        url = f"https://example.com/traffic/{next(self.serials)}"
        reply = send_json(self.client, "POST", "/api/v1/links", {"url": url, "tags": ["busy"]})
        if reply.status == 201:
            self.links[reply.json["code"]] = url
            self.codes.append(reply.json["code"])
        return reply, reply.status == 201

    def follow(self, code):
        reply = self.client.send("GET", f"/{code}", headers={"User-Agent": BROWSER})
        self.clicks[code] += reply.status == 302
        return reply, (reply.status, reply.location) == (302, self.links[code])

    def edit(self, code):
        title = f"Edit {next(self.serials)}"
        reply = send_json(self.client, "PATCH", link_path(code), {"title": title})
        return reply, reply.status == 200 and reply.json["title"] == title

    def browse(self, _code):
        reply = self.client.send("GET", "/api/v1/links?limit=10")
        return reply, reply.status == 200 and len(reply.json["links"]) == 10


def kilobytes(server, measure):
    """A line of the process's status, such as VmHWM."""
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(rf"^{measure}:\s+(\d+) kB", status, re.MULTILINE)[1])


def descriptors(server):
    return len(os.listdir(f"/proc/{server.process.pid}/fd"))


def cap_memory(server, headroom):
    """Lets the server's data grow by so many bytes. Threads' whole stacks count as data."""
    cap = kilobytes(server, "VmData") * 1024 + headroom
    resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (cap, cap))


def start_within_heap_budget(tinyhop, settings=None):
    """An allocation past 512 MB fails, which the server logs as an error."""
    tinyhop.start({"server.threads": 2} | (settings or {}), prefix=["prlimit", "--stack=524288"])
    cap_memory(tinyhop, 512 << 20)
    return tinyhop

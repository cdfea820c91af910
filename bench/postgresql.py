"""tinyhop on PostgreSQL with its default settings, and pgbench on the same server.

PostgreSQL may use both cores in every row."""

import atexit
import functools
import http.client
import json
import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from bench import links, speed
from bench.load import CONNECTIONS, Traffic
from bench.method import Sample
from bench.rig import BenchError, Rig, scratch_folder
from bench.tinyhop import Tinyhop
from tests.e2e.postgres import Postgres, psql

LinkMaker = Callable[[int], tuple[str, str]]

FIRST_NUMBER = 1_000_000
LOOKUP = f"""\\set code {FIRST_NUMBER} + random(0, {speed.CACHED_LINKS - 1})
SELECT link_id, owner_id, state, expires_at, indexed_target, indexed_options
FROM codes WHERE code = :code AND domain = '';"""
BARE_TABLE = 'CREATE TABLE links (code TEXT COLLATE "C" PRIMARY KEY, target TEXT NOT NULL)'
INSERT = """\\set code random(1, 9000000000000000000)
INSERT INTO links VALUES (:code, 'https://news.example/2027/articles/1234?utm_source=social');"""


@dataclass(frozen=True)
class OnPostgres(Tinyhop):
    url: str

    def number(self, query: str) -> int:
        return int(psql(self.url, query))

    def environment(self) -> dict[str, str]:
        return super().environment() | {"TINYHOP_DATABASE_URL": self.url}


def numbered_link(index: int) -> tuple[str, str]:
    """pgbench can draw only numbers."""
    return str(FIRST_NUMBER + index), links.link(index)[1]


@contextmanager
def on_both_cores(rig: Rig) -> Iterator[None]:
    """For the processes that are started meanwhile."""
    os.sched_setaffinity(0, {rig.server_core, rig.load_core})
    try:
        yield
    finally:
        os.sched_setaffinity(0, {rig.load_core})


@functools.cache
def cluster(rig: Rig) -> Postgres:
    """Lasts as long as this process. Not in /tmp, which may be memory."""
    cleanup = ExitStack()
    atexit.register(cleanup.close)
    with on_both_cores(rig):
        return cleanup.enter_context(Postgres({"fsync": "on"}, parent=Path("/var/tmp"))).start()


@functools.cache
def template_of(rig: Rig, link: LinkMaker) -> str:
    name = cluster(rig).create_database()
    with scratch_folder() as folder:
        instance = OnPostgres(replace(rig, pinned=False), folder, cluster(rig).url(name))
        links.store(instance, map(link, range(speed.CACHED_LINKS)))
    cluster(rig).sql("VACUUM ANALYZE", name)
    return name


@contextmanager
def fresh_database(rig: Rig, link: LinkMaker | None = None) -> Iterator[str]:
    """The URL of a database that is empty, or holds the links of that maker."""
    server = cluster(rig)
    name = server.create_database(template_of(rig, link) if link else "template1")
    server.sql("CHECKPOINT")
    try:
        yield server.url(name)
    finally:
        server.sql(f"DROP DATABASE {name} WITH (FORCE)")


def pgbench(rig: Rig, url: str, script: str) -> Sample:
    options = ["--no-vacuum", "--protocol=prepared", f"--client={CONNECTIONS}", "--jobs=2"]
    with on_both_cores(rig):
        seconds = f"--time={max(round(rig.seconds), 1)}"
        output = cluster(rig).run("pgbench", *options, seconds, "--file=-", url, stdin=script)
    return Sample(float(re.findall(r"^tps = ([\d.]+)", output, re.MULTILINE)[0]))


def cached_redirects(rig: Rig) -> Sample:
    with fresh_database(rig, links.link) as url, scratch_folder() as folder:
        listing = links.listing(speed.CACHED_LINKS)
        with speed.serve_counted(OnPostgres(rig, folder, url), listing) as (_, load):
            return speed.warm_then_visit(rig, load, Traffic("zipf"), speed.CACHED_LINKS)


def uncached_redirects(rig: Rig) -> Sample:
    with fresh_database(rig, numbered_link) as url, scratch_folder() as folder:
        listing = folder / "links.tsv"
        lines = ("\t".join(numbered_link(index)) + "\n" for index in range(speed.CACHED_LINKS))
        listing.write_text("".join(lines))
        no_cache = {"TINYHOP_CACHE_SIZE": "0"}
        instance = OnPostgres(replace(rig, pinned=False), folder, url, variables=no_cache)
        with speed.serve_counted(instance, listing) as (_, load):
            load.visit(Traffic("uniform"), min(rig.seconds, 1))
            return load.visit(Traffic("uniform"), rig.seconds)


def pgbench_lookups(rig: Rig) -> Sample:
    with fresh_database(rig, numbered_link) as url:
        return pgbench(rig, url, LOOKUP)


def creations(rig: Rig) -> Sample:
    with fresh_database(rig) as url, scratch_folder() as folder:
        return speed.create_and_check(OnPostgres(replace(rig, pinned=False), folder, url))


def pgbench_inserts(rig: Rig) -> Sample:
    with fresh_database(rig) as url:
        psql(url, BARE_TABLE)
        return pgbench(rig, url, INSERT)


def slowest_edit_elsewhere(rig: Rig) -> Sample:
    """Of 50 edits: from its reply on one instance until another redirects to the new URL."""
    with ExitStack() as stack:
        url = stack.enter_context(fresh_database(rig))
        fleet = [OnPostgres(rig, stack.enter_context(scratch_folder()), url) for _ in range(2)]
        key = fleet[0].create_account()
        ports = [stack.enter_context(instance.serve()).port for instance in fleet]
        here, there = (
            stack.enter_context(closing(http.client.HTTPConnection("127.0.0.1", port)))
            for port in ports
        )

        def send(method: str, path: str, **fields: str) -> None:
            headers = {"Authorization": f"Bearer {key}", "Content-Type": "application/json"}
            here.request(method, path, json.dumps(fields), headers)
            here.getresponse().read()

        def milliseconds_until(target: str) -> float:
            start = time.monotonic()
            while time.monotonic() < start + 10:
                there.request("GET", "/page")
                reply = there.getresponse()
                reply.read()
                if reply.headers["Location"] == target:
                    return (time.monotonic() - start) * 1000
            raise BenchError("an edit never reached the other instance")

        send("POST", "/api/v1/links", url="https://example.com/", code="page")
        delays = []
        for target in (f"https://example.com/{number}" for number in range(50)):
            send("PATCH", "/api/v1/links/page", url=target)
            delays.append(milliseconds_until(target))
    return Sample(max(delays))

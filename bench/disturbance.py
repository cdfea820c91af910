"""The p99 of redirects at half load, alone and beside heavy work. Everything may use both cores."""

import functools
import http.client
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from threading import Event

from bench import certificate, links, reports, speed, tls, transfer
from bench.load import Load, Traffic
from bench.method import Measure, Sample
from bench.rig import BenchError, Rig, scratch_folder
from bench.server import Server
from bench.tinyhop import Tinyhop

# Runs for as long as its context lasts.
Disturbance = Callable[[Tinyhop, Server], AbstractContextManager[None]]

# Gives a stopped instance that has what one needs, and may use both cores.
Setup = Callable[[Rig], AbstractContextManager[Tinyhop]]

IMPORT_BYTES_PER_SECOND = 20e6


@contextmanager
def nothing(instance: Tinyhop, server: Server) -> Iterator[None]:
    yield


@contextmanager
def repeatedly(work: Callable[[], None]) -> Iterator[None]:
    stop = Event()

    def repeat() -> None:
        while not stop.is_set():
            work()

    with ThreadPoolExecutor(1) as pool:
        working = pool.submit(repeat)
        try:
            yield
        finally:
            stop.set()
        working.result()


@contextmanager
def synced_writes(
    instance: Tinyhop, server: Server, bytes_per_second: float = IMPORT_BYTES_PER_SECOND
) -> Iterator[None]:
    """Writes and syncs in bursts, and does nothing else. So it shows what the disk costs."""
    burst_seconds, pieces = 0.3, 48
    piece = bytes(round(bytes_per_second * burst_seconds / pieces))
    with (instance.folder / "filler").open("wb", buffering=0) as file:

        def write() -> None:
            next_burst = time.monotonic() + burst_seconds
            for _ in range(pieces):
                file.write(piece)
                time.sleep(0.001)
            os.fdatasync(file.fileno())
            time.sleep(max(0, next_burst - time.monotonic()))

        with repeatedly(write):
            yield


@contextmanager
def an_import(instance: Tinyhop, server: Server) -> Iterator[None]:
    file = transfer.source_file(2 * transfer.ROWS)
    command = instance.command("import", str(file), "--owner", "bench")
    with subprocess.Popen(command, env=instance.environment()) as process:
        try:
            yield
            if process.poll() is not None:
                raise BenchError("the import ended before the load did; use fewer --seconds")
        finally:
            process.kill()


@contextmanager
def heavy_statistics(instance: Tinyhop, server: Server) -> Iterator[None]:
    """Filtered reports of a link with 10 million clicks, one after another."""
    headers = {"Authorization": f"Bearer {instance.run('key', 'create', 'bench')}"}
    path = reports.busy_link_path({"country": "DE", "device": "mobile"})
    with closing(http.client.HTTPConnection("127.0.0.1", server.port, timeout=60)) as client:

        def ask() -> None:
            client.request("GET", path, headers=headers)
            response = client.getresponse()
            body = response.read()
            if response.status != 200:
                raise BenchError(f"{path} answered {body[:500]!r}")

        with repeatedly(ask):
            yield


def use_only_spare_cpu() -> None:
    """For this thread, and the programs that it starts."""
    os.sched_setscheduler(0, os.SCHED_IDLE, os.sched_param(0))


@contextmanager
def handshakes(instance: Tinyhop, server: Server) -> Iterator[None]:
    """Visits on new TLS connections. Their client yields its core, as real ones are elsewhere."""
    margin_seconds = 0.25
    listener = replace(server, port=instance.port("tls"))
    load = Load(instance.rig, listener, links.listing(speed.CACHED_LINKS))
    with ThreadPoolExecutor(1, initializer=use_only_spare_cpu) as pool:
        flood = pool.submit(load.visit, tls.NEW_VISITORS, instance.rig.seconds + 2 * margin_seconds)
        time.sleep(margin_seconds)
        yield
        print(f"Beside {flood.result().value:,.0f} handshakes a second", file=sys.stderr)


@contextmanager
def with_busy_link(rig: Rig) -> Iterator[Tinyhop]:
    """A fresh instance with the link of the statistics rows, and the links of the redirect rows."""
    with scratch_folder() as folder:
        shutil.copy(reports.busy_link(rig).database, folder)
        instance = Tinyhop(replace(rig, pinned=False), folder)
        listing = str(links.listing(speed.CACHED_LINKS))
        instance.run("import", listing, "--owner", "bench", "--map", "code=1,url=2")
        instance.finish_indexing()
        os.sync()
        yield instance


@contextmanager
def with_links(rig: Rig) -> Iterator[Tinyhop]:
    with links.stocked(rig, speed.CACHED_LINKS) as instance:
        yield replace(instance, rig=replace(rig, pinned=False))


@contextmanager
def with_tls(rig: Rig) -> Iterator[Tinyhop]:
    with with_links(rig) as instance:
        yield replace(instance, variables=certificate.issue(instance.folder).settings())


@functools.cache
def half_load(rig: Rig) -> float:
    """Half of the redirects a second that one core serves."""
    return speed.redirects(Traffic("zipf"))(replace(rig, seconds=1)).value / 2


def p99_during(disturbance: Disturbance, setup: Setup = with_busy_link) -> Measure:
    def measure(rig: Rig) -> Sample:
        traffic = Traffic("zipf", rate=half_load(rig))
        with setup(rig) as instance:
            with instance.serve() as server:
                load = Load(instance.rig, server, links.listing(speed.CACHED_LINKS))
                load.visit_each()
                load.visit(traffic, min(rig.seconds, 1))
                with disturbance(instance, server):
                    sample = load.visit(traffic, rig.seconds)
        return Sample(sample.p99_us or 0)

    return measure

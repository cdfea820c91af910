"""Measures of memory and of the time to start."""

import http.client
import resource
import socket
import ssl
import time
from contextlib import ExitStack, closing
from dataclasses import replace

from bench import certificate, links
from bench.load import Traffic
from bench.method import Measure, Sample
from bench.rig import BenchError, Rig
from bench.server import Server
from bench.speed import CACHED_LINKS, serve_counted, warm_then_visit

IDLE_CONNECTIONS = 5000
IDLE_TLS_CONNECTIONS = 2000


def visit_first_link(
    server: Server, tls: ssl.SSLContext | None = None
) -> closing[http.client.HTTPConnection]:
    """Follows one short link, and leaves the connection open."""
    code, target = links.link(0)
    client = http.client.HTTPConnection("127.0.0.1", server.port, timeout=15)
    if tls:
        plain = socket.create_connection(("127.0.0.1", server.port), timeout=15)
        plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        client.sock = tls.wrap_socket(plain, server_hostname=certificate.NAME)
    client.request("GET", f"/{code}")
    response = client.getresponse()
    response.read()
    if (response.status, response.getheader("Location")) != (302, target):
        raise BenchError(f"/{code} answered {response.status}, not a redirect to its target")
    return closing(client)


def idle_memory(rig: Rig) -> Sample:
    with links.stocked(rig, CACHED_LINKS) as instance, instance.serve() as server:
        with visit_first_link(server):
            time.sleep(rig.seconds)
            return Sample(server.memory_kb() / 1024)


def peak_memory(rig: Rig) -> Sample:
    with links.stocked(rig, CACHED_LINKS) as instance:
        with serve_counted(instance, links.listing(CACHED_LINKS)) as (server, load):
            warm_then_visit(rig, load, Traffic("zipf"), CACHED_LINKS)
            return Sample(server.memory_kb("VmHWM") / 1024)


def memory_per_connection(server: Server, count: int, tls: ssl.SSLContext | None = None) -> Sample:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with visit_first_link(server, tls), ExitStack() as clients:
        before = server.memory_kb()
        for _ in range(count):
            clients.enter_context(visit_first_link(server, tls))
        growth = server.memory_kb() - before
    return Sample(growth / count)


def connection_memory(rig: Rig) -> Sample:
    with links.stocked(rig, CACHED_LINKS) as instance, instance.serve() as server:
        return memory_per_connection(server, IDLE_CONNECTIONS)


def tls_connection_memory(rig: Rig) -> Sample:
    with links.stocked(rig, CACHED_LINKS) as stocked:
        shown = certificate.issue(stocked.folder)
        tls = ssl.create_default_context(cafile=shown.issuer)
        instance = replace(stocked, variables=shown.settings())
        with instance.serve() as server:
            listener = replace(server, port=instance.port("tls"))
            return memory_per_connection(listener, IDLE_TLS_CONNECTIONS, tls)


def start_time(link_count: int) -> Measure:
    def measure(rig: Rig) -> Sample:
        with links.stocked(rig, link_count) as instance:
            start = time.perf_counter()
            with instance.serve() as server, visit_first_link(server):
                return Sample((time.perf_counter() - start) * 1000)

    return measure

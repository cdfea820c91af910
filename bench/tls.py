"""Visits on new TLS connections, for each second of the servers' CPU time."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from bench import caddy, certificate, links, nginx
from bench.load import Load, Traffic
from bench.method import Sample
from bench.rig import BenchError, Rig, scratch_folder
from bench.server import PATIENCE_SECONDS, Server
from bench.speed import CACHED_LINKS, serve_counted
from bench.tinyhop import Tinyhop

NEW_VISITORS = Traffic("zipf", reconnect=True, tls_name=certificate.NAME)


def wait_for_clicks(instance: Tinyhop, count: int) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while (stored := instance.stored_clicks()) < count:
        if time.monotonic() > deadline:
            raise BenchError(f"{count:,} redirects were served, but {stored:,} clicks stored")
        time.sleep(0.1)


@contextmanager
def serve_warm(instance: Tinyhop) -> Iterator[tuple[Server, Load]]:
    """With a full cache, and with no click left to store at the cost of the visits that follow."""
    with serve_counted(instance, links.listing(CACHED_LINKS)) as (server, counted):
        counted.visit_each()
        wait_for_clicks(instance, counted.redirects)
        yield server, counted


def visit(rig: Rig, listener: Server) -> int:
    load = Load(rig, listener, links.listing(CACHED_LINKS))
    load.visit(NEW_VISITORS, rig.seconds)
    return load.redirects


def visit_and_store(instance: Tinyhop, counted: Load, listener: Server, *behind: Server) -> Sample:
    """Counts the CPU time until the last click is in the statistics."""
    servers = [listener, *behind]
    before = sum(server.cpu_seconds() for server in servers)
    visits = visit(instance.rig, listener)
    counted.redirects += visits
    wait_for_clicks(instance, counted.redirects)
    return Sample(visits / (sum(server.cpu_seconds() for server in servers) - before))


def tinyhop_alone(rig: Rig) -> Sample:
    with links.stocked(rig, CACHED_LINKS) as stocked:
        instance = replace(stocked, variables=certificate.issue(stocked.folder).settings())
        with serve_warm(instance) as (server, counted):
            return visit_and_store(instance, counted, replace(server, port=instance.port("tls")))


def behind_caddy(rig: Rig) -> Sample:
    variables = {
        "TINYHOP_SERVER_BASE_URL": f"https://{certificate.NAME}",
        "TINYHOP_SERVER_TRUSTED_PROXIES": "127.0.0.1",
    }
    with links.stocked(rig, CACHED_LINKS) as stocked:
        instance = replace(stocked, variables=variables)
        with serve_warm(instance) as (server, counted):
            with caddy.serve(rig, server, certificate.issue(instance.folder)) as proxy:
                return visit_and_store(instance, counted, proxy, server)


def nginx_alone(rig: Rig) -> Sample:
    with scratch_folder() as folder:
        with nginx.serve(rig, links.listing(CACHED_LINKS), certificate.issue(folder)) as server:
            before = server.cpu_seconds()
            visits = visit(rig, server)
            return Sample(visits / (server.cpu_seconds() - before))

"""Redirects that tinyhop's own cache does not hold, on PostgreSQL with a Redis in front."""

import os
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from bench import links, postgresql, speed
from bench.load import Traffic
from bench.method import Measure, Sample
from bench.rig import Rig, scratch_folder
from bench.server import Server, free_port, run_server

CONFIG = Path(__file__).parents[1] / "deploy/redis.conf"


@contextmanager
def serve_redis() -> Iterator[Server]:
    port = free_port()
    with scratch_folder() as folder:
        command = ["redis-server", str(CONFIG), "--port", str(port), "--dir", str(folder)]
        log = folder / "log"
        with run_server(
            command, log, lambda: port if "Ready" in log.read_text() else None
        ) as redis:
            try:
                yield redis
            finally:
                os.kill(redis.pid, signal.SIGCONT)


def redirects(with_redis: bool = True, hanging: bool = False) -> Measure:
    """A Redis that hangs does so from the start of the timed run."""

    def measure(rig: Rig) -> Sample:
        with (
            postgresql.fresh_database(rig, links.link) as url,
            postgresql.on_both_cores(rig),
            serve_redis() as redis,
            scratch_folder() as folder,
        ):
            variables = {
                "TINYHOP_CACHE_SIZE": "0",
                "TINYHOP_REDIS_URL": f"redis://127.0.0.1:{redis.port}" if with_redis else "",
            }
            instance = postgresql.OnPostgres(
                replace(rig, pinned=False), folder, url, variables=variables
            )
            with speed.serve_counted(instance, links.listing(speed.CACHED_LINKS)) as (_, load):
                load.visit_each()
                if hanging:
                    os.kill(redis.pid, signal.SIGSTOP)
                return load.visit(Traffic("uniform"), rig.seconds)

    return measure

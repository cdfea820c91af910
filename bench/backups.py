"""The server's own backups as a disturbance, and a control that writes as much as they do."""

import http.client
import json
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from bench import disturbance
from bench.rig import BenchError, Rig
from bench.server import PATIENCE_SECONDS, Server
from bench.tinyhop import Tinyhop

POLL_SECONDS = 0.1


@contextmanager
def with_backups(rig: Rig) -> Iterator[Tinyhop]:
    with disturbance.with_links(rig) as instance:
        variables = {
            "TINYHOP_BACKUP_URL": f"file:{instance.folder / 'backups'}",
            "TINYHOP_BACKUP_PASSPHRASE": "only for the benchmark",
        }
        yield replace(instance, variables=variables)


class Admin:
    def __init__(self, instance: Tinyhop) -> None:
        instance.run("user", "add", "operator", "--admin")
        self._headers = {"Authorization": f"Bearer {instance.run('key', 'create', 'operator')}"}
        self._port = instance.port("admin")

    def backups(self) -> Any:
        state = self._ask("GET", "/api/v1/admin/status")["backups"]
        if state["error"]:
            raise BenchError(f"a backup failed: {state['error']}")
        return state

    def start_backup(self) -> None:
        self._ask("POST", "/api/v1/admin/backups")

    def wait_for_backup(self) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while (state := self.backups())["running"] or not state["last"]:
            if time.monotonic() > deadline:
                raise BenchError("a backup did not end")
            time.sleep(POLL_SECONDS)

    def _ask(self, method: str, path: str) -> Any:
        with closing(http.client.HTTPConnection("127.0.0.1", self._port, timeout=60)) as client:
            client.request(method, path, headers=self._headers)
            response = client.getresponse()
            body = response.read()
        if response.status not in (200, 202):
            raise BenchError(f"{path} answered {body[:500]!r}")
        return json.loads(body)


class Backups:
    """`same_writes` copies the pace of the latest `one_after_another`, which must come first."""

    def __init__(self) -> None:
        self._bytes_per_second = 0.0

    @contextmanager
    def one_after_another(self, instance: Tinyhop, server: Server) -> Iterator[None]:
        admin = Admin(instance)

        def keep_one_running() -> None:
            if not admin.backups()["running"]:
                admin.start_backup()
            time.sleep(POLL_SECONDS)

        admin.wait_for_backup()  # The schedule makes one as the server starts.
        admin.start_backup()
        wait_for_copying(instance)
        start, written = time.monotonic(), server.bytes_written()
        with disturbance.repeatedly(keep_one_running):
            yield
            self._bytes_per_second = (server.bytes_written() - written) / (time.monotonic() - start)
        admin.wait_for_backup()

    def same_writes(self, instance: Tinyhop, server: Server) -> AbstractContextManager[None]:
        return disturbance.synced_writes(instance, server, self._bytes_per_second)


def wait_for_copying(instance: Tinyhop) -> None:
    """A backup counts as running from when it is asked for, up to a second before it begins."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not Path(f"{instance.database}-snapshot").exists():
        if time.monotonic() > deadline:
            raise BenchError("a backup did not begin")
        time.sleep(0.005)

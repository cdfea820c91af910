"""tinyhop on an SQLite file, with default settings but for its ports and the rate limits."""

import re
import sqlite3
import subprocess
import time
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from bench.rig import BenchError, Rig
from bench.server import Server, run_server

LISTENING = re.compile(r'"message":"listening".*"public":"http://127\.0\.0\.1:(\d+)"')


@dataclass(frozen=True)
class Tinyhop:
    rig: Rig
    folder: Path
    variables: dict[str, str] = field(default_factory=dict, kw_only=True)  # Further settings.

    @property
    def database(self) -> Path:
        return self.folder / "tinyhop.db"

    def create_account(self) -> str:
        """Creates the database with one user, and returns that user's API key."""
        self.run("user", "add", "bench")
        return self.run("key", "create", "bench")

    def run(self, *arguments: str) -> str:
        run = subprocess.run(
            self.command(*arguments),
            env=self.environment(),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
        )
        if run.returncode != 0:
            raise BenchError(f"tinyhop {' '.join(arguments)} failed: {run.stderr.strip()}")
        return run.stdout.strip()

    def serve(self) -> AbstractContextManager[Server]:
        log = self.folder / "log"

        def port_once_ready() -> int | None:
            line = LISTENING.search(log.read_text())
            return int(line[1]) if line else None

        return run_server(self.command("serve"), log, port_once_ready, self.environment())

    def port(self, listener: Literal["admin", "tls"]) -> int:
        """That of another listener of the running server."""
        log = (self.folder / "log").read_text()
        return int(re.findall(rf'"{listener}":"https?://127\.0\.0\.1:(\d+)"', log)[0])

    def number(self, query: str) -> int:
        with closing(sqlite3.connect(self.database)) as database:
            return int(database.execute(query).fetchone()[0])

    def stored_clicks(self) -> int:
        """Complete only after the server has stopped."""
        return self.number("SELECT coalesce(sum(clicks + bots), 0) FROM link_totals")

    def finish_indexing(self) -> None:
        """Or a server would do it in the background, in the middle of a measurement."""
        with self.serve():
            while self.number("SELECT coalesce(max(link_id), 0) FROM link_search_backlog"):
                time.sleep(0.2)

    def command(self, *arguments: str) -> list[str]:
        # An empty settings file keeps out that of a tinyhop installed on this machine.
        return self.rig.on_server_core(
            self.rig.build / "tinyhop", *arguments, "--config", "/dev/null"
        )

    def environment(self) -> dict[str, str]:
        return {
            "TINYHOP_DATABASE_URL": f"sqlite:{self.database}",
            "TINYHOP_SERVER_LISTEN": "127.0.0.1:0",
            "TINYHOP_SERVER_ADMIN_LISTEN": "127.0.0.1:0",
            "TINYHOP_LIMITS_ENABLED": "false",
        } | self.variables

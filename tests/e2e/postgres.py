"""Real PostgreSQL servers on loopback, each in a temporary folder.

As a script, it runs a command with TEST_POSTGRES_URL naming a server that lasts as long."""

from __future__ import annotations

import itertools
import os
import re
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

# Debian's newest release, or where other systems keep their only one.
PROGRAMS = max(
    Path("/usr/lib/postgresql").glob("*/bin"),
    key=lambda path: float(path.parent.name),
    default=Path("/usr/bin"),
)

# Killing a process loses nothing that was written, so only a benchmark needs `fsync`.
DEFAULTS = {"fsync": "off", "max_connections": "200", "wal_keep_size": "256MB"}


def free_port() -> int:
    """Below the range of outgoing connections, so that it stays free while its server is down."""
    while True:
        port = 10000 + secrets.randbelow(20000)
        with socket.socket() as probe, suppress(OSError):
            probe.bind(("127.0.0.1", port))
            return port


def wait_until(condition: Callable[[], object], timeout: float = 60) -> None:
    deadline = time.monotonic() + timeout
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"PostgreSQL did not get there in {timeout} s")
        time.sleep(0.02)


def url_of(*servers: Postgres, database: str = "postgres", user: str = "postgres") -> str:
    """A URL of one or more hosts. Every role of a server is to have that server's password."""
    hosts = ",".join(f"127.0.0.1:{server.port}" for server in servers)
    return f"postgresql://{user}:{servers[0].password}@{hosts}/{database}"


def psql(url: str, script: str) -> str:
    """What psql prints: a line per row, with | between columns. An error is a RuntimeError."""
    return _output_of("psql", "-XAtq", "--set=ON_ERROR_STOP=1", url, input=script).strip()


def dump(url: str) -> bytes:
    """All that a database holds, with binary values as their bytes."""
    text = _output_of("pg_dump", "--data-only", url).encode()
    return re.sub(rb"\\\\x((?:[0-9a-f]{2})+)", lambda found: bytes.fromhex(found[1].decode()), text)


def _output_of(program: str, *arguments: str | Path, **options: Any) -> str:
    command = [PROGRAMS / program, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, **options)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return str(done.stdout)


class Postgres:
    """One server. Leaving its `with` block removes it and its replicas."""

    def __init__(
        self,
        settings: Mapping[str, str] | None = None,
        primary: Postgres | None = None,
        parent: Path | None = None,
    ):
        self.settings = DEFAULTS | dict(settings or {})
        self.primary = primary
        self.password: str = primary.password if primary else secrets.token_hex(12)
        self.port = free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="tinyhop-postgres-", dir=parent))
        self.data = self.folder / "data"
        self.process: subprocess.Popen[bytes] | None = None
        self._names = itertools.count()
        self._replicas = ExitStack()
        # PostgreSQL refuses to run as root.
        self._as_owner: dict[str, Any] = {"cwd": self.folder}
        if os.geteuid() == 0:
            shutil.chown(self.folder, "postgres", "postgres")
            self._as_owner |= {"user": "postgres", "group": "postgres", "extra_groups": []}

    def __enter__(self) -> Postgres:
        return self

    def __exit__(self, *failure: object) -> None:
        self._replicas.close()
        if self.process:
            self.resume()
            self.stop(signal.SIGQUIT)
        shutil.rmtree(self.folder)

    def url(self, database: str = "postgres", user: str = "postgres") -> str:
        return url_of(self, database=database, user=user)

    def start(self) -> Postgres:
        """Makes the server the first time, and returns once it takes connections."""
        if not self.data.exists():
            self._create()
        place = {
            "port": str(self.port),
            "listen_addresses": "127.0.0.1",
            "unix_socket_directories": "",
        }
        options = [f"--{key}={value}" for key, value in {**self.settings, **place}.items()]
        log_file = self.folder / "log"
        with log_file.open("ab") as log:
            process = self.process = subprocess.Popen(
                [PROGRAMS / "postgres", "-D", self.data, *options], stderr=log, **self._as_owner
            )
        ready = [str(PROGRAMS / "pg_isready"), "--quiet", "--dbname", self.url()]
        wait_until(lambda: process.poll() is not None or subprocess.call(ready) == 0)
        if process.poll() is not None:
            self.process = None
            raise RuntimeError(log_file.read_text())
        return self

    def stop(self, how: signal.Signals = signal.SIGINT) -> None:
        """By default a fast shutdown, which says goodbye to every client."""
        assert self.process
        self.process.send_signal(how)
        self.process.wait(timeout=60)
        self.process = None

    def kill(self) -> None:
        """SIGKILL for every process."""
        children = self._signal_all(signal.SIGSTOP)
        for pid in children:
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.stop(signal.SIGKILL)
        wait_until(lambda: not children & _living_processes().keys())

    def pause(self) -> None:
        """Connections stay open and new ones are accepted, but nothing is answered."""
        self._signal_all(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal_all(signal.SIGCONT)

    def replica(self, synchronous: bool = False) -> Postgres:
        """A running streaming replica. Commits here wait for a synchronous one."""
        replica = self._replicas.enter_context(Postgres(self.settings, primary=self))
        name = replica.settings["cluster_name"] = f"replica{replica.port}"
        replica.start()
        if synchronous:
            self.configure("synchronous_standby_names", name)
        state = f"SELECT state, sync_state FROM pg_stat_replication WHERE application_name='{name}'"
        wait_until(lambda: self.sql(state) == "streaming|" + ("sync" if synchronous else "async"))
        return replica

    def catch_up(self) -> None:
        """Waits until this replica has replayed all that its primary has written."""
        assert self.primary
        end = self.primary.sql("SELECT pg_current_wal_flush_lsn()")
        wait_until(lambda: self.sql(f"SELECT pg_last_wal_replay_lsn() >= '{end}'") == "t")

    def promote(self) -> None:
        assert self.sql("SELECT pg_promote()") == "t"

    def configure(self, setting: str, value: str) -> None:
        self.sql(f"ALTER SYSTEM SET {setting} = '{value}'; SELECT pg_reload_conf()")

    def create_database(self, template: str = "template1") -> str:
        name = f"test{next(self._names)}"
        self.sql(f"CREATE DATABASE {name} TEMPLATE {template}")
        return name

    def sql(self, script: str, database: str = "postgres", user: str = "postgres") -> str:
        return psql(self.url(database, user), script)

    def run(self, program: str, *arguments: str | Path, stdin: str = "") -> str:
        """The output of one of PostgreSQL's programs, run as the owner of the server's files."""
        return _output_of(program, *arguments, input=stdin, **self._as_owner)

    def _create(self) -> None:
        if self.primary:
            options = ["--write-recovery-conf", "--checkpoint=fast", "--dbname", self.primary.url()]
            self.run("pg_basebackup", "--no-sync", "-D", self.data, *options)
            return
        (self.folder / "password").write_text(self.password)
        # SCRAM is slow by design, and a test makes many connections.
        access = ["--username=postgres", "--pwfile=password", "--auth=md5"]
        # A collation that is not bytewise, as on most servers.
        text = ["--encoding=UTF8", "--locale=C.UTF-8", "--locale-provider=icu", "--icu-locale=en"]
        self.run("initdb", "--no-sync", "-D", self.data, *access, *text)

    def _signal_all(self, number: signal.Signals) -> set[int]:
        """Returns the server's children, each of which leads a process group of its own."""
        assert self.process
        self.process.send_signal(number)
        processes = _living_processes()
        children = {pid for pid, parent in processes.items() if parent == self.process.pid}
        for pid in children:
            with suppress(ProcessLookupError):
                os.kill(pid, number)
        return children


def _living_processes() -> dict[int, int]:
    """Each one's parent, by id."""
    parents = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, parent = stat.read_text().rpartition(")")[2].split()[:2]
            if state != "Z":
                parents[int(stat.parent.name)] = int(parent)
    return parents


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))
    with Postgres() as scratch:
        server_url = scratch.start().url().removesuffix("/postgres")
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"TEST_POSTGRES_URL": server_url}))

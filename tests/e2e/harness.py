"""Runs the real binary."""

import json
import os
import signal
import sqlite3
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path
from threading import Barrier

from client import Client
from postgres import dump, psql

# In place of the real one, which no test may contact.
NO_AUTHORITY = "https://127.0.0.1:1/dir"


def eventually(condition, timeout=15, pause=0.01):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still false after {timeout} s"
        time.sleep(pause)
    return value


def at_once(count, work):
    """The results of `work(0)` to `work(count - 1)`, started together on a thread each."""
    barrier = Barrier(count)

    def run(index):
        barrier.wait()
        return work(index)

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(run, range(count)))


class Tinyhop:
    """Commands, and at most one server at a time, on one database.

    `settings` maps keys such as "cache.ttl" to values, for both."""

    def __init__(self, binary, folder):
        self.binary = binary
        self.folder = folder
        self.settings = {"server.listen": "127.0.0.1:0", "server.admin_listen": "127.0.0.1:0"}
        self.process = None
        self.log_file = None
        self.others = []
        self.name = "server"

    def __enter__(self):
        return self

    def __exit__(self, *failure):
        with ExitStack() as stack:
            for other in self.others:
                stack.push(other)
            if self.process:
                self.stop()

    def another(self):
        """A second instance with the same settings and database, not yet started."""
        other = Tinyhop(self.binary, self.folder)
        other.settings = dict(self.settings)
        other.name = f"{self.name}-{len(self.others)}"
        self.others.append(other)
        return other

    def environment(self):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith("TINYHOP_")}
        settings = self.settings
        if any(key.startswith("tls.") or key == "server.https" for key in settings):
            settings = {"tls.acme_directory": NO_AUTHORITY} | settings
        return inherited | {
            "TINYHOP_" + key.upper().replace(".", "_"): str(value)
            for key, value in settings.items()
        }

    def run(self, *arguments, stdin="", status=0):
        """Runs a command, checks its exit status, and returns it with `stdout` and `stderr`."""
        done = subprocess.run(
            [self.binary, *arguments],
            cwd=self.folder,
            env=self.environment(),
            input=stdin,
            capture_output=True,
            text=True,
            timeout=300,
        )
        assert done.returncode == status, done.stderr
        return done

    def start(self, settings=None, prefix=(), options=()):
        """Starts the server. `public` and `admin` are then clients without credentials."""
        self.settings |= settings or {}
        self.log_file = self.folder / f"{self.name}.log"
        with self.log_file.open("wb") as log:
            self.process = subprocess.Popen(
                [*prefix, self.binary, "serve", *options],
                cwd=self.folder,
                env=self.environment(),
                stderr=log,
            )
        eventually(lambda: self.logged("listening") or self.process.poll() is not None, timeout=60)
        assert self.logged("listening"), self.log_file.read_text()
        [event] = self.logged("listening")
        self.base_url = event["base_url"]
        base_path = "".join("/" + part for part in self.base_url.split("/")[3:])
        self.admin = Client(event["admin"])
        self.public = Client(event["public"], base_path)
        return self

    def start_with_small_disk(self, megabytes, settings):
        """The folder `small` is then a disk of that size, with a copy of the database.

        Returns the server's own view of its folder."""
        (self.folder / "small").mkdir()
        mount = f"mount -t tmpfs -o size={megabytes}m none small && cp tinyhop.db small"
        alone = ["unshare", "--map-root-user", "--mount"]
        self.start(settings, [*alone, "sh", "-c", mount + ' && exec "$@"', "sh"])
        return Path(f"/proc/{self.process.pid}/cwd")

    def stop(self):
        """SIGTERM, which must end in a clean exit with no error logged."""
        process, self.process = self.process, None
        process.terminate()
        try:
            status = process.wait(timeout=60)
        finally:
            process.kill()
        assert status == 0, self.log_file.read_text()
        assert [event for event in self.logged() if event["level"] == "error"] == []

    def kill(self):
        process, self.process = self.process, None
        process.kill()
        assert process.wait() == -signal.SIGKILL

    def logged(self, message=None):
        """The events that the current or last server has logged."""
        lines = self.log_file.read_text().split("\n")[:-1]
        events = [json.loads(line) for line in lines if line.startswith("{")]
        return [event for event in events if message in (None, event["message"])]

    def everything_kept(self):
        """The bytes of its database and logs."""
        files = b"".join(path.read_bytes() for path in self.folder.iterdir())
        url = self.settings.get("database.url", "")
        return files + (dump(url) if url.startswith("postgres") else b"")

    def sql(self, statement):
        """Runs it on the database, and returns a line per row, with | between columns."""
        url = self.settings.get("database.url", "sqlite:tinyhop.db")
        if url.startswith("postgres"):
            return psql(url, statement)
        with closing(sqlite3.connect(self.folder / url.removeprefix("sqlite:"), 60)) as database:
            with database:
                return "\n".join("|".join(map(str, row)) for row in database.execute(statement))

    def count(self, table):
        return int(self.sql(f"SELECT count(*) FROM {table}"))

    def key(self, name, *options):
        return self.run("key", "create", name, *options).stdout.strip()

    def user(self, name, admin=False):
        """Adds a user, and returns a client with their key; an admin's is on the admin listener."""
        self.run("user", "add", name, *(["--admin"] if admin else []))
        return (self.admin if admin else self.public).signed(self.key(name))

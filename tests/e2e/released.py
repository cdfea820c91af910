"""The last release, built from the project's history, to run beside the binary under test."""

import fcntl
import json
import subprocess
from collections import Counter
from pathlib import Path

from client import Client
from harness import Tinyhop, eventually
from traffic import Traffic, stock, targets

COMMIT = "8b621c8"
ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "build" / f"released-{COMMIT}"
SOURCE = FOLDER / "source"


def released_binary():
    """Takes minutes the first time."""
    binary = FOLDER / "tinyhop"
    SOURCE.mkdir(parents=True, exist_ok=True)
    with (FOLDER / "lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not binary.exists():
            archive = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
            subprocess.run(["tar", "-x"], input=archive, cwd=SOURCE, check=True)
            # A later compiler may have new warnings.
            configure = [
                "--preset=release",
                "-DCMAKE_CXX_FLAGS=-w",
                "-DCMAKE_CXX_SCAN_FOR_MODULES=OFF",
            ]
            for step in configure, ["--build", "--preset=release", "--target=tinyhop"]:
                subprocess.run(["cmake", *step], cwd=SOURCE, check=True)
            (SOURCE / "build/release/tinyhop").rename(binary)
    return binary


def released_script(name):
    """One of deploy/postgresql, as it was."""
    command = ["git", "show", f"{COMMIT}:deploy/postgresql/{name}"]
    return subprocess.check_output(command, cwd=ROOT, text=True)


class Released(Tinyhop):
    """On the same database as `successor`, and killed if it outlives its `with` block."""

    def __init__(self, successor):
        super().__init__(released_binary(), successor.folder)
        self.settings = dict(successor.settings)
        self.name = "released"

    def __exit__(self, *failure):
        if self.process:
            self.kill()

    def start(self, settings=None):
        """Its clients are checked against its own specification, and no others are."""
        current, Client.specification = Client.specification, None
        try:
            super().start(settings)
            self.public.specification = self.admin.specification = Client.specification
        finally:
            Client.specification = current
        return self


def counted(client):
    lines = client.send("GET", "/api/v1/export").body.decode().splitlines()
    return +Counter({link["code"]: link["clicks"] for link in map(json.loads, lines)})


def assert_nothing_lost(tinyhop, ana, links, clicks):
    assert targets(tinyhop.public, links) == links
    eventually(lambda: counted(ana) == +clicks, timeout=30, pause=0.2)
    series = ana.get("/api/v1/stats").expect(200)["series"]
    assert sum(point["clicks"] for point in series) == clicks.total()
    assert tinyhop.count("visit_journal") == 0


def under_load(ana, links, during=lambda: None):
    with Traffic(ana, links, pause=0.002) as traffic:
        traffic.await_creations(30)
        during()
        traffic.await_creations(30)
    assert traffic.failures == []
    return traffic.links, traffic.clicks


def upgrade_under_load(old, tinyhop, migrate):
    """`migrate(status)` tries the migration in the way that this deployment does it."""
    ana = old.start().user("ana")
    refusals = []
    links, clicks = under_load(ana, stock(ana, 100), lambda: refusals.append(migrate(1).stderr))
    assert "stop every server" in refusals[0]
    old.stop()
    migrate(0)
    ana = tinyhop.start().public.with_headers(ana.headers)
    links, more_clicks = under_load(ana, links)
    assert_nothing_lost(tinyhop, ana, links, clicks + more_clicks)
    assert "newer tinyhop" in old.run("serve", status=1).stderr

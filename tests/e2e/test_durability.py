"""Crashes, a full disk, a damaged file and a clock that jumps."""

import itertools
import random
import resource
import shutil
import sqlite3
from contextlib import closing, suppress
from email.utils import parsedate_to_datetime
from pathlib import Path

import pytest
from client import link_path
from harness import at_once, eventually
from traffic import stock
from wire import Wire
from seed import SEED

PAGE = 4096


def clicks(client, code):
    return client.get(link_path(code)).expect(200)["clicks"]


def crash_amid_writes(server, client, numbers, after):
    """Kills the server once it has acknowledged `after` links, and returns all that it did."""
    made = {}

    def write(batch_size):
        wire = Wire(client)
        with suppress(ConnectionError):
            while True:
                batch = [{"url": f"https://example.com/{next(numbers)}"} for _ in range(batch_size)]
                wire.send(Wire.post(client, "/api/v1/links/batch", {"links": batch}))
                reply = wire.receive()
                if len(reply.body) < int(reply.headers["Content-Length"]):
                    return
                codes = [link["code"] for link in reply.expect(200)["results"]]
                made.update(zip(codes, (link["url"] for link in batch), strict=True))

    def crash():
        try:
            eventually(lambda: len(made) >= after, timeout=60)
        finally:
            server.kill()

    batch_sizes = [1, 1, 1, 1, 1, 10, 80]
    at_once(8, lambda n: write(batch_sizes[n - 1]) if n else crash())
    return made


@pytest.mark.parametrize("times", [1, pytest.param(10, marks=pytest.mark.deep)])
def test_rounds_of_kill_9_amid_writes_lose_no_acknowledged_link(tinyhop, pytestconfig, times):
    credentials = tinyhop.start({"limits.enabled": "false"}).user("ana").headers
    draw, numbers, links = random.Random(SEED), itertools.count(), {}
    for _ in range(times * pytestconfig.getoption("--kill-rounds")):
        client = tinyhop.public.with_headers(credentials)
        made = crash_amid_writes(tinyhop, client, numbers, after=draw.randrange(20, 400))
        assert not made.keys() & links.keys()
        assert Wire(tinyhop.start().public).locations(list(made)) == list(made.values())
        links |= made
    assert Wire(tinyhop.public).locations(list(links)) == list(links.values())
    print(f"{len(links)} links acknowledged, and none lost")


@pytest.mark.sqlite
def test_a_full_disk_stops_only_writes_and_only_while_it_lasts(server, ana):
    def leave_room(size):
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))

    links = stock(ana, 20)
    first = next(iter(links))
    leave_room(PAGE * 8)  # A size that the database's files have passed, and the log has not.
    for refused in [
        ana.post("/shorten", {"url": "https://example.com/", "code": "later"}),
        ana.patch(link_path(first), {"url": "https://example.com/edited"}),
        ana.delete(link_path(first)),
    ]:
        assert "disk is full" in refused.expect(503)["detail"]
        assert refused.headers["Retry-After"]
    assert Wire(server.public).locations(list(links)) == list(links.values())
    server.public.get("/readyz").expect(200)
    eventually(lambda: "visits-flush" in [event.get("job") for event in server.logged()])

    leave_room(resource.RLIM_INFINITY)
    ana.shorten("https://example.com/", code="later")
    eventually(lambda: all(clicks(ana, code) == 1 for code in links))


def overwrite(path, offset, data=b"\xff" * PAGE):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def root_offset(path, table):
    with closing(sqlite3.connect(path)) as database:
        [(page,)] = database.execute("SELECT rootpage FROM sqlite_schema WHERE name = ?", [table])
    return (page - 1) * PAGE


def contents(folder):
    """Of the database and its log. An empty log is as good as none."""
    files = [folder / "tinyhop.db", folder / "tinyhop.db-wal"]
    return [file.read_bytes() if file.exists() else b"" for file in files]


@pytest.mark.sqlite
class TestADamagedFile:
    def assert_refused_untouched(self, tinyhop, cause="is damaged"):
        before = contents(tinyhop.folder)
        for command in ["serve"], ["migrate", "up"], ["user", "add", "bob"], ["backup", "copy"]:
            assert cause in tinyhop.run(*command, status=1).stderr
        assert contents(tinyhop.folder) == before

    @pytest.mark.parametrize(
        "damage",
        [
            lambda path: path.write_text("not a database\n" * 100),
            lambda path: overwrite(path, 0, b"\0" * 16),
            lambda path: overwrite(path, 100, b"\xff" * 1000),
            lambda path: overwrite(path, root_offset(path, "codes")),
            lambda path: path.write_bytes(path.read_bytes()[:-PAGE]),
        ],
        ids=["text", "header", "schema", "page", "cut-short"],
    )
    def test_is_refused_untouched(self, tinyhop, damage):
        tinyhop.run("migrate", "up")
        damage(tinyhop.folder / "tinyhop.db")
        self.assert_refused_untouched(tinyhop)

    def test_keeps_the_log_of_a_crash_apart(self, tinyhop):
        path = tinyhop.folder / "tinyhop.db"
        tinyhop.run("migrate", "up")
        offset = root_offset(path, "bans")
        stock(tinyhop.start().user("ana"), 10)
        tinyhop.kill()
        overwrite(path, offset)
        self.assert_refused_untouched(tinyhop)
        path.write_bytes(b"")
        self.assert_refused_untouched(tinyhop)

    def test_is_not_made_of_a_backup_by_the_log_that_a_crash_left(self, server, ana):
        kept = ana.shorten("https://example.com/kept")
        server.run("backup", "backup.db")
        stock(ana, 10)
        server.kill()
        shutil.copy(server.folder / "backup.db", server.folder / "tinyhop.db")
        self.assert_refused_untouched(server, "move the -wal and -shm files away")
        for leftover in server.folder.glob("tinyhop.db-*"):
            leftover.unlink()
        assert server.start().public.visit(kept["code"]).location == kept["url"]

    def test_too_large_to_check_at_the_start_is_not_written_once_that_shows(self, tinyhop):
        path = tinyhop.folder / "tinyhop.db"
        tinyhop.run("user", "add", "ana")
        key = tinyhop.key("ana")
        tinyhop.run("shorten", "example.com/a", "--code", "a", "--owner", "ana")
        with closing(sqlite3.connect(path)) as database, database:
            database.execute("INSERT INTO secrets VALUES ('ballast', hex(zeroblob(5000000)))")
        overwrite(path, root_offset(path, "link_tags"))

        ana = tinyhop.start().public.signed(key)
        assert "damaged" in ana.get("/api/v1/links?tag=any").expect(503)["detail"]
        before = contents(tinyhop.folder)
        assert "damaged" in ana.post("/shorten", {"url": "example.com/b"}).expect(503)["detail"]
        assert ana.visit("a").location == "https://example.com/a"
        process, tinyhop.process = tinyhop.process, None
        process.terminate()
        assert process.wait(timeout=60) == 1  # The click could not be stored.
        assert contents(tinyhop.folder) == before


@pytest.mark.slow  # The address sanitizer allows no preloaded library.
@pytest.mark.parametrize("years", [-2, 2])
def test_a_jump_of_the_clock_revives_no_link_and_wedges_nothing(tinyhop, years):
    def jump(by):
        (tinyhop.folder / "draft").write_text(f"{by:+}y")
        (tinyhop.folder / "draft").replace(offset_file)

    def year():
        return parsedate_to_datetime(tinyhop.public.get("/healthz").headers["Date"]).year

    def anonymous_creation():
        return tinyhop.public.post("/shorten", {"url": "https://example.com/anonymous"}).status

    offset_file = tinyhop.folder / "offset"
    jump(0)
    [library] = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    faked = [f"LD_PRELOAD={library}", f"FAKETIME_TIMESTAMP_FILE={offset_file}"]
    faked += ["FAKETIME_NO_CACHE=1", "FAKETIME_DONT_FAKE_MONOTONIC=1"]
    limits = {"limits.key_burst": 5, "limits.key_requests_per_second": 20}
    limits |= {"access.anonymous": "true", "limits.anonymous_creations_per_hour": 1}
    ana = tinyhop.start(limits, prefix=["env", *faked]).user("ana")
    for code in "live", "deleted":
        ana.shorten(f"https://example.com/{code}", code=code)
        tinyhop.public.visit(code).expect(302)
    ana.delete("/deleted").expect(204)
    assert (anonymous_creation(), anonymous_creation()) == (201, 429)

    start = year()
    for visits, offset in enumerate([years, 0], start=2):
        jump(offset)
        eventually(lambda: (year() != start) == bool(offset))
        tinyhop.public.visit("deleted").expect(410)
        assert anonymous_creation() == 429
        tinyhop.public.visit("live").expect(302)
        eventually(lambda: ana.get(link_path("live")).json.get("clicks") == visits)
        # More than the bucket holds, so it must be refilling.
        for _ in range(8):
            taken = {"url": "https://example.com/again", "code": "deleted"}
            eventually(lambda: ana.post("/shorten", taken).status == 409)

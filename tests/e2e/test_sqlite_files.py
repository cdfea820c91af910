"""SQLite's files are shrunk, overwritten, locked and crowded under a running server."""

import itertools
import os
import resource
import shutil
import sqlite3
import time
from contextlib import closing, contextmanager

import pytest
from client import link_path
from harness import at_once, eventually
from monitoring import metrics_of
from traffic import send_json, stock
from wire import Wire

pytestmark = pytest.mark.sqlite

NO_LIMITS = {"limits.enabled": "false"}
NUMBERS = itertools.count()


def causes(server):
    return " ".join(event["cause"] for event in server.logged("the database is unavailable"))


def create(client, padding=0):
    target = f"https://example.com/{next(NUMBERS)}/" + "x" * padding
    return send_json(client, "POST", "/shorten", {"url": target})


@pytest.fixture
def mapped(tinyhop):
    """A server whose links are in the database's own file. It has cached the first of them."""
    ana = tinyhop.start(NO_LIMITS).user("ana")
    tinyhop.links = stock(ana, 2000)
    tinyhop.stop()
    tinyhop.start({"visits.flush_interval": "1m"})
    tinyhop.ana = tinyhop.public.with_headers(ana.headers)
    tinyhop.cached = next(iter(tinyhop.links))
    tinyhop.public.visit(tinyhop.cached).expect(302)
    # With a commit in the log, SQLite no longer looks at the file's length.
    create(tinyhop.ana).expect(201)
    tinyhop.public.send("GET", "/no-such-code")
    return tinyhop


class TestADatabaseInUse:
    def assert_damage_is_told_and_survived(self, server):
        statuses = set()
        for code in list(server.links)[1::10]:
            reply = server.public.send("GET", "/" + code)
            assert reply.status == 503 or reply.location == server.links[code]
            statuses.add(reply.status)
        assert 503 in statuses
        assert "damaged" in create(server.ana).expect(503)["detail"]
        assert server.public.visit(server.cached).location == server.links[server.cached]
        assert metrics_of(server)("tinyhop_sqlite_damaged") == 1
        assert "damaged" in causes(server)
        server.kill()

    @pytest.mark.parametrize("share", [0, 0.1])
    def test_shrinks(self, mapped, share):
        path = mapped.folder / "tinyhop.db"
        os.truncate(path, int(path.stat().st_size * share) // 4096 * 4096)
        self.assert_damage_is_told_and_survived(mapped)

    def test_is_overwritten_with_a_backup(self, mapped):
        mapped.run("backup", "backup.db")
        shutil.copyfile(mapped.folder / "backup.db", mapped.folder / "tinyhop.db")
        before = (mapped.folder / "tinyhop.db").read_bytes()
        create(mapped.ana).expect(503)
        self.assert_damage_is_told_and_survived(mapped)
        assert (mapped.folder / "tinyhop.db").read_bytes() == before

    def test_loses_its_shm_file_and_no_link(self, mapped):
        links = mapped.links | stock(mapped.ana, 50, "only-in-the-log")
        os.truncate(mapped.folder / "tinyhop.db-shm", 0)
        eventually(lambda: "-shm" in causes(mapped))
        assert mapped.public.visit(mapped.cached).location == links[mapped.cached]

        eventually(lambda: create(mapped.ana).status == 201)
        assert Wire(mapped.public).locations(list(links)) == list(links.values())
        mapped.stop()
        with closing(sqlite3.connect(mapped.folder / "tinyhop.db")) as database:
            assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


class TestTheLog:
    def test_leaves_room_on_a_small_disk(self, tinyhop):
        credentials = tinyhop.start(NO_LIMITS).user("ana").headers
        tinyhop.stop()
        inside = tinyhop.start_with_small_disk(6, {"database.url": "sqlite:small/tinyhop.db"})
        ana = tinyhop.public.with_headers(credentials)

        def create_many():
            for _ in range(250):  # They write about 12 MB to the log.
                create(ana).expect(201)

        create_many()
        # Something else takes all the room that is left, and later gives it back.
        crowd = inside / "small/crowd"
        with pytest.raises(OSError, match="No space"):
            crowd.write_bytes(bytes(6 << 20))
        eventually(lambda: create(ana, padding=9000).status == 503, pause=0)
        crowd.unlink()
        create_many()

    def test_gives_its_room_back_when_a_write_finds_none(self, tinyhop):
        server = tinyhop.start(NO_LIMITS)
        ana = server.user("ana")
        log = server.folder / "tinyhop.db-wal"
        while log.stat().st_size < 2 << 20:
            create(ana).expect(201)
        limit = log.stat().st_size
        resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (limit, limit))
        eventually(lambda: create(ana).status == 201)
        assert log.stat().st_size < limit


@contextmanager
def write_lock_held(server):
    with closing(sqlite3.connect(server.folder / "tinyhop.db", isolation_level=None)) as database:
        database.execute("BEGIN IMMEDIATE")
        yield


class TestWhileAnotherProcessHasTheWriteLock:
    def terminate(self, server):
        process, server.process = server.process, None
        process.terminate()
        return process

    def test_a_stop_keeps_to_its_time_and_admits_the_clicks_that_it_lost(self, tinyhop):
        ana = tinyhop.start({"server.shutdown_timeout": "1s"}).user("ana")
        code = ana.shorten("https://example.com/")["code"]
        with write_lock_held(tinyhop):
            tinyhop.public.visit(code).expect(302)
            with self.terminate(tinyhop) as process:
                assert process.wait(timeout=8) == 1
        assert "locked" in tinyhop.log_file.read_text()

    @pytest.mark.deep
    def test_queued_writes_wait_ten_seconds_in_all_and_the_last_clicks_longer(self, tinyhop):
        ana = tinyhop.start(NO_LIMITS).user("ana")
        code = ana.shorten("https://example.com/")["code"]

        def edit(number):
            return send_json(ana, "PATCH", link_path(code), {"title": str(number)}).status

        with write_lock_held(tinyhop):
            tinyhop.public.visit(code).expect(302)
            start = time.monotonic()
            statuses = set(at_once(24, edit))
            assert 7 < time.monotonic() - start < 15
            assert statuses == {503}
            tinyhop.public.get("/readyz").expect(200)
            process = self.terminate(tinyhop)
            eventually(lambda: tinyhop.logged("stopping"))
            time.sleep(1)  # A stop that gave up at once would have ended by now.
        assert process.wait(timeout=20) == 0
        ana = tinyhop.start().public.with_headers(ana.headers)
        assert ana.get(link_path(code)).expect(200)["clicks"] == 1

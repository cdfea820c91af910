"""Starting, stopping, crashing, and the commands that look after the database."""

import itertools
import json
import os
import pty
import random
import sqlite3
import stat
import subprocess
from contextlib import closing, suppress

import pytest
from harness import at_once, eventually
from wire import Wire
from seed import SEED


def varied_url(number):
    draw = random.Random(SEED + number)
    host = draw.choice(["example.com", "a.b.example.org:8443", "xn--bcher-kva.example", "[::1]"])
    alphabet = ["a", "Z", "9", "/x", "%20", "%2F", "+", "|", "[]", "{}", "~", ",", ";", "%", "'"]
    parts = ("".join(draw.choices(alphabet, k=int(draw.paretovariate(1)) % 900)) for _ in range(3))
    return "http{}://{}/{}{}?{}#{}".format(draw.choice(["", "s"]), host, number, *parts)


def make_links(client, numbers):
    """Shortens until `numbers` or the server ends, and returns what was acknowledged."""
    wire, made = Wire(client), {}
    with suppress(ConnectionError):
        for number in numbers:
            url = varied_url(number)
            wire.send(Wire.post(client, "/shorten", {"url": url}))
            made[wire.receive().expect(201)["code"]] = url
    return made


@pytest.mark.slow
@pytest.mark.sqlite
def test_100_000_links_lead_to_their_targets_before_and_after_a_crash(tinyhop):
    ana = tinyhop.start({"limits.enabled": "false"}).user("ana")
    links = {}
    for made in at_once(16, lambda n: make_links(ana, range(n, 10_000, 16))):
        links |= made
    wire = Wire(ana)
    for first in range(10_000, 100_000, 1000):
        urls = [varied_url(number) for number in range(first, first + 1000)]
        wire.send(Wire.post(ana, "/api/v1/links/batch", {"links": [{"url": url} for url in urls]}))
        codes = [link["code"] for link in wire.receive().expect(200)["results"]]
        links |= zip(codes, urls, strict=True)
    assert len(links) == 100_000
    assert Wire(tinyhop.public).locations(list(links)) == list(links.values())
    tinyhop.kill()
    assert Wire(tinyhop.start().public).locations(list(links)) == list(links.values())


@pytest.mark.concurrency
def test_shutdown_finishes_a_request_in_flight(server, ana):
    wire = Wire(ana)
    request = Wire.post(ana, "/shorten", {"url": "https://example.com/", "code": "last"})
    wire.send(Wire.get("warm-up") + request[:-5])
    wire.receive().expect(404)
    server.process.terminate()
    eventually(lambda: server.logged("stopping"))
    wire.send(request[-5:])
    wire.receive().expect(201)
    server.stop()
    server.start().public.visit("last").expect(302)


def test_health_is_reported_on_both_listeners(server):
    for client, path in itertools.product((server.public, server.admin), ("/healthz", "/readyz")):
        assert client.get(path).expect(200) == {"status": "ok"}


def test_both_listeners_work_on_ipv6(tinyhop):
    server = tinyhop.start({"server.listen": "[::1]:0", "server.admin_listen": "[::1]:0"})
    ana = server.user("ana")
    link = ana.shorten("https://example.com/", code="x")
    assert link["short_url"] == f"http://[::1]:{server.public.address[1]}/x"
    assert server.public.visit("x").location == link["url"]
    ana.post("/shorten", {"url": link["short_url"]}).expect(422)
    server.admin.get("/readyz").expect(200)


def test_a_second_server_on_the_same_port_is_refused(server):
    taken = "server.listen={}:{}".format(*server.public.address)
    error = server.run("serve", "--set", taken, status=1).stderr
    assert "server.listen" in error and "in use" in error


def test_bad_settings_stop_the_start_before_anything_is_created(tinyhop):
    for setting, named in [
        ("server.lisen=x", "server.lisen"),
        ("cache.ttl=soon", "cache.ttl"),
        ("server.listen=0.0.0.0:0", "server.base_url"),
        ("server.trusted_proxies=10.0.0.0/33", "server.trusted_proxies"),
        ("database.url=mysql://x", "database.url"),
    ]:
        assert named in tinyhop.run("serve", "--set", setting, status=1).stderr
    assert list(tinyhop.folder.iterdir()) == []


def test_logs_carry_request_ids_and_nothing_private(tinyhop):
    server = tinyhop.start({"log.level": "debug"})
    ana = server.user("ana")
    reply = ana.post("/shorten?url=https://example.com/private&code=x")
    ana.get("/x?private").expect(302)
    server.stop()
    logged = {event["request_id"]: event for event in server.logged("request")}
    assert logged[reply.headers["X-Request-Id"]]["status"] == 201
    key = ana.headers["Authorization"].split()[1]
    assert not any(text in server.log_file.read_text() for text in ("private", key))


def test_usage_mistakes_exit_with_2(tinyhop):
    assert tinyhop.run("--version").stdout.startswith("tinyhop 0.")
    assert "server.listen" in tinyhop.run("--help").stdout
    for arguments in [], ["nonsense"], ["shorten"], ["migrate"], ["config", "--nonsense"]:
        assert tinyhop.run(*arguments, status=2).stderr


def test_shorten_prints_the_short_url_alone(tinyhop):
    tinyhop.settings["server.base_url"] = "https://s.example"
    tinyhop.run("user", "add", "ana")
    done = tinyhop.run("shorten", "example.com", "--code", "é", "--owner", "ana")
    assert done.stdout == "https://s.example/%C3%A9\n"
    link = json.loads(tinyhop.run("shorten", "example.com", "--tags", "a,b", "--json").stdout)
    assert (link["owner"], link["tags"]) == (None, ["a", "b"])
    assert "taken" in tinyhop.run("shorten", "example.com", "--code", "é", status=1).stderr


def test_down_asks_before_it_drops_data(tinyhop):
    def applied():
        return [m["applied"] for m in json.loads(tinyhop.run("migrate", "status", "--json").stdout)]

    def answer(text):
        ours, theirs = pty.openpty()
        os.write(ours, text)
        command = [tinyhop.binary, "migrate", "down"]
        subprocess.run(command, cwd=tinyhop.folder, env=tinyhop.environment(), stdin=theirs)

    tinyhop.run("migrate", "up")
    assert "--yes" in tinyhop.run("migrate", "down", stdin="yes\n", status=1).stderr
    answer(b"no\n")
    assert all(applied())
    answer(b"yes\n")
    assert not applied()[-1]
    tinyhop.run("migrate", "up")
    tinyhop.run("migrate", "down", "--yes")
    assert not applied()[-1]
    tinyhop.start()
    assert all(applied())


@pytest.mark.sqlite
class TestTheSqliteFile:
    def test_only_some_commands_create_it_and_they_say_where(self, tinyhop):
        path = tinyhop.folder / "tinyhop.db"
        for command in ["shorten", "example.com"], ["key", "create", "ana"], ["migrate", "status"]:
            assert f"no database at {path}" in tinyhop.run(*command, status=1).stderr
        assert not path.exists()
        assert str(path) in tinyhop.run("user", "add", "ana").stderr

    def test_it_is_private_and_holds_no_key(self, server, ana):
        key = ana.headers["Authorization"].split()[1].encode()
        files = list(server.folder.glob("tinyhop.db*"))
        assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
        assert not any(key[-20:] in file.read_bytes() for file in files)

    @pytest.mark.parametrize(
        "change, cause",
        [
            ("INSERT INTO tinyhop_migrations (version) VALUES (9999)", "newer tinyhop"),
            ("DROP TABLE tinyhop_migrations", "another program"),
        ],
    )
    def test_one_that_is_not_this_versions_is_refused_untouched(self, tinyhop, change, cause):
        tinyhop.run("migrate", "up")
        path = tinyhop.folder / "tinyhop.db"
        with closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.execute(change)
        before = path.read_bytes()
        for command in ["serve"], ["migrate", "up"], ["migrate", "down", "--yes"]:
            assert cause in tinyhop.run(*command, status=1).stderr
        assert path.read_bytes() == before

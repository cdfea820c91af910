"""Servers that share a Redis: its cache, its limits, and what happens without it."""

import shutil
import socket
from collections import Counter
from datetime import datetime, timedelta, timezone

import pytest
from client import link_path
from daemons import Redis
from harness import Tinyhop, at_once, eventually
from monitoring import metrics_of

OLD, NEW = "https://example.org/old", "https://example.org/new"
DOWN = Redis.DOWN
ANONYMOUS = {"access.anonymous": "true", "limits.anonymous_creations_per_hour": 10}


@pytest.fixture
def server(redis, tinyhop):
    """With no cache of its own, so that each visit shows what Redis does. It is patient, so that a
    busy machine is no outage."""
    return tinyhop.start(
        ANONYMOUS
        | {"redis.url": redis.url, "redis.timeout": "10s", "cache.size": 0, "log.level": "debug"}
    )


def queries(*servers):
    return sum(len(server.logged("looking up codes")) for server in servers)


def cache(server, redis, code):
    """Visits a code until Redis answers for it, and returns its key there."""

    def is_a_hit():
        before = queries(server)
        server.public.visit(code)
        return queries(server) == before

    eventually(is_a_hit)
    [key] = redis.keys(f"routes*:{code}")
    return key


def create(server):
    return server.public.post("/api/v1/links", {"url": OLD, "title": "Not reused"}).status


@pytest.mark.concurrency
def test_a_cold_link_costs_the_fleet_one_query(server, redis, ana):
    ana.shorten(OLD, code="cold")
    key = cache(server, redis, "cold")
    servers = [server, server.another().start(), server.another().start()]
    redis.client.delete(key)
    before = queries(*servers)
    assert set(at_once(60, lambda n: servers[n % 3].public.visit("cold").location)) == {OLD}
    assert queries(*servers) == before + 1


def test_a_lease_is_waited_for_and_its_holder_s_answer_is_used(server, redis, ana):
    ana.shorten(OLD, code="held")
    key = cache(server, redis, "held")
    record, before, asked = redis.client.getset(key, "~other"), queries(server), redis.calls("set")

    def answer():
        eventually(lambda: redis.calls("set") > asked + 2)
        redis.client.set(key, record)

    reply, _ = at_once(2, lambda n: answer() if n else server.public.visit("held"))
    assert (reply.location, queries(server)) == (OLD, before)


def test_entries_last_a_day_a_minute_if_unknown_and_never_past_expiry(server, redis, ana):
    soon = (datetime.now(timezone.utc) + timedelta(hours=1)).isoformat(timespec="seconds")
    ana.shorten(OLD, code="lasting")
    ana.shorten(NEW, code="brief", expires_at=soon)
    for code, seconds in {"lasting": 86400, "brief": 3600, "unknown": 60}.items():
        assert seconds - 30 < redis.client.ttl(cache(server, redis, code)) <= seconds


def test_a_link_from_redis_keeps_its_rules_password_and_limit(server, redis, ana):
    ana.shorten(OLD, code="ruled", rules=[{"url": NEW, "query": {"name": "new"}}])
    ana.shorten(OLD, code="locked", password="sesame")
    ana.shorten(OLD, code="once", max_visits=1)
    for code in ("ruled", "locked"):
        cache(server, redis, code)
    assert [server.public.get(path).location for path in ("/ruled", "/ruled?new=1")] == [OLD, NEW]
    assert server.public.visit("locked").location is None
    eventually(lambda: ana.get("/api/v1/resolve/once") and redis.keys("routes*:once"))
    assert [server.public.visit("once").status for _ in range(2)] == [302, 410]


def test_changes_reach_every_server_whoever_makes_them(server, redis, ana):
    other = server.another().start({"cache.size": "1MB"})
    cache(server, redis, "sale")
    server.run("shorten", OLD, "--code", "sale", "--owner", "ana")
    eventually(lambda: server.public.visit("sale").location == OLD)
    for number in range(10):
        cache(server, redis, "sale")
        ana.patch(link_path("sale"), {"url": f"{NEW}{number}"}).expect(200)
        assert server.public.visit("sale").location == f"{NEW}{number}"
        eventually(lambda: other.public.visit("sale").location == f"{NEW}{number}")
    cache(server, redis, "sale")
    server.run("ban", "add", "example.org")
    eventually(lambda: {each.public.visit("sale").status for each in (server, other)} == {410})


@pytest.mark.parametrize("servers_restart", [False, True])
def test_a_redis_that_returns_with_old_entries_revives_nothing(server, redis, ana, servers_restart):
    for code in ("edited", "deleted", "kept"):
        ana.shorten(OLD, code=code)
    for code in ("edited", "deleted", "kept", "created"):
        cache(server, redis, code)
    redis.stop()
    shutil.copytree(redis.folder / "appendonlydir", redis.folder / "backup")
    redis.start()

    ana.patch(link_path("edited"), {"url": NEW}).expect(200)
    ana.delete(link_path("deleted")).expect(204)
    ana.shorten(NEW, code="created")
    cache(server, redis, "created")
    if servers_restart:
        server.stop()
    redis.kill()
    shutil.rmtree(redis.folder / "appendonlydir")
    (redis.folder / "backup").rename(redis.folder / "appendonlydir")
    redis.start()
    assert OLD.encode() in redis.client.get(*redis.keys("routes*:deleted"))
    if servers_restart:
        server.start()

    def is_right_and_in_use():
        before = queries(server)
        replies = [server.public.visit(code) for code in ("edited", "deleted", "created", "kept")]
        assert [reply.location or reply.status for reply in replies] == [NEW, 410, NEW, OLD]
        return queries(server) == before

    eventually(is_right_and_in_use)


def test_a_mark_that_the_database_does_not_know_disowns_every_entry(server, redis, ana):
    ana.shorten(OLD, code="sale")
    key = cache(server, redis, "sale")
    server.stop()
    redis.client.set(key, redis.client.get(key).replace(b"/old", b"/bad"))
    [mark] = redis.keys("routes*:mark")
    redis.client.set(mark, redis.client.get(mark).split()[0] + b" 999 1 1")
    assert server.start().public.visit("sale").location == OLD


def test_a_damaged_entry_or_an_emptied_redis_costs_only_queries(server, redis, ana):
    ana.shorten(OLD, code="sale")
    key = cache(server, redis, "sale")
    redis.client.set(key, redis.client.get(key)[:-1])
    assert server.public.visit("sale").location == OLD
    redis.client.flushall()
    redis.client.script_flush()
    assert server.public.visit("sale").location == OLD
    cache(server, redis, "sale")


def test_two_databases_share_a_redis_and_no_links(server, redis, ana, tmp_path):
    ana.shorten(OLD, code="sale")
    cache(server, redis, "sale")
    (tmp_path / "other").mkdir()
    with Tinyhop(server.binary, tmp_path / "other") as other:
        other.start({"redis.url": redis.url}).public.visit("sale").expect(404)


@pytest.mark.concurrency
def test_of_100_requests_over_three_servers_against_10_exactly_10_pass(server, redis):
    servers = [server, server.another().start(), server.another().start()]
    assert Counter(at_once(100, lambda n: create(servers[n % 3]))) == {201: 10, 429: 90}
    reply = servers[1].public.post("/api/v1/links", {"url": OLD})
    assert 3000 < int(reply.headers["Retry-After"]) <= 3600
    assert {redis.client.ttl(key) for key in redis.keys("limits:*")} == {-1}


@pytest.mark.parametrize("fault, cure", [("kill", "start"), ("pause", "resume")])
def test_without_redis_everything_works_and_limits_are_local(redis, tinyhop, fault, cure):
    settings = {"redis.url": redis.url, "redis.timeout": "1s", "log.level": "debug"}
    server = tinyhop.start(ANONYMOUS | settings | {"cache.size": 0})
    server.user("ana").shorten(OLD, code="sale")
    cache(server, redis, "sale")
    assert [create(server) for _ in range(4)] == [201] * 4

    getattr(redis, fault)()
    assert set(at_once(30, lambda _: server.public.visit("sale").location)) == {OLD}
    assert [create(server) for _ in range(7)] == [201] * 6 + [429]
    server.public.get("/readyz").expect(200)
    assert len(server.logged(DOWN)) == 1

    getattr(redis, cure)()
    cache(server, redis, "sale")


def test_no_request_is_sent_to_a_redis_that_has_never_answered(tinyhop):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        server = tinyhop.start({"redis.url": f"redis://127.0.0.1:{silent.getsockname()[1]}"})
        server.user("ana").shorten(OLD, code="sale")
        assert server.public.visit("sale").location == OLD
        server.stop()
        silent.setblocking(False)
        heard = []
        with pytest.raises(BlockingIOError):
            while True:
                with silent.accept()[0] as connection:
                    heard.append(connection.recv(4096))
    assert set(heard) == {b"*2\r\n$6\r\nSELECT\r\n$1\r\n0\r\n"}


def test_a_full_redis_evicts_only_routes_and_says_so(server, redis, ana):
    ana.shorten(OLD, code="sale")
    key = cache(server, redis, "sale")
    others = set(redis.keys("*")) - {key}
    redis.client.config_set("maxmemory", 1)
    assert server.public.visit("sale").location == OLD
    assert create(server) == 201
    assert set(redis.keys("*")) == others
    assert server.logged("Redis has no room") and not server.logged(DOWN)


def test_the_url_carries_a_user_a_password_and_a_database(redis, tinyhop):
    redis.client.execute_command("ACL", "SETUSER", "hop", "on", ">p@ss/", "~tinyhop:*", "+@all")
    url = redis.url.replace("//", "//hop:p%40ss%2F@") + "/3"
    tinyhop.start({"redis.url": url, "redis.timeout": "10s"})
    assert list(redis.client.info("keyspace")) == ["db3"]
    assert "p%40ss" not in tinyhop.run("config").stdout

    refused = tinyhop.another().start({"redis.url": url.replace("p%40", "wrong")})
    assert "WRONGPASS" in refused.logged(DOWN)[0]["cause"]


@pytest.mark.parametrize("url", ["rediss://:hush@127.0.0.1", "redis://", "redis://127.0.0.1/x"])
def test_tls_and_other_urls_are_refused_by_name(tinyhop, url):
    tinyhop.settings["redis.url"] = url
    complaint = tinyhop.run("config", status=1).stderr
    assert "redis.url" in complaint and "rediss:// is not supported" in complaint
    assert "hush" not in complaint


@pytest.mark.postgres
class TestWhileTheDatabaseIsDown:
    @pytest.fixture
    def store_settings(self, primary):
        return {"database.url": primary.url(), "visits.flush_interval": "50ms"}

    @pytest.fixture
    def outage(self, server, redis, ana, primary):
        """Stops the database once Redis has the link."""
        ana.shorten(OLD, code="sale")
        eventually(lambda: ana.get("/api/v1/resolve/sale") and redis.keys("routes*:sale"))
        primary.stop()

    def click(self, server, redis, count):
        """Returns once each has reached Redis, in a batch of its own."""

        def parked():
            return sum(map(redis.client.zcard, redis.keys("clicks:*")))

        for total in range(parked() + 1, parked() + count + 1):
            assert server.public.visit("sale").location == OLD
            eventually(lambda: parked() == total)

    def settled_clicks(self, redis, primary):
        eventually(lambda: not redis.keys("clicks*"), timeout=30)
        eventually(lambda: primary.sql("SELECT count(*) FROM visit_journal") == "0")
        return int(primary.sql("SELECT clicks FROM link_totals"))

    @pytest.mark.parametrize("ending", ["kill", "stop"])
    def test_clicks_outlive_their_server_and_redis(self, server, redis, primary, outage, ending):
        self.click(server, redis, 5)
        getattr(server, ending)()
        redis.stop()
        redis.start()
        primary.start()
        others = [server.another(), server.another()]
        at_once(2, lambda n: others[n].start())
        assert self.settled_clicks(redis, primary) == 5

    def test_a_damaged_batch_is_kept_and_an_old_one_is_counted(
        self, server, redis, primary, outage
    ):
        self.click(server, redis, 3)
        server.kill()
        [key] = redis.keys("clicks:*")
        first, second, _ = redis.client.zrange(key, 0, -1)
        damaged, from_1970 = first[:20], b"\0" + second[6:]
        redis.client.zrem(key, first, second)
        redis.client.zadd(key, {damaged: 1, from_1970: 2})
        primary.start()
        other = server.another().start()
        eventually(lambda: primary.sql("SELECT clicks FROM link_totals") == "2", timeout=30)
        kept = primary.sql("SELECT encode(payload, 'hex') FROM visit_journal WHERE state = 2")
        assert kept == damaged.hex()
        eventually(lambda: metrics_of(other)("tinyhop_statistics_unreadable_total") == 1)
        other.kill()  # It has logged errors, which a stop would refuse.

    def test_clicks_count_once_though_redis_loses_or_repeats_them(
        self, server, redis, primary, outage
    ):
        self.click(server, redis, 3)
        redis.client.delete(*redis.keys("clicks*"))
        eventually(lambda: redis.keys("clicks:*"))
        self.click(server, redis, 2)
        copies = {key: redis.client.dump(key) for key in redis.keys("clicks*")}
        primary.start()
        assert self.settled_clicks(redis, primary) == 5
        for key, copy in sorted(copies.items(), reverse=True):
            redis.client.restore(key, 0, copy)
        assert self.settled_clicks(redis, primary) == 5

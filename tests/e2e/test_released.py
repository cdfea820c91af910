"""The released binary beside this one: no link and no click is lost in an upgrade."""

import secrets
import signal
from collections import Counter
from contextlib import contextmanager
from functools import partial
from urllib.parse import urlsplit

import pytest
from client import link_path
from harness import Tinyhop, eventually
from postgres import psql
from released import Released, assert_nothing_lost, released_script, under_load, upgrade_under_load
from roles import cluster_with_roles, sql_as, url_for
from traffic import Traffic, stock

pytestmark = pytest.mark.deep

UNLIMITED = {"limits.enabled": "false"}


@pytest.fixture
def old(tinyhop):
    tinyhop.settings |= UNLIMITED
    with Released(tinyhop) as instance:
        yield instance


def test_the_migration_waits_for_a_busy_server_to_be_stopped(old, tinyhop):
    def migrate(status):
        return tinyhop.run(*(["serve"] if status else ["migrate", "up"]), status=status)

    upgrade_under_load(old, tinyhop, migrate)


@pytest.mark.postgres
def test_the_three_roles_are_upgraded_with_no_script(binary, tmp_path):
    with cluster_with_roles() as cluster, Tinyhop(binary, tmp_path) as tinyhop:
        as_owner = "migrate", "up", "--set", "database.url=" + url_for(cluster, "owner")
        tinyhop.settings |= UNLIMITED | {
            "database.url": url_for(cluster, "server") + "?application_name=mine",
            "database.admin_url": url_for(cluster, "admin"),
        }
        with Released(tinyhop) as old:
            old.run(*as_owner)
            sql_as(cluster, "owner", released_script("privileges.sql"))
            upgrade_under_load(old, tinyhop, lambda status: tinyhop.run(*as_owner, status=status))


@pytest.mark.sqlite
def test_a_paused_server_holds_up_the_migration(old, tinyhop):
    ana = old.start().user("ana")
    old.process.send_signal(signal.SIGSTOP)
    assert "stop every server" in tinyhop.run("serve", status=1).stderr
    old.process.send_signal(signal.SIGCONT)
    ana.shorten("https://example.com/")
    old.stop()


class Absences:
    """Ways for a server to miss a migration. Each is a context, at whose end it is back."""

    def __init__(self, old):
        self.old = old
        self.role = f"old_{secrets.token_hex(4)}"
        url = urlsplit(old.settings["database.url"])
        self.sql = partial(psql, url.geturl())
        self.sql(f"CREATE ROLE {self.role} LOGIN SUPERUSER PASSWORD '{url.password}'")
        old.settings["database.url"] = url.geturl().replace(f"//{url.username}", f"//{self.role}")

    @contextmanager
    def paused(self):
        self.old.process.send_signal(signal.SIGSTOP)
        # It may hold a lock, until PostgreSQL ends its transaction.
        busy = "SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE usename = '{}'"
        eventually(lambda: self.sql(busy.format(self.role)) == "")
        yield
        self.old.process.send_signal(signal.SIGCONT)

    @contextmanager
    def cut_off(self):
        self.sql(
            f"""ALTER ROLE {self.role} NOLOGIN;
                SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
                WHERE usename = '{self.role}'"""
        )
        yield
        self.sql(f"ALTER ROLE {self.role} LOGIN")


@pytest.mark.postgres
@pytest.mark.parametrize("absence", ["paused", "cut_off"])
def test_a_server_that_missed_the_migration_does_no_damage(old, tinyhop, redis, absence):
    shared = {"redis.url": redis.url, "database.statement_timeout": "2s"}
    absences = Absences(old)
    old_ana = old.start(shared).user("ana")
    links, clicks = under_load(old_ana, stock(old_ana, 20))
    with getattr(absences, absence)():
        tinyhop.start(shared)
        ana = tinyhop.public.with_headers(old_ana.headers)
        ana.shorten("https://example.com/secret", code="guarded", password="open sesame")
        ana.shorten("https://example.com/renamed", code="alias")
        ana.patch(link_path("alias"), {"code": "renamed"}).expect(200)
        links, more_clicks = under_load(ana, links)
        clicks += more_clicks
    eventually(lambda: old.public.send("GET", "/readyz").status == 200)

    # Its folds would now merge the new segments, and its edits rewrite the new links.
    with Traffic(old_ana, links, pause=0.002) as stale:
        links, more_clicks = under_load(ana, links)
    assert stale.links.keys() <= links.keys(), "it acknowledged a link"
    assert all(status >= 500 for _, status, _ in stale.failures)
    for code in "guarded", "alias":
        assert old.public.send("GET", f"/{code}").status >= 500
    assert old_ana.send("DELETE", link_path(next(iter(+clicks))) + "/stats").status >= 500
    old.process.terminate()
    old.process.wait(timeout=60)
    old.process = None
    assert_nothing_lost(tinyhop, ana, links, clicks + more_clicks + stale.clicks)


@pytest.mark.postgres
def test_clicks_that_a_released_server_left_in_redis_are_counted(old, tinyhop, redis):
    absences = Absences(old)
    ana = old.start({"redis.url": redis.url}).user("ana")
    ana.shorten("https://example.com/", code="page")
    old.public.visit("page").expect(302)
    with absences.cut_off():
        for _ in range(20):
            old.public.visit("page").expect(302)
        old.stop()
    assert redis.keys("clicks:*")
    ana = tinyhop.start({"redis.url": redis.url}).public.with_headers(ana.headers)
    assert_nothing_lost(tinyhop, ana, {"page": "https://example.com/"}, Counter(page=21))

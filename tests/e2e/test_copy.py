"""From SQLite to PostgreSQL."""

import sqlite3
import subprocess
from contextlib import closing

import pytest
from client import link_path
from harness import eventually
from postgres import free_port
from traffic import stock
from wire import Wire

pytestmark = pytest.mark.sqlite

WEBHOOKS = "/api/v1/admin/webhooks"


class Target:
    def __init__(self, postgres):
        name = postgres.create_database()
        self.url = postgres.url(name)
        self.sql = lambda script: postgres.sql(script, name)


@pytest.fixture
def target(shared_postgres):
    return Target(shared_postgres)


def source_sql(tinyhop, statement, *values):
    with closing(sqlite3.connect(tinyhop.folder / "tinyhop.db")) as database, database:
        return database.execute(statement, values).fetchall()


def test_the_service_goes_on_from_the_copy_as_it_was(server, ana, target):
    links = stock(ana, 1000) | stock(ana, 1, prefix="long" * 4000)
    ana.shorten("https://example.com/é", code="é😀", title='It\'s \\ "here"', tags=["a", "b"])
    ana.shorten("https://example.com/gone", code="gone")
    ana.delete("/gone").expect(204)
    server.public.visit("é😀", {"Referer": "https://news.example/"}).expect(302)
    server.run("user", "add", "leaver")
    [(leavers_id,)] = source_sql(server, "SELECT id FROM accounts WHERE name = 'leaver'")
    server.run("user", "delete", "leaver")
    server.stop()

    def seen():
        client = server.public.with_headers(ana.headers)
        paths = [link_path("é😀"), link_path("é😀") + "/stats", "/api/v1/links?q=here"]
        return [client.get(path).expect(200) for path in paths]

    server.start({"server.base_url": "https://s.example"})
    before = seen()
    assert before[1]["clicks"] == 1 and len(before[2]["links"]) == 1
    server.stop()
    done = server.run("copy", "--to", target.url)
    assert "codes: 1003 of 1003 rows, verified" in done.stderr
    tables = target.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'").split()
    for table in set(tables) - {"link_search", "link_search_backlog"}:
        [(count,)] = source_sql(server, f"SELECT count(*) FROM {table}")
        assert f"\n{table}: {count} of {count} rows, verified" in "\n" + done.stderr

    server.start({"database.url": target.url})
    assert seen() == before
    eventually(lambda: target.sql("SELECT count(*) FROM link_search") == "1003")
    assert Wire(server.public).locations(list(links)) == list(links.values())
    server.public.visit("gone").expect(410)
    server.user("bob").shorten("https://example.com/after")
    assert int(target.sql("SELECT id FROM accounts WHERE name = 'bob'")) > leavers_id


def test_domains_visit_limits_imported_clicks_and_queued_events_carry_on(
    server, ana, admin, target
):
    admin.post("/api/v1/admin/domains", {"name": "b.example"}).expect(201)
    webhook = {"url": f"http://127.0.0.1:{free_port()}/", "events": ["link.created"]}
    first = admin.post(WEBHOOKS, webhook).expect(201)
    ana.shorten("https://example.com/", code="twice", domain="b.example", max_visits=2)
    server.public.visit("twice", {"Host": "b.example"}).expect(302)
    (server.folder / "old.csv").write_text("code,url,clicks\nold,https://example.com/old,70\n")
    server.run("import", "old.csv", "--owner", "ana")
    server.stop()
    server.run("copy", "--to", target.url)

    server.start({"database.url": target.url})
    visits = [server.public.visit("twice", {"Host": "b.example"}) for _ in range(2)]
    assert [visit.status for visit in visits] == [302, 410]
    assert target.sql("SELECT sum(imported_clicks) FROM click_counts") == "70"
    ana, admin = server.public.with_headers(ana.headers), server.admin.with_headers(admin.headers)
    ana.shorten("https://example.com/after")
    assert admin.get(WEBHOOKS).json["webhooks"][0]["queued"] == 2
    assert admin.post(WEBHOOKS, webhook).expect(201)["id"] > first["id"]


def test_a_database_that_is_in_use_is_left_alone(tinyhop, target):
    tinyhop.run("user", "add", "ana")
    tinyhop.run("user", "add", "bob", "--set", f"database.url={target.url}")
    assert "is in use" in tinyhop.run("copy", "--to", target.url, status=1).stderr
    assert target.sql("SELECT name FROM accounts") == "bob"


@pytest.mark.parametrize(
    "in_source, in_target, cause",
    [
        ("CREATE TABLE mine (a)", "", "the table mine is not the same"),
        ("ALTER TABLE bans ADD mine TEXT", "", "the table bans is not the same"),
        ("INSERT INTO bans VALUES ('a', CAST(x'ff' AS TEXT), 0)", "", "in the table bans"),
        (
            "INSERT INTO bans VALUES ('a', 'spam', 0)",
            """CREATE FUNCTION mangle() RETURNS trigger LANGUAGE plpgsql
                 AS 'BEGIN NEW.reason = ''spat''; RETURN NEW; END';
               CREATE TRIGGER mangle BEFORE INSERT ON bans
                 FOR EACH ROW EXECUTE FUNCTION mangle()""",
            "the table bans did not read back",
        ),
    ],
    ids=["table", "column", "text", "mangled"],
)
def test_what_cannot_be_carried_exactly_stops_it_all(tinyhop, target, in_source, in_target, cause):
    tinyhop.run("user", "add", "ana")
    tinyhop.run("migrate", "up", "--set", f"database.url={target.url}")
    source_sql(tinyhop, in_source)
    target.sql(in_target)
    assert cause in tinyhop.run("copy", "--to", target.url, status=1).stderr
    assert target.sql("SELECT count(*) FROM accounts") == "0"


def test_a_write_during_the_copy_is_not_left_behind(tinyhop, target):
    tinyhop.run("user", "add", "ana")
    tinyhop.run("migrate", "up", "--set", f"database.url={target.url}")
    # Holds the copy at a later table until `accounts` has changed.
    target.sql(
        """CREATE SEQUENCE gate;
           CREATE FUNCTION hold() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN
             WHILE NOT (SELECT is_called FROM gate) LOOP PERFORM pg_sleep(0.01); END LOOP;
             RETURN NULL; END';
           CREATE TRIGGER hold AFTER INSERT ON audit_log EXECUTE FUNCTION hold()"""
    )
    command = [tinyhop.binary, "copy", "--to", target.url]
    with subprocess.Popen(command, cwd=tinyhop.folder, stderr=subprocess.PIPE, text=True) as copy:
        try:
            assert copy.stderr.readline().startswith("accounts: 1 of 1")
            tinyhop.run("user", "add", "bob")
        finally:
            target.sql("SELECT nextval('gate')")
        assert "stop the server first" in copy.stderr.read()
    assert (copy.returncode, target.sql("SELECT count(*) FROM accounts")) == (1, "0")


def test_it_goes_only_from_sqlite_to_postgresql(tinyhop, target):
    assert "no database" in tinyhop.run("copy", "--to", target.url, status=1).stderr
    for arguments in [], ["--to", "sqlite:other.db"]:
        assert "postgresql://" in tinyhop.run("copy", *arguments, status=1).stderr
    tinyhop.settings["database.url"] = target.url
    tinyhop.run("migrate", "up")
    assert "SQLite" in tinyhop.run("copy", "--to", target.url, status=1).stderr

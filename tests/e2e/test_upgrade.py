"""Who migrates a database, when, and what becomes of servers of another version."""

import json
import sqlite3
import subprocess
from contextlib import closing, contextmanager

import pytest
from frozen import FROZEN, thaw
from harness import at_once
from postgres import PROGRAMS


@pytest.fixture
def outdated(tinyhop, pytestconfig):
    """With the database of 0.1.0, less the webhook that it would call."""
    thaw(FROZEN / f"0.1.0/{pytestconfig.getoption('--store')}.gz", tinyhop)
    tinyhop.sql("DELETE FROM webhooks")
    tinyhop.sql("DELETE FROM webhook_messages")
    return tinyhop


def version(tinyhop):
    return int(tinyhop.sql("SELECT max(version) FROM tinyhop_migrations"))


def migrate_as_a_later_version(tinyhop, oldest):
    tinyhop.sql(f"INSERT INTO tinyhop_migrations (version, oldest_version) VALUES (999, {oldest})")


@contextmanager
def following_changes(tinyhop):
    """As every server does. test_released.py has a real one in its place."""
    query = "SELECT max(position) FROM changes"
    if url := tinyhop.settings.get("database.url"):
        command = [PROGRAMS / "psql", "-XAt", url]
        with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as psql:
            psql.stdin.write(f"{query} \\watch 0.025\n".encode())
            psql.stdin.flush()
            psql.stdout.readline()
            try:
                yield
            finally:
                psql.kill()
    else:
        with closing(sqlite3.connect(tinyhop.folder / "tinyhop.db")) as database:
            database.execute(query).fetchall()
            yield


def test_a_migration_that_shuts_out_running_servers_is_refused(outdated):
    with following_changes(outdated):
        assert "stop every server" in outdated.run("serve", status=1).stderr
    assert version(outdated) == 1
    outdated.start().public.visit("plain").expect(302)


@pytest.mark.concurrency
def test_new_servers_that_start_together_do_not_refuse_each_other(outdated):
    fleet = [outdated.another() for _ in range(3)]
    at_once(len(fleet), lambda index: fleet[index].start())
    assert sum(len(server.logged("migrated the database")) for server in fleet) == 1


@pytest.mark.parametrize(
    "command",
    ["stats plain", "export", "user list", "key list ana", "domain list", "ban list"]
    + ["shorten example.com", "user add eli"],
)
def test_other_commands_never_migrate(outdated, command):
    assert "tinyhop migrate up" in outdated.run(*command.split(), status=1).stderr
    assert version(outdated) == 1


@pytest.mark.parametrize(
    "statement",
    [
        "INSERT INTO changes (position, origin, made_at, subjects) VALUES (-1, 0, 0, '')",
        "UPDATE visit_fold SET done_through = done_through",
        pytest.param("SELECT short_target FROM codes", marks=pytest.mark.postgres),
    ],
)
def test_the_statements_with_which_the_first_release_could_do_damage_fail(outdated, statement):
    outdated.sql(statement)
    outdated.sql("DELETE FROM changes")
    outdated.run("migrate", "up")
    with pytest.raises((RuntimeError, sqlite3.Error), match="too_old|no such|does not exist"):
        outdated.sql(statement)


def test_a_database_with_links_is_not_handed_back_to_a_version_that_would_damage_it(outdated):
    outdated.run("migrate", "up")
    for _ in range(version(outdated) - 2):
        outdated.run("migrate", "down", "--yes")
    assert "restore a backup" in outdated.run("migrate", "down", "--yes", status=1).stderr
    assert version(outdated) == 2


def test_a_server_runs_and_restarts_on_a_newer_schema_that_admits_it(server, ana):
    known = version(server)
    migrate_as_a_later_version(server, oldest=known)
    ana.shorten("https://example.com/", code="page")
    server.stop()
    server.start().user("bob").shorten("https://example.com/")
    server.public.get("/readyz").expect(200)
    assert "up to date" in server.run("migrate", "up").stdout
    newest = json.loads(server.run("migrate", "status", "--json").stdout)[-1]
    assert (newest["version"], newest["oldest_version"]) == (999, known)
    assert "newer tinyhop" in server.run("migrate", "down", "--yes", status=1).stderr


def test_a_server_that_has_become_too_old_stores_its_clicks_and_nothing_else(tinyhop):
    ana = tinyhop.start({"visits.flush_interval": "1h"}).user("ana")
    ana.shorten("https://example.com/", code="page")
    for _ in range(3):
        tinyhop.public.visit("page").expect(302)
    migrate_as_a_later_version(tinyhop, oldest=999)

    process, tinyhop.process = tinyhop.process, None
    try:
        assert process.wait(timeout=30) == 1
    finally:
        process.kill()
    assert "newer tinyhop" in tinyhop.log_file.read_text()
    assert tinyhop.count("visit_segments") == 0
    tinyhop.sql("DELETE FROM tinyhop_migrations WHERE version = 999")
    tinyhop.start().stop()
    assert json.loads(tinyhop.run("stats", "page", "--json").stdout)["clicks"] == 3


@pytest.mark.postgres
def test_a_missing_pg_trgm_is_named(tinyhop):
    tinyhop.sql("CREATE SCHEMA elsewhere; CREATE EXTENSION pg_trgm SCHEMA elsewhere")
    assert "CREATE EXTENSION pg_trgm" in tinyhop.run("serve", status=1).stderr
    tinyhop.sql("DROP EXTENSION pg_trgm")
    tinyhop.run("migrate", "up")

"""What is particular to PostgreSQL: its plans, its pool, and several instances on it."""

import random
import string
import subprocess
from contextlib import contextmanager

import pytest
from harness import at_once, eventually
from postgres import PROGRAMS, free_port, psql
from wire import Wire
from seed import SEED

pytestmark = pytest.mark.postgres

CONNECTIONS = """FROM pg_stat_activity
                 WHERE datname = current_database() AND application_name = 'tinyhop'"""


def sql(tinyhop, script):
    return psql(tinyhop.settings["database.url"], script)


@contextmanager
def locked(tinyhop, table):
    command = [PROGRAMS / "psql", "-XAtq", tinyhop.settings["database.url"]]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as holder:
        holder.stdin.write(f"BEGIN; LOCK {table}; SELECT 'held';\n".encode())
        holder.stdin.flush()
        assert holder.stdout.readline() == b"held\n"
        yield


def test_redirects_read_only_the_index_even_after_many_clicks(tinyhop):
    def counters():
        """A connection's work is all counted once it has closed."""
        eventually(lambda: sql(tinyhop, "SELECT count(*) " + CONNECTIONS) == "0")
        query = "SELECT idx_scan, idx_tup_fetch, seq_scan FROM pg_stat_user_tables WHERE relname ="
        return [int(number) for number in sql(tinyhop, query + " 'codes'").split("|")]

    links = [{"code": f"c{n}", "url": f"https://example.com/{n}"} for n in range(500)]
    ana = tinyhop.start({"cache.size": 0}).user("ana")
    ana.post("/api/v1/links/batch", {"links": links}).expect(200)
    tinyhop.stop()
    counters()
    sql(tinyhop, "VACUUM codes")
    scans_before, *table_reads_before = counters()

    for _ in range(2):  # The second run follows the storing of the first one's clicks.
        found = Wire(tinyhop.start().public).locations([link["code"] for link in links] * 2)
        assert found == [link["url"] for link in links] * 2
        tinyhop.stop()
    scans, *table_reads = counters()
    assert sql(tinyhop, "SELECT sum(clicks) FROM link_totals") == "2000"
    assert scans - scans_before == 2000
    assert table_reads == table_reads_before


@pytest.mark.parametrize("size", [1800, 1801, 16384])
def test_a_target_that_does_not_compress_works_at_any_length(server, ana, size):
    url = "https://example.com/" + "".join(
        random.Random(SEED).choices(string.ascii_letters, k=size)
    )
    code = "".join(chr(0x20000 + 97 * n) for n in range(64))
    ana.shorten(url[:size], code=code)
    assert server.public.visit(code).location == url[:size]


@pytest.mark.concurrency
def test_instances_that_start_together_migrate_once(tinyhop):
    fleet = [tinyhop.another() for _ in range(4)]
    at_once(len(fleet), lambda index: fleet[index].start())
    fleet[0].user("ana").shorten("https://example.com/", code="page")
    assert [instance.public.visit("page").status for instance in fleet] == [302] * 4


def test_every_kind_of_change_reaches_another_instances_cache(tinyhop):
    tinyhop.start({"cache.ttl": "1y", "cache.negative_ttl": "1d"})
    ana, admin = tinyhop.user("ana"), tinyhop.user("root", admin=True)
    other = tinyhop.another().start().public
    other.visit("page").expect(404)
    ana.shorten("https://one.example/", code="page")
    eventually(lambda: other.visit("page").status == 302)
    ana.patch("/api/v1/links/page", {"url": "https://two.example/"}).expect(200)
    eventually(lambda: other.visit("page").location == "https://two.example/")
    admin.post("/api/v1/admin/bans", {"host": "two.example"}).expect(201)
    eventually(lambda: other.visit("page").status == 410)
    admin.delete("/api/v1/admin/bans/two.example").expect(204)
    eventually(lambda: other.visit("page").status == 302)
    ana.delete("/api/v1/links/page").expect(204)
    eventually(lambda: other.visit("page").status == 410)


@pytest.mark.concurrency
def test_instances_that_race_for_the_same_targets_agree(server, ana):
    clients = [ana, server.another().start().public.with_headers(ana.headers)]

    def shorten_all(index):
        links = [{"url": f"https://example.com/{n}"} for n in range(200)][:: (-1) ** index]
        results = clients[index].post("/api/v1/links/batch", {"links": links}).expect(200)
        return {result["url"]: result["code"] for result in results["results"]}

    first, second = at_once(2, shorten_all)
    assert first == second and len(first) == 200


@pytest.mark.concurrency
def test_connections_stay_within_the_pool(tinyhop):
    ana = tinyhop.start({"database.pool_size": 3}).user("ana")
    at_once(24, lambda n: ana.get("/api/v1/links/" + ana.shorten(f"example.com/{n}")["code"]))
    watchdog = 1
    assert int(sql(tinyhop, "SELECT count(*) " + CONNECTIONS)) <= 3 + watchdog


def test_a_statement_that_takes_too_long_is_a_503_and_keeps_nothing(tinyhop):
    ana = tinyhop.start().user("ana")
    hasty = tinyhop.another().start({"database.statement_timeout": "300ms"}).public
    with locked(tinyhop, "links"):
        fields = {"url": "https://example.com/", "code": "page"}
        reply = hasty.with_headers(ana.headers).post("/api/v1/links", fields)
        assert "statement timeout" in reply.expect(503)["detail"]
    ana.shorten("https://example.com/", code="page")


def test_text_that_postgresql_cannot_hold_is_the_clients_mistake(server, ana, admin):
    for text in "%00", "%ff", "a%c0%80":
        assert server.public.get("/" + text).status == 404
        for path in "/api/v1/links/", "/api/v1/links?q=", "/api/v1/links?tag=", "/api/v1/teams/":
            assert ana.send("GET", path + text).status < 500
        assert admin.send("GET", "/api/v1/admin/audit?actor=" + text).status < 500


def test_a_failure_to_connect_names_its_cause_and_no_password(tinyhop, shared_postgres):
    good = tinyhop.settings["database.url"]
    for url, cause in [
        (good.replace(shared_postgres.password, "s3cret"), "password authentication failed"),
        (good + "_missing", "does not exist"),
        (f"postgresql://me:s3cret@127.0.0.1:{free_port()}/db", "Connection refused"),
        (good + "?nonsense=s3cret", "not a URL that libpq can read"),
    ]:
        error = tinyhop.run("serve", "--set", f"database.url={url}", status=1).stderr
        assert cause in error
        assert "s3cret" not in error and shared_postgres.password not in error


def test_another_programs_database_is_left_alone(tinyhop):
    sql(tinyhop, "CREATE TABLE orders (id int)")
    assert "another program" in tinyhop.run("serve", status=1).stderr
    assert sql(tinyhop, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'") == "orders"

"""PostgreSQL behind a pooler that ends TLS."""

import pytest
from daemons import PgBouncer
from harness import at_once
from postgres import psql
from traffic import stock

pytestmark = pytest.mark.postgres


@pytest.fixture
def database(shared_postgres):
    name = shared_postgres.create_database()
    yield shared_postgres.url(name)
    shared_postgres.sql(f"DROP DATABASE {name} WITH (FORCE)")


def test_session_mode_works_whatever_the_size_of_an_answer(tinyhop, database):
    with PgBouncer(database, {"pool_mode": "session"}) as pooler:
        server = tinyhop.start({"database.url": pooler.start().url})
        ana = server.user("ana")
        stock(ana, 60, prefix="a" * 3000)
        for count in range(1, 61):
            assert len(ana.get(f"/api/v1/links?limit={count}").expect(200)["links"]) == count
        server.stop()


@pytest.mark.parametrize(
    "settings",
    [
        {"pool_mode": "transaction"},
        {"pool_mode": "transaction", "server_round_robin": 1},
        {"pool_mode": "statement"},
    ],
    ids=["transaction", "round-robin", "statement"],
)
def test_other_modes_are_refused_by_name_and_leave_no_trace(tinyhop, database, settings):
    traces = """SELECT (SELECT count(*) FROM pg_prepared_statements),
                       (SELECT count(*) FROM pg_settings WHERE source = 'session'
                          AND name NOT IN ('application_name', 'client_encoding')), pg_sleep(0.1)"""
    with PgBouncer(database, settings | {"default_pool_size": 2}) as pooler:
        tinyhop.settings["database.url"] = pooler.start().url
        assert at_once(2, lambda _: psql(pooler.url, traces)) == ["0|0|"] * 2
        for command in ["serve"], ["user", "add", "ana"]:
            error = tinyhop.run(*command, status=1).stderr
            assert "a pooler in transaction or statement mode" in error and "pool_mode" in error
        assert at_once(2, lambda _: psql(pooler.url, traces)) == ["0|0|"] * 2

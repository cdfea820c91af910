"""What /metrics and the access log tell, and what they keep to themselves."""

import sqlite3
from contextlib import closing

import pytest
from harness import at_once, eventually
from monitoring import REQUESTS, metrics_of

REDIRECTS = {"http_route": "/{code}", "http_request_method": "GET"}


def test_requests_are_counted_by_route_and_status_and_name_no_code(server, ana):
    ana.shorten("https://example.com/private-target", code="private-code")
    for _ in range(5):
        ana.visit("private-code").expect(302)
    ana.visit("private-guess").expect(404)
    ana.get("/api/v1/links/private-code").expect(200)
    ana.get("/api/private-path").expect(404)
    assert ana.send("PRIVATE", "/private-code").status == 405

    metrics = metrics_of(server, checked=True)
    assert metrics(REQUESTS, **REDIRECTS, http_response_status_code="302") == 5
    assert metrics(REQUESTS, **REDIRECTS, http_response_status_code="404") == 1
    assert metrics(REQUESTS, http_route="/api/v1/links", http_response_status_code="201") == 1
    assert metrics(REQUESTS, http_route="/api/v1/links/{code}") == 1
    assert metrics(REQUESTS, http_response_status_code="404") == 2
    assert metrics(REQUESTS, http_request_method="_OTHER") == 1
    assert metrics("http_server_request_duration_seconds_sum", http_route="/api/v1/links") > 0
    assert metrics("db_client_operation_duration_seconds_count", db_operation_name="write") >= 1
    assert metrics("db_client_connection_usage") >= 2
    queues = "lookup probe page quick creation slow bulk password link_visit link_password"
    for queue in queues.split():
        assert metrics("tinyhop_queue_depth", queue=queue) == 0
    assert "private" not in metrics.text.lower() and "127.0.0.1" not in metrics.text
    server.public.get("/metrics").expect(404)


@pytest.mark.concurrency
def test_every_redirect_is_a_hit_a_miss_or_shares_one(tinyhop):
    server = tinyhop.start({"server.threads": 4, "access.anonymous": "true"})
    server.public.shorten("https://example.com/", code="hot")
    at_once(16, lambda _: [(server.public.visit("hot"), metrics_of(server)) for _ in range(5)])

    eventually(lambda: metrics_of(server)("tinyhop_clicks_flushed_total") == 80)
    metrics = metrics_of(server)
    assert metrics(REQUESTS, **REDIRECTS) == 80
    lookups = metrics("tinyhop_cache_lookups_total", tier="memory")
    assert lookups + metrics("tinyhop_cache_coalesced_total") == 80
    assert metrics("tinyhop_cache_lookups_total", result="hit") >= 64
    assert metrics("tinyhop_clicks_buffered") == metrics("tinyhop_clicks_dropped_total") == 0


@pytest.mark.sqlite
def test_metrics_show_the_queue_while_the_database_is_stuck(server, ana):
    ana.shorten("https://example.com/", code="hot")
    with closing(sqlite3.connect(server.folder / "tinyhop.db", timeout=30)) as other:
        other.execute("BEGIN IMMEDIATE")
        for _ in range(3):
            ana.visit("hot").expect(302)
        write = {"db_client_connection_pool_name": "write", "db_client_connection_state": "used"}
        eventually(lambda: metrics_of(server)("db_client_connection_usage", **write) == 1)
        assert metrics_of(server)("tinyhop_clicks_buffered") == 3
    eventually(lambda: metrics_of(server)("tinyhop_clicks_flushed_total") == 3)


def test_refusals_and_free_codes(tinyhop):
    tinyhop.settings |= {"generator.type": "pool", "generator.pool_low_water": 500}
    tinyhop.run("migrate", "up")
    tinyhop.run("keygen", "--once")
    server = tinyhop.start(
        {"limits.lookups_per_minute": 1, "limits.redirects_per_address_per_minute": 1}
    )
    for _ in range(3):
        server.public.get("/api/v1/resolve/nothing")
    for _ in range(2):
        server.public.send("GET", "/nothing", headers={"Accept": "text/html"})
    assert eventually(lambda: metrics_of(server)("tinyhop_codes_free")) == 1000
    metrics = metrics_of(server, checked=True)
    assert metrics("tinyhop_limit_refusals_total", limit="lookups") == 2
    assert metrics("tinyhop_limit_refusals_total", limit="redirects") == 1


def test_the_access_log_is_off_by_default(server):
    server.public.visit("nothing")
    server.stop()
    assert server.logged("access") == []


def test_the_access_log_has_no_address_query_or_agent(tinyhop):
    server = tinyhop.start({"log.access": "true"})
    ana = server.user("ana")
    ana.shorten("https://example.com/", code="menu")
    parent = {"traceparent": f"00-{'ab' * 16}-{'cd' * 8}-00"}
    ana.visit("menu", parent).expect(302)
    ana.get("/menu?token=secret", headers={"User-Agent": "secret/1.0"}).expect(302)
    ana.get("/api/v1/links/secret").expect(404)
    server.stop()

    lines = server.logged("access")[-3:]
    assert [(line["route"], line["path"], line["status"], line["agent"]) for line in lines] == [
        ("/{code}", "/menu", 302, "Firefox"),
        ("/{code}", "/menu", 302, "bot"),
        ("/api/v1/links/{code}", "", 404, "bot"),
    ]
    assert [line.get("trace_id") for line in lines] == ["ab" * 16, None, None]
    for hidden in "secret", "127.0.0.1", "Gecko":
        assert hidden not in str(lines)

"""Links as large as the limits allow, and a server that must stay within its heap budget."""

import json
import socket

import pytest
from client import link_path
from floods import Floods, request, reset
from greedy_uploads import Holder
from harness import at_once, eventually
from traffic import kilobytes, send_json, start_within_heap_budget

# The sanitizers need far more memory than the cap.
pytestmark = pytest.mark.slow

MEGABYTE = 1 << 20
URL = "https://example.com/"


def large_fields(number):
    rules = [{"url": f"{URL}{n}/" + "r" * 1200, "devices": ["mobile"]} for n in range(50)]
    return {
        "url": f"{URL}{number}/".ljust(16384, "a"),
        "tags": [f"{n}".ljust(128, "t") for n in range(50)],
        "rules": rules,
    }


def stock_large(client, count, **fields):
    """Their codes, oldest first."""
    codes = []
    for start in range(0, count, 40):
        batch = [large_fields(n) | fields for n in range(start, min(count, start + 40))]
        reply = send_json(client, "POST", "/api/v1/links/batch", {"links": batch})
        results = reply.expect(200)["results"]
        assert "code" in results[0], results[0]
        codes += [link["code"] for link in results]
    return codes


def pages(client, path):
    cursor = ""
    while cursor is not None:
        reply = client.send("GET", path + (f"&cursor={cursor}" if cursor else ""))
        assert len(reply.body) < 3 * MEGABYTE
        page = reply.expect(200)
        yield page
        cursor = page["next_cursor"]


@pytest.fixture
def server(tinyhop):
    return start_within_heap_budget(tinyhop, {"limits.enabled": "false"})


def test_pages_end_early_and_miss_no_link_of_any_owner(ana):
    ana.post("/api/v1/teams", {"name": "crew"}).expect(201)
    codes = []
    for turn in range(2):
        codes += stock_large(ana, 30)
        codes += [ana.shorten(f"{URL}{turn}/{n}", owner="crew")["code"] for n in range(3)]
    for query in "limit=1000", "limit=50", "limit=1000&status=active", "limit=100&sort=clicks":
        found = list(pages(ana, "/api/v1/links?" + query))
        assert len(found) >= 3
        assert [link["code"] for page in found for link in page["links"]] == codes[::-1]
    exported = ana.send("GET", "/api/v1/export").body.splitlines()
    assert sorted(json.loads(line)["code"] for line in exported) == sorted(codes)


def test_yourls_names_how_many_links_fit_as_it_has_no_cursor(server, ana):
    stock_large(ana, 30)
    fields = {"signature": server.key("ana"), "action": "stats", "format": "json"}
    refusal = server.public.get("/yourls-api.php", params=fields | {"limit": 1000}).expect(400)
    most = int(refusal["message"].split()[5])
    answer = server.public.get("/yourls-api.php", params=fields | {"limit": most}).expect(200)
    assert len(answer["links"]) == most < 30


def test_a_repeated_batch_names_the_links_that_have_outgrown_it(ana):
    batch = {"links": [{"url": URL, "title": "Small"}] * 60}
    keyed = ana.with_headers({"Idempotency-Key": "once"})
    made = keyed.post("/api/v1/links/batch", batch).expect(200)["results"]
    for link in made:
        send_json(ana, "PATCH", link_path(link["code"]), large_fields(0)).expect(200)
    again = send_json(keyed, "POST", "/api/v1/links/batch", batch).expect(200)["results"]
    assert again[0]["code"] == made[0]["code"]
    assert again[-1]["status"] == 409 and made[-1]["code"] in again[-1]["detail"]


def test_the_audit_log_and_the_reports_have_bounded_pages(server, ana, admin):
    [code] = stock_large(ana, 1)
    numbers = "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 300)"
    server.sql(
        f"""{numbers} INSERT INTO audit_log (made_at, actor, action, subject, detail, link_id)
            SELECT i, 'ana', 'large', '', target, 0 FROM n, links"""
    )
    server.sql(
        f"""{numbers} INSERT INTO reports (link_id, slot, state, reason, created_at)
            SELECT id, i, 0, 'Spam', i FROM n, links"""
    )
    for name, query in ("entries", "audit?action=large&"), ("reports", "reports?"):
        found = pages(admin, f"/api/v1/admin/{query}limit=1000")
        assert sum(len(page[name]) for page in found) == 300


@pytest.mark.parametrize("count", [120, pytest.param(1000, marks=pytest.mark.deep)])
def test_any_mix_of_requests_for_them_fits_the_heap(server, ana, admin, count):
    ana.post("/api/v1/teams", {"name": "crew"}).expect(201)
    users = [server.user(f"user{number}") for number in range(4)]
    for number in range(len(users)):
        ana.put(f"/api/v1/teams/crew/members/user{number}").expect(204)
    codes = stock_large(ana, count, owner="crew")
    batch = {"links": [large_fields(number) for number in range(40)]}
    unread = [request("GET", "/api/v1/export", ana)] * 200
    with Holder(server.public, unread, source="127.0.0.2"), Floods(server) as floods:
        answers = [
            floods.start(f"127.0.1.{number}", data, connections)
            for number, user in enumerate(users, 1)
            for connections, data in (
                (50, request("GET", "/api/v1/links?limit=1000", user)),
                (10, request("PATCH", link_path(codes[0]), user, large_fields(0))),
                (2, request("POST", "/api/v1/links/batch", user, batch)),
            )
        ]
        lists = at_once(4, lambda _: admin.send("GET", "/api/v1/admin/links?limit=1000"))
        assert [reply.status for reply in lists] == [200] * 4
        eventually(lambda: all(statuses[200] >= 2 for statuses in answers), timeout=120)
        print(f"{kilobytes(server, 'RssAnon') // 1024} MB of heap")


def test_single_creations_that_grow_when_parsed_fit_the_heap(server, ana, bob):
    countries = ["DE"] * 250
    fields = {"url": URL, "rules": [{"countries": countries, "url": URL}] * 20}
    with Floods(server) as floods:
        answers = floods.start("127.0.1.1", request("POST", "/api/v1/links", ana, fields), 900)
        eventually(lambda: answers[201] >= 1500, timeout=120)
        bob.shorten(URL)
        assert answers[500] == 0
        assert kilobytes(server, "RssAnon") < 256 * 1024


def test_a_small_edit_of_a_large_link_is_charged_by_the_links_size(tinyhop):
    limits = {"limits.key_burst": 100, "limits.key_requests_per_second": 1}
    ana = tinyhop.start(limits).user("ana")
    [code] = stock_large(ana, 1)
    edits = [send_json(ana, "PATCH", link_path(code), {"title": str(n)}) for n in range(10)]
    assert [edits[0].status, edits[-1].status] == [200, 429]


def begin_a_long_import(server, client):
    """Its connection, and its number of rows, once some of them are stored."""
    tags = "|".join(f"t{n}" for n in range(50))
    rows = [f"{URL}{n},{tags}\n" for n in range(18000)]
    body = "".join(["url,tags\n", *rows]).encode()
    head = request("POST", "/api/v1/import", client.with_headers({"Content-Length": len(body)}))
    connection = socket.create_connection(server.public.address)
    connection.sendall(head + body)
    eventually(lambda: server.count("links"), timeout=60)
    return connection, len(rows)


def test_an_import_stops_when_its_client_has_gone(server, ana):
    connection, rows = begin_a_long_import(server, ana)
    reset(connection)
    connection.close()
    server.stop()
    assert server.count("links") < rows


def test_an_import_stops_at_the_end_of_the_time_for_shutting_down(tinyhop):
    server = tinyhop.start({"server.shutdown_timeout": "1s", "limits.enabled": "false"})
    connection, rows = begin_a_long_import(server, server.user("ana"))
    with connection:
        server.stop()
    assert server.count("links") < rows

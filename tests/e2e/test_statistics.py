"""Clicks, from the redirect to the report."""

import csv
import io
import json
import socket
import sqlite3
from contextlib import closing

import pytest
from client import BROWSER, link_path
from harness import eventually
from postgres import psql
from traffic import kilobytes

IPHONE = (
    "Mozilla/5.0 (iPhone; CPU iPhone OS 18_1 like Mac OS X) AppleWebKit/605.1.15 "
    "(KHTML, like Gecko) Version/18.1 Mobile/15E148 Safari/604.1"
)


def stats(client, path, **params):
    return client.get(path, params=params).expect(200)


def settled(client, path, clicks, bots=0, **params):
    """The statistics, once they show these numbers."""

    def shown():
        report = stats(client, path, **params)
        return (report["clicks"], report["bots"]) == (clicks, bots) and report

    return eventually(shown)


def shares(report, name):
    return {share["value"]: share["clicks"] for share in report[name]}


def stored(server, query):
    """A row of integers."""
    if url := server.settings.get("database.url"):
        return tuple(map(int, psql(url, query).split("|")))
    with closing(sqlite3.connect(server.folder / "tinyhop.db")) as database:
        return database.execute(query).fetchone()


def visit_pipelined(server, codes, headers=f"User-Agent: {BROWSER}"):
    """In `headers`, `{n}` is the number of the request."""
    request = "GET /{code} HTTP/1.1\r\nHost: x\r\n" + headers + "\r\n\r\n"
    with socket.create_connection(server.public.address) as connection:
        replies = connection.makefile("rb")
        for start in range(0, len(codes), 100):
            group = range(start, min(start + 100, len(codes)))
            connection.sendall("".join(request.format(code=codes[n], n=n) for n in group).encode())
            for _ in group:
                assert b" 302 " in replies.readline()
                while replies.readline().strip():
                    pass


@pytest.fixture
def sale(ana):
    """A link with three clicks and a bot's visit."""
    ana.shorten("https://example.com/sale", code="sale", title="Sale", tags=["spring"])
    news = {"Referer": "https://www.news.example/story?reader=7", "Accept-Language": "de-DE,en"}
    ana.visit("sale", news)
    ana.visit("sale", news | {"User-Agent": IPHONE})
    ana.get("/sale?qr", headers={"User-Agent": IPHONE})
    ana.get("/sale", headers={"User-Agent": "curl/8.5.0"})
    return settled(ana, "/stats/sale", 3, 1)


def test_a_report_breaks_clicks_down(ana, sale):
    assert (sale["code"], sale["status"]) == ("sale", "active")
    assert sum(point["clicks"] for point in sale["series"]) == 3
    assert sale["referrers"] == [
        {"value": "news.example", "clicks": 2},
        {"value": None, "clicks": 1},
    ]
    assert shares(sale, "browsers") == {"Safari": 2, "Firefox": 1}
    assert shares(sale, "sources") == {"link": 2, "qr": 1}
    assert ana.get(link_path("sale")).json["clicks"] == 3


def test_filters_combine(ana, sale):
    report = stats(ana, link_path("sale") + "/stats", device="mobile", language="DE")
    assert shares(report, "referrers") == {"news.example": 1}
    assert shares(stats(ana, "/stats/sale", referrer="none"), "sources") == {"qr": 1}


def test_a_series_is_in_the_asked_zone_with_gaps_as_zeros(ana, sale):
    period = {"from": "2025-06-10T18:15:00Z", "to": "2025-06-12T18:15:00Z"}
    assert stats(ana, "/stats/sale", tz="Asia/Kathmandu", **period)["series"] == [
        {"start": "2025-06-11T00:00:00+05:45", "clicks": 0},
        {"start": "2025-06-12T00:00:00+05:45", "clicks": 0},
    ]


def test_a_bad_question_is_refused_by_name(ana, sale):
    for field, params in [
        ("tz", {"tz": "Mars/Base"}),
        ("interval", {"interval": "decade"}),
        ("interval", {"interval": "hour", "from": "1999-01-01T00:00:00Z"}),
        ("from", {"from": "yesterday"}),
        ("to", {"from": "2025-01-02T00:00:00Z", "to": "2025-01-01T00:00:00Z"}),
        ("format", {"format": "xml"}),
        ("limit", {"limit": 0}),
        ("colour", {"colour": "red"}),
    ]:
        assert field in ana.get("/stats/sale", params=params).expect(422)["detail"]


def test_only_people_are_clicks(ana):
    ana.shorten("https://example.com/", code="page")
    for _ in range(3):
        ana.request("HEAD", "/page", headers={"User-Agent": BROWSER})
    ana.visit("page", {"Sec-Purpose": "prefetch"})
    ana.visit("page", {"User-Agent": "WhatsApp/2.0"})
    ana.visit("page")
    settled(ana, "/stats/page", 1, 5)


def test_tags_accounts_and_everything_add_up(ana, bob, admin, sale):
    ana.shorten("https://example.com/menu", code="menu")
    bob.shorten("https://example.com/bob", code="bobs")
    ana.visit("menu")
    bob.visit("bobs")
    settled(admin, "/api/v1/admin/stats", 5, 1)
    assert stats(ana, "/api/v1/stats")["top_links"] == [
        {"code": "sale", "domain": None, "title": "Sale", "clicks": 3},
        {"code": "menu", "domain": None, "title": None, "clicks": 1},
    ]
    assert stats(ana, "/api/v1/stats", tag="spring")["clicks"] == 3
    assert stats(bob, "/api/v1/stats", tag="spring")["clicks"] == 0
    assert stats(admin, "/api/v1/admin/stats", owner="bob")["clicks"] == 1
    assert stats(admin, "/api/v1/admin/links/sale/stats")["clicks"] == 3
    bob.get("/api/v1/stats", params={"owner": "ana"}).expect(404)
    bob.get("/stats/sale").expect(404)


def test_statistics_follow_a_link_to_its_new_owner(ana, sale):
    ana.post("/api/v1/teams", {"name": "shop"}).expect(201)
    ana.patch(link_path("sale"), {"owner": "shop"}).expect(200)
    settled(ana, "/api/v1/stats", 3, 1, owner="shop")
    settled(ana, "/api/v1/stats", 0)


def test_erased_statistics_are_gone_everywhere(server, ana, admin, sale):
    ana.visit("sale")
    ana.delete(link_path("sale") + "/stats").expect(204)
    settled(admin, "/api/v1/admin/stats", 0)
    server.stop()
    assert stored(server, "SELECT count(*) FROM visit_segments") == (0,)
    assert stored(server, "SELECT clicks, bots FROM link_totals") == (0, 0)


@pytest.mark.sqlite
def test_a_link_that_only_programs_follow_is_not_retired(tinyhop):
    ana = tinyhop.start({"visits.flush_interval": "1h"}).user("ana")
    for code in "feed", "idle":
        ana.shorten("https://example.com/", code=code)
    ana.visit("feed", {"User-Agent": "curl/8.5.0"}).expect(302)
    tinyhop.stop()
    with closing(sqlite3.connect(tinyhop.folder / "tinyhop.db")) as database, database:
        database.execute("UPDATE links SET changed_at = 0")

    ana = tinyhop.start({"links.retire_after": "1h"}).public.with_headers(ana.headers)
    eventually(lambda: ana.get(link_path("idle")).json["status"] == "retired")
    assert ana.get(link_path("feed")).json["status"] == "active"


def test_csv_holds_no_formula(ana, sale):
    ana.visit("sale", {"Referer": "https://-2.example/"})
    ana.visit("sale", {"Referer": "https://=cmd()/"})
    settled(ana, "/stats/sale", 5, 1)
    reply = ana.get("/api/v1/stats", params={"format": "csv"})
    rows = list(csv.reader(io.StringIO(reply.body.decode())))
    assert rows[:2] == [["section", "value", "clicks"], ["total", "people", "5"]]
    assert ["referrer", "'-2.example", "1"] in rows
    assert ["referrer", "other", "1"] in rows
    assert ["link", "sale", "5"] in rows


def test_the_command_summarises_a_link(server, sale):
    summary = server.run("stats", "sale").stdout
    for expected in "Clicks  3", "Bots    1  (curl", "█", "2   67%  news.example":
        assert expected in summary
    assert json.loads(server.run("stats", "sale", "--json").stdout)["systems"] == sale["systems"]
    server.run("stats", "missing", status=1)


@pytest.mark.parametrize("proxies, country", [("127.0.0.1/32", "NP"), ("192.0.2.0/24", None)])
def test_only_a_trusted_proxy_names_the_country(tinyhop, proxies, country):
    tinyhop.start({"server.trusted_proxies": proxies, "visits.country_header": "X-Country"})
    ana = tinyhop.user("ana")
    ana.shorten("https://example.com/", code="page")
    ana.visit("page", {"X-Country": "np"})
    assert shares(settled(ana, "/stats/page", 1), "countries") == {country: 1}


def test_nothing_that_identifies_a_visitor_is_kept(tinyhop):
    tinyhop.start({"server.trusted_proxies": "127.0.0.1/32", "log.level": "debug"})
    tinyhop.user("ana").shorten("https://example.com/", code="page")
    visitor = {
        "X-Forwarded-For": "203.0.113.9",
        "User-Agent": BROWSER + " Telltale/1",
        "Referer": "https://news.example/Telltale",
    }
    assert "Set-Cookie" not in tinyhop.public.visit("page", visitor).headers
    tinyhop.stop()
    kept = tinyhop.everything_kept()
    assert b"news.example" in kept
    for secret in b"Telltale", b"203.0.113.9", bytes([203, 0, 113, 9]):
        assert secret not in kept


@pytest.mark.sqlite
def test_redirects_write_nothing_until_shutdown_drains_them(tinyhop):
    tinyhop.start({"visits.flush_interval": "1h"})
    tinyhop.user("ana").shorten("https://example.com/", code="page")
    eventually(lambda: stored(tinyhop, "SELECT count(*) FROM link_search_backlog") == (0,))
    with closing(sqlite3.connect(tinyhop.folder / "tinyhop.db")) as database:
        version = database.execute("PRAGMA data_version").fetchone()
        visit_pipelined(tinyhop, ["page"] * 200)
        assert database.execute("PRAGMA data_version").fetchone() == version
    tinyhop.stop()
    assert stored(tinyhop, "SELECT clicks FROM link_totals") == (200,)


HOSTILE = "User-Agent: " + BROWSER + " Build/{n}\r\nReferer: https://{n:040}.example/"
STORED_SIZE = "SELECT sum(length(summary) + length(detail)) FROM visit_segments"


def test_endless_referrers_and_agents_take_bounded_space_and_add_up(server, ana, sale):
    """The agents outnumber what a thread remembers, and the hosts alone would fill 2 MB."""
    flood = 40_000
    visit_pipelined(server, ["sale"] * flood, HOSTILE)
    report = settled(ana, "/stats/sale", flood + 3, 1, limit=1)
    assert shares(report, "referrers") == {"news.example": 2, "other": flood + 1}
    assert shares(report, "browsers") == {"Firefox": flood + 1, "other": 2}
    assert stored(server, STORED_SIZE)[0] < 500_000


@pytest.mark.slow
@pytest.mark.sqlite
def test_a_million_referrers_and_agents_take_bounded_memory(server, ana, sale):
    """Their text alone is 150 MB."""
    visit_pipelined(server, ["sale"] * 1_000_000, HOSTILE)
    report = settled(ana, "/stats/sale", 1_000_003, 1)
    peak, [size] = kilobytes(server, "VmHWM"), stored(server, STORED_SIZE)
    print(f"at most {peak // 1000} MB resident, and {size // 1000} KB stored")
    assert sum(shares(report, "referrers").values()) == 1_000_003
    assert peak < 140_000 and size < 500_000


def test_a_full_buffer_is_flushed_early(tinyhop):
    tinyhop.start({"visits.flush_interval": "1h", "visits.max_buffered": 5})
    ana = tinyhop.user("ana")
    ana.shorten("https://example.com/", code="page")
    visit_pipelined(tinyhop, ["page"] * 5)
    settled(ana, "/stats/page", 5)


def test_a_click_written_through_survives_a_crash(tinyhop):
    tinyhop.start({"visits.flush_interval": "0"})
    tinyhop.user("ana").shorten("https://example.com/", code="page")
    visit_pipelined(tinyhop, ["page"] * 20)
    tinyhop.kill()
    tinyhop.start().stop()
    assert stored(tinyhop, "SELECT clicks FROM link_totals") == (20,)


def test_a_crash_during_a_fold_neither_loses_nor_doubles_a_click(tinyhop):
    codes = [f"link{number}" for number in range(4000)]
    tinyhop.start(
        {"visits.flush_interval": "1h", "visits.max_buffered": 4000, "limits.enabled": "false"}
    )
    ana = tinyhop.user("ana")
    for start in range(0, len(codes), 1000):
        links = [{"url": "https://example.com/", "code": code} for code in codes[start:][:1000]]
        ana.post("/api/v1/links/batch", {"links": links}).expect(200)

    progress = "SELECT number, folded_through FROM visit_fold"
    rounds = crashes_inside_a_fold = 0
    while crashes_inside_a_fold < 2:
        rounds += 1
        assert rounds <= 20
        before = stored(tinyhop, progress)
        visit_pipelined(tinyhop, codes)
        eventually(lambda: stored(tinyhop, progress) != before)
        tinyhop.kill()
        crashes_inside_a_fold += stored(tinyhop, progress)[1] > 0
        ana = tinyhop.start().public.with_headers(ana.headers)
        settled(ana, "/api/v1/stats", rounds * len(codes))

    assert stored(tinyhop, "SELECT min(clicks), max(clicks) FROM link_totals") == (rounds, rounds)
    for code in codes[::250]:
        assert stats(ana, f"/stats/{code}")["clicks"] == rounds


@pytest.mark.sqlite
def test_the_specification_has_a_filter_for_each_dimension(ana):
    ana.shorten("https://example.com/", code="page")
    ana.visit("page")
    settled(ana, "/stats/page", 1)
    rows = ana.get("/stats/page", params={"format": "csv"}).body.decode().splitlines()
    dimensions = {row.split(",")[0] for row in rows} - {"section", "total", "day"}
    assert "referrer" in dimensions

    specification = ana.get("/api/v1/openapi.json").json
    shared = specification["components"]["parameters"]
    reports = [item["get"] for path, item in specification["paths"].items() if "/stats" in path]
    assert len(reports) == 5
    for report in reports:
        names = {shared[each["$ref"].split("/")[-1]]["name"] for each in report["parameters"]}
        assert dimensions <= names

"""The YOURLS API, as its clients use it."""

import json
import subprocess
from urllib.parse import urlencode
from xml.etree import ElementTree

import pytest
from harness import eventually

API = "/yourls-api.php"
URL = "https://example.com/a?b=1&c=<2>"


@pytest.fixture
def key(server, ana):
    return server.key("ana")


@pytest.fixture
def ask(server, key):
    def call(action, status=200, **params):
        params = {"signature": key, "action": action, "format": "json"} | params
        return server.public.get(API, params=params).expect(status)

    return call


def test_a_link_is_made_expanded_and_counted(server, ask, ana):
    made = ask("shorturl", url=URL, keyword="café", title="Menu", unknown="ignored")
    assert (made["status"], made["statusCode"], made["errorCode"]) == ("success", "200", "")
    assert made["url"]["keyword"] == "café" and made["shorturl"] == f"{server.base_url}/caf%C3%A9"
    assert ana.visit("café").location == made["url"]["url"]
    for name in "café", made["shorturl"]:
        assert ask("expand", shorturl=name)["longurl"] == made["url"]["url"]
        assert ask("url-stats", shorturl=name)["link"]["title"] == "Menu"
    assert ask("version") == {"version": "1.10"}


def test_the_three_formats_and_the_three_ways_to_send(server, key):
    fields = {"signature": key, "action": "shorturl", "url": URL}
    xml = ElementTree.fromstring(server.public.get(API, params=fields).body)
    assert server.public.visit(xml.findtext("url/keyword")).location == xml.findtext("url/url")
    short = xml.findtext("shorturl")

    form = server.public.post(API, body=urlencode(fields), params={"format": "json"})
    assert form.json["shorturl"] == short

    # As ShareX sends it.
    parts = [word for field in fields.items() for word in ("--form-string", "=".join(field))]
    command = ["curl", "-sS", "--noproxy", "*", *parts, "-F", "format=simple"]
    assert subprocess.check_output([*command, server.base_url + API], text=True) == short
    cut = {"Content-Type": "multipart/form-data; boundary=b"}
    server.public.post(API, body="--b\r\n\r\nno end", headers=cut).expect(400)


def test_failures_have_the_codes_that_clients_expect(ask):
    short = ask("shorturl", url=URL, keyword="taken")["shorturl"]
    for params, code in [
        ({}, "error:nourl"),
        ({"url": "javascript:alert(1)"}, "error:nourl"),
        ({"url": short}, "error:noloop"),
        ({"url": URL, "keyword": "taken"}, "error:keyword"),
    ]:
        failure = ask("shorturl", 400, **params)
        assert (failure["status"], failure["code"], failure["statusCode"]) == ("fail", code, "400")
    assert ask("expand", 404, shorturl="missing")["errorCode"] == "404"
    assert ask("url-stats", 404, shorturl="missing")["statusCode"] == "404"
    assert ask("explode", 400)["errorCode"] == "400"
    assert "use json" in ask("version", 400, format="jsonp", callback="alert")["message"]


def test_inputs_are_cleaned_as_yourls_cleans_them(server, ask, key):
    for keyword, code in ("my sale!", "mysale"), (" -café? au--lait.", "caféau-lait"):
        assert ask("shorturl", url=URL, keyword=keyword)["url"]["keyword"] == code
    assert ask("shorturl", url=URL, keyword="x" * 99)["url"]["keyword"] == "x" * 64
    assert ask("shorturl", url=URL, keyword="?!")["url"]["keyword"].isalnum()
    assert ask("shorturl", 400, url=URL, keyword="a p i")["code"] == "error:keyword"
    for title, kept in (" <b>Big</b>\r\n sale:\t1 < 2 ", "Big sale: 1 < 2"), ("я" * 630, "я" * 512):
        assert ask("shorturl", url=URL, title=title)["title"] == kept

    common = urlencode({"signature": key, "action": "shorturl", "url": URL})
    made = server.public.get(f"{API}?{common}&keyword=a&keyword=b&format=json&format=text")
    assert made.body.decode() == f"{server.base_url}/b"
    made = server.public.post(API, body=f"{common}&keyword=c&keyword=d&format=simple")
    assert made.body.decode() == f"{server.base_url}/d"
    taken = server.public.get(f"{API}?{common}&keyword=b&format=simple")
    assert (taken.status, taken.body) == (400, b"")


def test_credentials(server, ask):
    server.run("user", "add", "eve", "--password-stdin", stdin="correct horse")
    ask("shorturl", url=URL, signature="", username="eve", password="correct horse")
    for wrong in {}, {"signature": "th_wrong"}, {"username": "eve", "password": "wrong"}:
        assert ask("shorturl", 403, url=URL, **{"signature": ""} | wrong)["errorCode"] == "403"
    assert "without `timestamp`" in ask("version", 403, timestamp="1620096316")["message"]

    read_only = server.key("ana", "--read-only")
    ask("db-stats", signature=read_only)
    ask("shorturl", 403, url=URL, signature=read_only)


def test_a_key_is_compared_whole_and_as_text(server, ask, key):
    for near in key[:-1], key + "0", key.swapcase(), "0", "0e0":
        ask("version", 403, signature=near)
    for other_type in True, 0, [key]:
        fields = {"signature": other_type, "action": "version", "format": "json"}
        assert "string" in server.public.post(API, fields).expect(400)["message"]
    ask("version")


def test_a_stranger_learns_no_guarded_target_and_no_counts(ask, bob):
    bob.shorten(URL, code="open", title="Private")
    assert ask("expand", shorturl="open")["title"] == ""
    ask("url-stats", 404, shorturl="open")
    for code, status, options in [
        ("locked", 403, {"password": "hunter2"}),
        ("once", 403, {"max_visits": 1}),
        ("soon", 404, {"starts_at": "2099-01-01T00:00:00Z"}),
    ]:
        bob.shorten(URL, code=code, **options)
        assert "example.com" not in json.dumps(ask("expand", status, shorturl=code))


def test_stats_rank_and_sum_the_callers_own_links(ask, ana, bob):
    rows = [f"https://example.com/{n},c{n},{n},202{n}-01-01" for n in (2, 3, 1, 4)]
    ana.post("/api/v1/import", body="\n".join(["url,code,clicks,created", *rows])).expect(200)
    ana.delete("/c4").expect(204)
    bob.shorten(URL)

    def clicks(**params):
        return [link["clicks"] for link in ask("stats", **params)["links"].values()]

    assert clicks(limit=2) == clicks(filter="last", limit=2) == [3, 2]
    assert clicks(filter="bottom", limit=5, start=1) == [2, 3]
    assert sorted(clicks(filter="rand", limit=5)) == [1, 2, 3]
    totals = {"total_links": 3, "total_clicks": 6}
    assert ask("db-stats")["db-stats"] == totals
    assert ask("stats") == {"stats": totals, "message": "success", "statusCode": "200"}


def test_totals_follow_clicks_and_links_that_go(server, ask, ana, bob):
    def totals():
        return tuple(ask("db-stats")["db-stats"].values())

    rows = [f"https://example.com/{n},c{n},{10**n}" for n in (1, 2, 3)]
    ana.post("/api/v1/import", body="\n".join(["url,code,clicks", *rows])).expect(200)
    bob.shorten(URL, code="bobs")
    for code in "c1", "c2", "c3", "bobs":
        ana.visit(code)
    eventually(lambda: totals() == (3, 1113))
    ana.delete("/api/v1/links/c1/stats").expect(204)
    assert totals() == (3, 1102)
    ana.delete("/api/v1/links/c2?purge=true").expect(204)
    assert totals() == (2, 1001)
    server.run("transfer", "bob", "ana")
    eventually(lambda: totals() == (3, 1002))
    server.run("transfer", "ana", "bob")
    assert totals() == (0, 0)


def test_flooding_is_429(tinyhop):
    server = tinyhop.start({"access.anonymous": "true", "limits.anonymous_creations_per_hour": 1})
    params = {"action": "shorturl", "url": URL, "format": "json"}
    server.public.get(API, params=params).expect(200)
    reply = server.public.get(API, params=params)
    assert reply.expect(429)["errorCode"] == "429" and int(reply.headers["Retry-After"]) > 0

"""What previews, reports, bans, webhooks, rules and statistics say of themselves is so."""

import re
from datetime import datetime, timedelta, timezone

import pytest
from harness import eventually
from test_webhooks import no_proxy, receiver  # noqa: F401

REPORTS = "/api/v1/admin/reports"
WEBHOOKS = "/api/v1/admin/webhooks"
SPLIT = [{"url": "https://innocent.example/"}, {"url": "https://evil.example/"}]


def page(client, path):
    reply = client.send("GET", path, None, {"Accept": "text/html"})
    assert reply.headers.get_content_type() == "text/html"
    return reply.status, reply.body.decode()


def report(server, code, reason="Asks for my password"):
    server.public.post("/api/v1/reports", {"code": code, "reason": reason}).expect(204)


def import_rows(client, rows):
    client.send("POST", "/api/v1/import", rows.encode(), {"Content-Type": "text/csv"}).expect(200)


def test_a_preview_shows_what_a_visit_would_do(server, ana):
    fallback = {"fallback_url": "https://later.example/"}
    soon = datetime.now(timezone.utc) + timedelta(seconds=1)
    ana.shorten("https://secret.example/", code="expired", expires_at=soon.isoformat(), **fallback)
    ana.shorten("https://secret.example/", code="spent", max_visits=1)
    ana.shorten("https://secret.example/", code="replaced", max_visits=1, **fallback)
    ana.shorten("https://unused.example/", code="split", variants=SPLIT)
    for code in "spent", "replaced":
        assert "A private address" in page(server.public, f"/{code}+")[1]
        server.public.visit(code).expect(302)

    assert page(server.public, "/spent+")[0] == 410
    eventually(lambda: server.public.visit("expired").location == "https://later.example/")
    for code in "expired", "replaced":
        status, text = page(server.public, f"/{code}+")
        assert status == 200 and "https://later.example/" in text and "secret" not in text
    text = page(server.public, "/split+")[1]
    assert re.findall(r"(\w+)\.example", text) == ["innocent", "innocent", "evil"]


def test_a_browser_gets_a_page_where_only_programs_are_served(server):
    for path in "/+", "/shorten":
        assert page(server.public, path)[0] == 404
    assert server.public.get("/shorten").expect(405)


def test_a_report_has_every_destination_then_and_now_and_the_links_status(server, ana, admin):
    ana.shorten(
        "https://innocent.example/",
        code="bait",
        variants=[SPLIT[0] | {"weight": 0}, SPLIT[1]],
        rules=[{"url": "https://phone.example/", "devices": ["mobile"]}],
        fallback_url="https://later.example/",
    )
    report(server, "bait")
    cleared = dict.fromkeys(["variants", "rules", "fallback_url"])
    ana.patch("/api/v1/links/bait", cleared | {"status": "disabled"}).expect(200)

    [seen] = admin.get(REPORTS).expect(200)["reports"]
    assert seen["link_status"] == "disabled"
    assert [tuple(one.values()) for one in seen["reported_destinations"]] == [
        ("main", None, "https://innocent.example/", False),
        ("variant", "a", "https://innocent.example/", False),
        ("variant", "b", "https://evil.example/", True),
        ("rule", "rule-1", "https://phone.example/", True),
        ("fallback", None, "https://later.example/", True),
    ]
    assert seen["destinations"] == [seen["reported_destinations"][0] | {"in_use": True}]


def test_a_purge_erases_the_text_of_reports_and_leaves_them_to_be_seen(server, ana, admin):
    for code in "bait", "other":
        ana.shorten(f"https://{code}.example/", code=code, variants=SPLIT)
        report(server, code, f"closed about {code}")
        report(server, code, f"open about {code}")
    for one in admin.get(REPORTS).json["reports"][1::2]:
        admin.patch(f"{REPORTS}/{one['id']}", {"status": "dismissed"}).expect(200)
    ana.delete("/api/v1/links/bait", params={"purge": "true"}).expect(204)

    other, bait = admin.get(REPORTS).expect(200)["reports"]
    assert (bait["code"], bait["owner"], bait["link_status"]) == ("bait", "ana", "purged")
    assert not any(bait[n] for n in ("reason", "url", "destinations", "reported_destinations"))
    assert other["reason"] == "open about other"
    left = "SELECT count(*) FROM reports WHERE reason <> '' OR target <> '' OR options IS NOT NULL"
    assert server.sql(left) == "2"
    admin.patch(f"{REPORTS}/{bait['id']}", {"status": "resolved"}).expect(200)


def test_lifting_a_ban_names_the_wider_one_that_remains(server, admin):
    for host in "bad.example", "www.bad.example", "notbad.example":
        admin.post("/api/v1/admin/bans", {"host": host}).expect(201)
    found = admin.get("/api/v1/admin/bans", params={"covering": "a.WWW.bad.example"}).expect(200)
    assert [ban["host"] for ban in found["bans"]] == ["bad.example", "www.bad.example"]
    assert "the ban on bad.example" in server.run("ban", "remove", "www.bad.example").stderr
    assert "covered" not in server.run("ban", "remove", "bad.example").stderr


def test_a_webhook_works_only_once_tried_and_while_no_event_fails(
    receiver, server, admin  # noqa: F811
):
    def hook():
        return admin.get(WEBHOOKS).expect(200)["webhooks"][0]

    added = admin.post(WEBHOOKS, {"url": receiver.url + "/"}).expect(201)
    assert added["status"] == "untried"
    path = f"{WEBHOOKS}/{added['id']}"
    receiver.status = 500
    admin.post(path + "/ping").expect(204)
    eventually(lambda: hook()["status"] == "failing")

    def put_off_its_retry():
        """A turn that is under way would set the time again."""
        server.sql("UPDATE webhook_messages SET due_at = 4000000000000")
        times = "SELECT leased_until, m.due_at FROM webhooks, webhook_messages m"
        return server.sql(times) == "0|4000000000000"

    ana = server.user("ana")
    eventually(put_off_its_retry)
    receiver.status = 204
    ana.shorten("https://example.com/")
    seen = eventually(lambda: hook()["last_delivered_at"] and hook())
    assert (seen["status"], seen["failures"], seen["retrying"]) == ("failing", 0, 1)
    assert "500" in seen["last_error"]

    admin.post(path + "/ping").expect(204)
    eventually(lambda: (hook()["status"], hook()["queued"]) == ("working", 0))
    assert admin.patch(path, {"url": receiver.url + "/"}).expect(200)["status"] == "working"
    moved = admin.patch(path, {"url": receiver.url + "/new"}).expect(200)
    assert (moved["status"], moved["last_delivered_at"]) == ("untried", None)


def test_a_rule_for_norwegian_takes_both_its_written_forms(server, ana):
    rules = [{"languages": [tag], "url": f"https://{tag}.example/"} for tag in ("nn", "no", "fil")]
    ana.shorten("https://other.example/", code="hei", rules=rules)
    asked = {"nb-NO,nb;q=0.9": "no", "no": "no", "nn-NO": "nn", "tl": "fil", "nl": "other"}
    for language, host in (asked | {"nod": "other", "en,nb": "other"}).items():
        reply = server.public.visit("hei", {"Accept-Language": language})
        assert reply.location == f"https://{host}.example/", language


def test_a_condition_that_cannot_hold_is_refused_unless_it_is_stored_or_imported(ana):
    rule = {"url": "https://example.com/jp", "devices": ["mobile"]}
    for name, values in [
        ("languages", ["jp"]),
        ("languages", ["jpn"]),
        ("languages", []),
        ("countries", ["JA"]),
        ("countries", []),
    ]:
        fields = {"url": "https://example.com/", "rules": [rule | {name: values}]}
        assert ana.post("/api/v1/links", fields).expect(422)["field"] == f"rules[0].{name}"

    rules = '[{""url"":""https://example.com/jp"",""languages"":[""jp""]}]'
    import_rows(ana, f'code,url,rules\nold,https://example.com/,"{rules}"\n')
    [stored] = ana.get("/api/v1/links/old").expect(200)["rules"]
    assert stored["languages"] == ["jp"]
    ana.patch("/api/v1/links/old", {"rules": [stored | rule]}).expect(200)
    ana.patch("/api/v1/links/old", {"rules": [stored | {"languages": ["jp", "cn"]}]}).expect(422)


@pytest.mark.browser
def test_an_admin_chooses_the_host_to_ban_and_learns_of_a_wider_ban(server, admin_app, ana):
    app = admin_app
    for code in "erased", "bait":
        ana.shorten("https://innocent.example/", code=code, variants=SPLIT)
        report(server, code)
    ana.patch("/api/v1/links/bait", {"variants": None}).expect(200)
    ana.delete("/api/v1/links/erased", params={"purge": "true"}).expect(204)
    app.show("admin/reports")
    for words in "changed since this report", "https://evil.example/", "Active", "has been erased":
        app.see(words)
    app.check_usable()
    app.click("Ban the host")
    assert app.field("Host").get_attribute("value") == ""
    app.choose("Host", "evil.example (When reported)")
    app.submit("Ban")
    app.shows("article h2", ["/erased"])

    app.api.post("/api/v1/admin/bans", {"host": "www.evil.example"}).expect(201)
    app.show("admin/bans")
    app.click("Lift the ban on www.evil.example")
    app.see("www.evil.example is still banned, as part of evil.example.")
    app.shows("td strong", ["evil.example"])


@pytest.mark.browser
def test_statistics_account_for_imported_clicks_bots_and_years(app):
    born = datetime.now(timezone.utc) - timedelta(days=800)
    import_rows(app.api, f"code,url,clicks,created_at\nold,example.com,1200,{born.isoformat()}\n")
    app.show("stats/link?code=old&device=mobile")
    app.see("Not counted here: 1,200 imported clicks")
    assert "Bots" not in app.text
    app.click("Show all clicks")
    app.shows(".figures dd", ["1,200", "1,200", "0", "0"])
    assert all(re.search(r"\b20\d\d$", tick) for tick in app.texts(".chart-ticks span") or [""])

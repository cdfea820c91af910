import pytest
from client import link_path
from harness import at_once, eventually

URL = "https://example.com/sale"
ADMIN = "/api/v1/admin/links"


def codes(user, path="/api/v1/links", **params):
    """All pages of a list."""
    found = []
    while True:
        page = user.get(path, params=params).expect(200)
        found += [link["code"] for link in page["links"]]
        if page["next_cursor"] is None:
            return found
        params["cursor"] = page["next_cursor"]


def test_a_patch_changes_only_its_fields_and_null_clears(ana):
    link = ana.shorten(URL, code="x", title="T", tags=["a"], expires_at="2999-01-01T00:00:00Z")
    assert ana.patch(link_path("x"), {"title": "U"}).expect(200) == link | {
        "title": "U",
        "version": 2,
    }
    cleared = ana.patch(link_path("x"), {"title": None, "tags": None, "expires_at": None})
    assert cleared.expect(200) == link | {
        "title": None,
        "tags": [],
        "expires_at": None,
        "version": 3,
    }
    for fields in {"url": None}, {"url": "data:,x"}, {"status": "gone"}, {"clicks": 9}:
        ana.patch(link_path("x"), fields | {"title": "Lost"}).expect(422)
    assert ana.get(link_path("x")).json == cleared.json


@pytest.mark.concurrency
def test_simultaneous_edits_of_different_fields_all_take_effect(ana):
    edits = [{"title": "T"}, {"tags": ["t"]}, {"url": URL + "/2"}, {"status": "disabled"}]
    for code in "abcde":
        ana.shorten(URL, code=code)
        at_once(4, lambda n: ana.patch(link_path(code), edits[n]).expect(200))
        link = ana.get(link_path(code)).json
        assert all(link[name] == value for edit in edits for name, value in edit.items())


def test_a_renamed_link_keeps_its_old_code_and_its_clicks(ana):
    ana.shorten(URL, code="old")
    ana.visit("old").expect(302)
    assert ana.patch(link_path("old"), {"code": "new"}).expect(200)["aliases"] == ["old"]
    ana.patch(link_path("new"), {"url": URL + "/2"}).expect(200)
    assert ana.visit("old").location == ana.visit("new").location == URL + "/2"
    eventually(lambda: ana.get(link_path("old")).json["clicks"] == 3)
    assert ana.get(link_path("new")).json["last_visited_at"] is not None
    back = ana.patch(link_path("new"), {"code": "old"}).expect(200)
    assert (back["code"], back["aliases"]) == ("old", ["new"])
    ana.delete("/old").expect(204)
    ana.visit("new").expect(410)


def test_a_rename_to_a_taken_code_changes_nothing(ana, bob):
    one, two = ana.shorten(URL + "/1", code="one"), bob.shorten(URL + "/2", code="two")
    bob.patch(link_path("two"), {"code": "one", "title": "Lost"}).expect(409)
    assert (ana.get(link_path("one")).json, bob.get(link_path("two")).json) == (one, two)
    assert bob.visit("one").location == URL + "/1"


def test_disabled_and_deleted_links_can_be_restored(ana):
    ana.shorten(URL, code="x")
    for stop in lambda: ana.patch(link_path("x"), {"status": "disabled"}), lambda: ana.delete("/x"):
        ana.visit("x").expect(302)
        stop()
        ana.visit("x").expect(410)
        ana.patch(link_path("x"), {"status": "active"}).expect(200)
    ana.visit("x").expect(302)


def test_a_purge_leaves_only_the_tombstone(server, ana, admin):
    ana.shorten("https://example.com/private-one", code="x", title="private-two", tags=["private"])
    ana.patch(link_path("x"), {"code": "y", "url": "https://example.com/private-three"}).expect(200)
    ana.visit("x", {"Referer": "https://private.example/"}).expect(302)
    eventually(lambda: ana.get(link_path("y")).json["clicks"] == 1)
    ana.delete("/y", params={"purge": "true"}).expect(204)
    for code in "xy":
        ana.visit(code).expect(410)
        ana.get(link_path(code)).expect(404)
        ana.get("/stats/" + code).expect(404)
    assert codes(ana, status="deleted") == [] and ana.get("/api/v1/tags").json == {"tags": []}
    audit = admin.get("/api/v1/admin/audit")
    assert b"link.purge" in audit.body and b"private" not in audit.body


def test_anothers_link_is_not_found(ana, bob):
    link = ana.shorten(URL, code="x")
    for method in "GET", "PATCH", "DELETE":
        bob.request(method, link_path("x")).expect(404)
    bob.get("/api/v1/links", params={"owner": "ana"}).expect(403)
    bob.post("/shorten", {"url": URL, "owner": "ana"}).expect(403)
    assert codes(bob) == [] and ana.get(link_path("x")).json == link


def test_a_link_can_be_handed_to_a_user_or_a_team(server, ana, bob):
    ana.post("/api/v1/teams", {"name": "sales"}).expect(201)
    ana.shorten(URL, code="ours", owner="sales", tags=["t"])
    ana.shorten(URL, code="mine", tags=["t"])
    assert codes(ana, limit=1) == codes(ana, tag="t") == ["mine", "ours"]
    assert codes(ana, owner="sales") == ["ours"]
    assert ana.patch(link_path("mine"), {"owner": "bob"}).expect(200)["owner"] == "bob"
    ana.get(link_path("mine")).expect(404)
    assert codes(bob, tag="t") == codes(bob, url=URL) == codes(bob, sort="clicks") == ["mine"]
    bob.patch(link_path("mine"), {"owner": "sales"}).expect(403)
    assert server.run("transfer", "bob", "sales").stdout == "Transferred 1 link.\n"
    assert codes(ana, owner="sales") == ["mine", "ours"]


def test_a_link_cannot_be_handed_to_a_suspended_user(ana, bob, admin):
    link = ana.shorten(URL, code="x")
    admin.patch("/api/v1/admin/users/bob", {"suspended": True}).expect(200)
    assert ana.patch(link_path("x"), {"owner": "bob"}).expect(403)["field"] == "owner"
    assert ana.get(link_path("x")).json == link


def link_edits(admin):
    entries = admin.get("/api/v1/admin/audit", params={"action": "link.edit"}).json["entries"]
    return [entry["detail"] for entry in reversed(entries)]


def test_an_edit_of_any_option_is_audited_and_ends_reuse(server, ana, admin):
    other = "https://example.org/"
    edits = [
        ("password", "open sesame", "set"),
        ("starts_at", "2001-01-01T00:00:00Z", "set"),
        ("fallback_url", other, other),
        ("redirect_status", 308, "308"),
        ("max_visits", 5, "5"),
        ("confirm", True, "set"),
        ("forward_query", True, "set"),
        ("rules", [{"countries": ["DE"], "url": other}], f"rule-1 {other}"),
        ("variants", [{"url": URL}, {"url": other}], f"a {URL}, b {other}"),
    ]
    expected = []
    for field, value, shown in edits:
        path = link_path(ana.shorten(URL)["code"])
        ana.post("/shorten", {"url": URL}).expect(200)
        ana.patch(path, {field: value}).expect(200)
        ana.patch(path, {field: None}).expect(200)
        expected += [f"{field}: {shown}", f"{field}: cleared"]
    ana.shorten(URL)
    assert link_edits(admin) == expected
    assert b"open sesame" not in server.everything_kept()


def test_the_audit_log_tells_domains_apart(ana, admin):
    admin.post("/api/v1/admin/domains", {"name": "go.example"}).expect(201)
    ana.shorten(URL, code="x", domain="go.example")
    ana.patch(link_path("x"), {"title": "T"}, params={"domain": "go.example"}).expect(200)
    assert link_edits(admin) == ['on go.example: title: "" to "T"']


def test_lists_filter_and_search(ana):
    ana.shorten("https://example.com/100%25_off", code="a", title="Größe", tags=["x"])
    ana.shorten("https://example.com/Café", code="b", tags=["x", "Éte"])
    ana.shorten(URL, code="c")
    ana.shorten(URL, code="d")
    ana.shorten(URL, code="e")
    ana.patch(link_path("c"), {"status": "disabled", "code": "renamed"}).expect(200)
    ana.delete("/d").expect(204)
    for params, expected in [
        ({}, ["e", "renamed", "b", "a"]),
        ({"q": "GRÖ"}, ["a"]),
        ({"q": "café"}, ["b"]),
        ({"q": "éte"}, ["b"]),
        ({"q": "RENAM"}, ["renamed"]),
        ({"q": "_"}, ["a"]),
        ({"q": "'; DROP TABLE links; --"}, []),
        ({"tag": "x"}, ["b", "a"]),
        ({"tag": "x", "q": "off"}, ["a"]),
        ({"url": "example.com/sale"}, ["e", "renamed"]),
        ({"url": URL, "status": "active"}, ["e"]),
        ({"status": "disabled"}, ["renamed"]),
        ({"status": "deleted"}, ["d"]),
        ({"status": "expired"}, []),
    ]:
        assert codes(ana, limit=1, **params) == expected, params
        assert sorted(codes(ana, sort="clicks", **params)) == sorted(expected), params
    assert ana.get("/api/v1/tags").json == {"tags": ["x", "Éte"]}
    for params in {"sort": "id; --"}, {"limit": 0}, {"cursor": "x"}, {"page": 2}, {"status": "x"}:
        assert ana.get("/api/v1/links", params=params).expect(422)["field"] in params


def test_paging_is_steady_while_links_are_added(ana):
    batch = {"links": [{"url": f"{URL}/{n}"} for n in range(25)]}
    made = [link["code"] for link in ana.post("/api/v1/links/batch", batch).json["results"]]
    first = ana.get("/api/v1/links", params={"limit": 10}).json
    ana.shorten(URL)
    rest = codes(ana, limit=10, cursor=first["next_cursor"])
    assert [link["code"] for link in first["links"]] + rest == made[::-1]


def test_links_sort_by_clicks(ana, admin):
    for code, clicks in ("a", 1), ("b", 3), ("c", 0), ("d", 2):
        ana.shorten(URL, code=code)
        for _ in range(clicks):
            ana.visit(code).expect(302)
    eventually(lambda: codes(ana, sort="clicks", limit=1) == ["b", "d", "a", "c"])
    assert codes(admin, ADMIN, sort="clicks", limit=3) == ["b", "d", "a", "c"]


def test_an_admin_manages_everyones_links_and_a_block_holds(ana, bob, admin):
    ana.shorten(URL, code="a", tags=["t"])
    bob.shorten(URL, code="b")
    assert codes(admin, ADMIN) == codes(admin, ADMIN, url=URL) == ["b", "a"]
    assert codes(admin, ADMIN, tag="t") == codes(admin, ADMIN, owner="ana") == ["a"]
    admin.patch(ADMIN + "/a", {"status": "blocked"}).expect(200)
    ana.visit("a").expect(410)
    ana.patch(link_path("a"), {"status": "active"}).expect(403)
    ana.delete("/a?purge=true").expect(403)
    admin.patch(ADMIN + "/a", {"status": "active"}).expect(200)
    ana.visit("a").expect(302)
    moved = admin.post("/api/v1/admin/transfers", {"from": "ana", "to": "bob"}).expect(200)
    assert moved == {"transferred": 1} and codes(bob) == ["b", "a"]


def test_an_admin_blocks_all_that_one_anonymous_creator_made(tinyhop):
    server = tinyhop.start({"access.anonymous": "true", "server.trusted_proxies": "127.0.0.1"})
    admin = server.user("root", admin=True)

    def shorten_from(address):
        return server.public.with_headers({"X-Forwarded-For": address}).shorten(URL)["code"]

    spam = [shorten_from(f"2001:db8::{n}") for n in range(3)]
    honest = shorten_from("2001:db8:1::1")
    assert admin.post(f"{ADMIN}/{spam[0]}/block-creator").expect(200) == {"blocked": 3}
    assert [server.public.visit(code).status for code in [*spam, honest]] == [410, 410, 410, 302]
    owned = server.user("ana").shorten(URL)["code"]
    admin.post(f"{ADMIN}/{owned}/block-creator").expect(409)


def test_unvisited_links_are_retired_and_only_generated_codes_recycled(tinyhop):
    server = tinyhop.start(
        {"generator.type": "pool", "links.retire_after": "1s", "links.recycle_after": "1s"}
    )
    ana = server.user("ana")
    ana.shorten(URL, code="chosen")
    generated = ana.shorten(URL)["code"]
    eventually(lambda: ana.get(link_path(generated)).status == 404, timeout=30)
    ana.visit(generated).expect(404)
    ana.visit("chosen").expect(410)
    assert codes(ana, status="retired") == ["chosen"]

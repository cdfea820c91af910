"""A link's states are separate facts, and every change has a version."""

import time

import pytest
from client import link_path
from harness import eventually

URL = "https://example.com/page"
DOMAINS = "/api/v1/admin/domains"


class Seen:
    """One link, as its owner and an admin reach it."""

    def __init__(self, owner, admin, **fields):
        self.owner, self.admin = owner, admin
        self.code = owner.shorten(URL, title="Mine", **fields)["code"]
        self.path = link_path(self.code)
        self.admin_path = "/api/v1/admin/links/" + self.code

    def by_owner(self, status=200, **fields):
        return self.owner.patch(self.path, fields).expect(status)

    def by_admin(self, status=200, **fields):
        return self.admin.patch(self.admin_path, fields).expect(status)

    def audit(self):
        entries = self.admin.get("/api/v1/admin/audit", params={"subject": self.code}).json
        return [(entry["action"], entry["detail"]) for entry in reversed(entries["entries"])]


@pytest.fixture
def link(ana, admin):
    return Seen(ana, admin)


def test_a_restored_link_is_still_blocked(server, link):
    link.by_admin(blocked=True)
    link.admin.delete(link.admin_path).expect(204)
    assert link.by_owner(deleted=False)["status"] == "blocked"
    link.owner.delete(link.path).expect(204)
    assert link.owner.patch(link.path, {"status": "active"}).json["status"] == "blocked"
    link.owner.patch(link.path, {"status": "active"}).expect(403)
    server.public.visit(link.code).expect(410)
    assert link.by_admin(blocked=False)["status"] == "active"
    server.public.visit(link.code).expect(302)
    actions = ["block", "delete", "restore", "delete", "restore", "unblock"]
    assert [action for action, _ in link.audit()] == ["link." + name for name in actions]


def test_each_state_is_undone_alone(server, link):
    link.by_owner(disabled=True)
    link.owner.delete(link.path).expect(204)
    shown = link.admin.patch(link.admin_path, {"status": "blocked"}).json
    facts = [shown[name] for name in ("status", "disabled", "blocked", "deleted")]
    assert facts == ["deleted", True, True, True]
    assert link.audit()[-1] == ("link.block", "blocked: set")
    assert link.by_admin(blocked=False)["status"] == "deleted"
    assert link.owner.patch(link.path, {"status": "active"}).json["status"] == "disabled"
    server.public.visit(link.code).expect(410)
    assert link.by_owner(disabled=False)["status"] == "active"


def test_a_blocked_link_is_not_its_owners_to_change(link, bob):
    link.by_owner(403, blocked=True)
    link.by_admin(blocked=True)
    for change in {"url": URL + "2"}, {"owner": "bob"}, {"code": "other"}, {"blocked": False}:
        assert "blocked" in link.by_owner(403, **change)["detail"]
    link.owner.delete(link.path + "?purge=true").expect(403)
    link.owner.delete(link.path + "/stats").expect(403)
    link.by_admin(owner="bob")
    bob.delete(link.path).expect(204)


def test_an_edit_from_an_older_version_changes_nothing(server, link):
    assert link.by_owner(url=URL + "2", version=1)["version"] == 2
    server.public.visit(link.code).expect(302)
    assert link.by_owner(409, url=URL, title="Stale", version=1)["field"] == "version"
    shown = link.by_owner(title="Mine", version=2)
    assert (shown["url"], shown["version"]) == (URL + "2", 2)


def test_transfers_are_audited_and_never_stop_a_link(server, link, bob):
    server.run("user", "add", "eve")
    link.admin.patch("/api/v1/admin/users/eve", {"suspended": True}).expect(200)
    assert "suspended" in link.by_admin(403, owner="eve")["detail"]
    assert "suspended" in server.run("transfer", "ana", "eve", status=1).stderr
    link.by_owner(owner="bob")
    server.run("transfer", "bob", "ana")
    assert link.audit() == [
        ("link.transfer", 'owner: "ana" to "bob"'),
        ("link.transfer", 'owner: "bob" to "ana"'),
    ]


def test_a_link_is_not_restored_without_its_domain(server, ana, admin):
    admin.post(DOMAINS, {"name": "b.example"}).expect(201)
    ana.shorten(URL, code="x", domain="b.example")
    path = link_path("x") + "?domain=b.example"
    ana.delete(path).expect(204)
    admin.delete(DOMAINS + "/b.example").expect(204)
    assert "b.example" in ana.patch(path, {"status": "active"}).expect(409)["detail"]
    admin.post(DOMAINS, {"name": "b.example"}).expect(201)
    assert ana.patch(path, {"deleted": False}).json["status"] == "active"


def test_a_retry_finds_its_link_after_that_has_expired(ana):
    soon = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(time.time() + 3))
    body = {"url": URL, "expires_at": soon}
    once = ana.with_headers({"Idempotency-Key": "once"})
    code = once.post("/api/v1/links", body).expect(201)["code"]
    eventually(lambda: ana.get(link_path(code)).json["status"] == "expired", pause=0.2)
    assert once.post("/api/v1/links", body).expect(201)["code"] == code
    other = ana.with_headers({"Idempotency-Key": "other"})
    assert other.post("/api/v1/links", body).expect(422)["field"] == "expires_at"


def test_a_purge_leaves_nothing_of_a_link_in_queued_events(server, ana, admin):
    admin.post("/api/v1/admin/webhooks", {"url": "http://127.0.0.1:1/"}).expect(201)
    ana.shorten(URL + "/kept", code="kept")
    ana.shorten(URL + "/secret", code="gone", title="secret", tags=["secret"])
    ana.delete(link_path("gone") + "?purge=true").expect(204)
    queued = server.sql("SELECT body FROM webhook_messages ORDER BY id").splitlines()
    assert "/kept" in queued[0] and "link.deleted" in queued[1] and '"gone"' in queued[1]
    assert "secret" not in "".join(queued)


def test_a_domains_edits_have_versions_and_details(admin):
    admin.post(DOMAINS, {"name": "b.example", "root_url": URL}).expect(201)
    path = DOMAINS + "/b.example"
    edit = {"root_url": None, "not_found_url": URL + "2", "version": 1}
    assert admin.patch(path, edit).expect(200)["version"] == 2
    assert admin.patch(path, {"root_url": URL, "version": 1}).expect(409)["field"] == "version"
    entries = admin.get("/api/v1/admin/audit", params={"subject": "b.example"}).json["entries"]
    details = [f"root_url: cleared; not_found_url: {URL}2", f"root_url: {URL}"]
    assert [entry["detail"] for entry in entries] == details


def test_a_ban_stops_a_domains_redirects_until_it_is_lifted(server, admin):
    admin.post(DOMAINS, {"name": "b.example", "root_url": URL, "not_found_url": URL}).expect(201)

    def statuses():
        visitor = server.public.with_headers({"Host": "b.example"})
        return [visitor.send("GET", path).status for path in ("/", "/unknown")]

    admin.post("/api/v1/admin/bans", {"host": "example.com"}).expect(201)
    assert statuses() == [200, 404]
    assert admin.get(DOMAINS).json["domains"][1]["root_url_banned"]
    admin.delete("/api/v1/admin/bans/example.com").expect(204)
    assert statuses() == [302, 302]


def test_a_domain_keeps_its_links_when_it_becomes_the_default(server, ana, admin):
    admin.post(DOMAINS, {"name": "b.example"}).expect(201)
    for code, domain in ("own", "b.example"), ("both", "b.example"), ("old", None), ("both", None):
        ana.shorten(f"{URL}/{code}/{domain}", code=code, domain=domain)
    server.stop()
    server.settings["server.base_url"] = "https://b.example"
    assert '"both"' in server.run("serve", status=1).stderr

    del server.settings["server.base_url"]
    server.start().public.with_headers(ana.headers).patch(link_path("both"), {"code": "moved"})
    server.stop()
    ana = server.start({"server.base_url": "https://b.example"}).public.with_headers(ana.headers)
    targets = {"own": "own/b.example", "both": "both/b.example", "old": "old/None"}
    for code, end in targets.items():
        for _ in "uncached", "cached":
            assert server.public.visit(code, {"Host": "b.example"}).location == f"{URL}/{end}"
        assert ana.get(link_path(code) + "?domain=b.example").json["url"] == f"{URL}/{end}"
    assert len(ana.get("/api/v1/links?domain=b.example").json["links"]) == 4
    ana.post("/api/v1/links", {"url": URL, "code": "own"}).expect(409)

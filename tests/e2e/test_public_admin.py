"""Administration on the public listener, and what a browser's session says of itself."""

import base64
import hmac
import json

import pytest
from harness import eventually
from test_sessions import setup_token
from web_app import PASSWORD, add_user

ME = "/api/v1/me"
USERS = "/api/v1/admin/users"


def session(listener, name):
    reply = listener.post("/api/v1/session", {"username": name, "password": PASSWORD})
    cookie = reply.headers["Set-Cookie"].partition(";")[0]
    return listener.with_headers({"Cookie": cookie, "X-Requested-With": "tinyhop"})


def token_of(listener, name):
    fields = {"username": name, "password": PASSWORD}
    return listener.post("/api/v1/tokens", fields).expect(200)["token"]


def claims_of(token):
    return json.loads(base64.urlsafe_b64decode(token.split(".")[1] + "=="))


def signed_with(secret, claims):
    def part(data):
        return base64.urlsafe_b64encode(data).rstrip(b"=")

    content = part(b'{"alg":"HS256","typ":"JWT"}') + b"." + part(json.dumps(claims).encode())
    return (content + b"." + part(hmac.digest(secret.encode(), content, "sha256"))).decode()


def test_by_default_an_admin_is_told_where_to_administer(server, ana):
    add_user(server, "root", "--admin")
    address = server.admin.origin.removeprefix("http://")
    root = session(server.public, "root")
    assert root.get(ME).json["administration"] == {"here": False, "address": address}
    root.get(USERS).expect(404)
    assert session(server.admin, "root").get(ME).json["administration"]["here"]
    me = ana.get(ME).expect(200)
    assert (me["administration"], me["has_countries"]) == (None, False)


def test_with_public_admin_only_admins_administer_there_and_only_by_admin_routes(tinyhop):
    server = tinyhop.start({"access.public_admin": "true", "visits.country_header": "Country"})
    ana = server.user("ana")
    ana.shorten("https://example.com/", code="hers")
    add_user(server, "root", "--admin")
    browser, token = session(server.public, "root"), token_of(server.public, "root")
    for root in browser, server.public.signed(token), server.public.signed(server.key("root")):
        me = root.get(ME).expect(200)
        assert me["administration"]["here"] and me["has_countries"]
        root.patch("/api/v1/admin/links/hers", {"title": "Seen"}).expect(200)
        root.get("/api/v1/links/hers").expect(404)
        assert root.get("/api/v1/links").json["links"] == []

    ana.get(USERS).expect(403)
    server.public.get(USERS).expect(401)
    assert browser.send("GET", "/metrics").status == 404
    server.admin.signed(token).get(USERS).expect(401)
    ban = {"host": "bad.example"}
    browser.post("/api/v1/admin/bans", ban, headers={"Origin": "https://bad.example"}).expect(403)
    reader = server.public.signed(server.key("root", "--read-only"))
    reader.post("/api/v1/admin/bans", ban).expect(403)

    server.run("user", "demote", "root")
    eventually(lambda: browser.get(USERS).status == 403)


def test_the_secret_that_the_server_role_can_read_makes_no_admin(tinyhop):
    server = tinyhop.start({"access.public_admin": "true"})
    add_user(server, "root", "--admin")
    secret = server.sql("SELECT value FROM secrets WHERE name = 'public_tokens'")
    claims = claims_of(token_of(server.public, "root"))
    server.public.signed(signed_with(secret, claims)).get(USERS).expect(200)

    without_proof = {name: value for name, value in claims.items() if name != "adm"}
    for changed in without_proof, claims | {"exp": claims["exp"] + 1}:
        forged = server.public.signed(signed_with(secret, changed))
        assert forged.get(ME).expect(200)["name"] == "root"
        assert "sign in again" in forged.get(USERS).expect(401)["detail"]


def test_a_page_that_names_another_user_changes_nothing(tinyhop):
    server = tinyhop.start({"access.anonymous": "true"})
    add_user(server, "bob")
    bob = session(server.public, "bob")
    stale = bob.with_headers({"Tinyhop-User": "ana"})
    for reply in stale.post("/api/v1/keys"), stale.get(ME), stale.delete("/api/v1/session"):
        assert reply.expect(409)["field"] == "Tinyhop-User"
    assert bob.get("/api/v1/keys", headers={"Tinyhop-User": "bob"}).expect(200)["keys"] == []

    signed_out = server.public.with_headers({"Tinyhop-User": "ana"})
    signed_out.post("/api/v1/links", {"url": "https://example.com/"}).expect(401)


def test_typed_names_are_trimmed(server, admin):
    assert admin.post(USERS, {"name": " Cy ", "password": PASSWORD}).expect(201)["name"] == "cy"
    server.user("dee")
    cy = session(server.public, "cy ")
    assert cy.post("/api/v1/teams", {"name": "ops "}).expect(201)["name"] == "ops"
    cy.put("/api/v1/teams/ops/members/dee%20").expect(204)
    assert cy.post("/api/v1/keys", {"name": " laptop "}).expect(201)["name"] == "laptop"


def test_a_one_time_token_can_be_checked_without_using_it(server):
    def check(kind, token):
        return server.public.post(f"/api/v1/{kind}/check", {"token": token}).status

    setup = setup_token(server)
    assert (check("setup", setup), check("setup", "ths_wrong")) == (200, 403)
    admin = server.user("root", admin=True)
    assert check("setup", setup) == 410

    invitation = admin.post("/api/v1/admin/invitations").json["token"]
    reset = admin.post(USERS + "/root/reset").json["token"]
    assert (check("resets", invitation), check("invitations", reset)) == (410, 410)
    for kind, token, more in ("invitations", invitation, {"username": "cy"}), ("resets", reset, {}):
        assert check(kind, token) == 204
        server.public.post(f"/api/v1/{kind}/redeem", {"token": token, "password": PASSWORD} | more)
        assert check(kind, token) == 410


@pytest.mark.browser
def test_a_used_invitation_shows_no_form(server, admin, browser):
    invitation = admin.post("/api/v1/admin/invitations").json
    fields = {"token": invitation["token"], "username": "cy", "password": PASSWORD}
    server.public.post("/api/v1/invitations/redeem", fields).expect(201)
    browser.expect_status(410)
    browser.open(invitation["url"])
    browser.see("The invitation was used or withdrawn")
    assert browser.all("input") == []
    browser.open(admin.post("/api/v1/admin/invitations").json["url"])
    browser.field("Username")

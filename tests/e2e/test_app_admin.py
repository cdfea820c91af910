"""The web application on the admin listener."""

import pytest
from selenium.webdriver import Keys
from test_webhooks import no_proxy, receiver  # noqa: F401
from web_app import HOSTILE, PASSWORD, add_user, sign_in

pytestmark = pytest.mark.browser


def test_only_admins_sign_in(server, browser):
    add_user(server, "ana")
    add_user(server, "root", "--admin")
    browser.expect_status(401, 403)
    browser.open(server.admin.origin)
    sign_in(browser, "ana")
    browser.find("[role=alert]")
    sign_in(browser, "root")
    browser.find("h1", "All links")


def test_anyones_link_is_found_edited_blocked_and_removed(admin_app, ana, bob):
    app = admin_app
    ana.shorten("https://example.com/a", code="anas", title=HOSTILE)
    bob.shorten("https://example.com/b", code="bobs")
    app.show("admin")
    app.lists("bobs", "anas")
    app.check_usable()
    app.fill("Owner", "ana")
    app.lists("anas")
    app.act("anas", "Edit")
    app.fill("Destination URL", "https://example.org/")
    app.submit("Save")
    assert ana.visit("anas").location == "https://example.org/"
    app.click("Statistics")
    app.shows(".rank[href] bdi", [f"/anas · {HOSTILE}"])
    app.driver.back()
    app.act("anas", "Block")
    app.shows(".link .badge", ["Blocked"])
    app.act("anas", "Delete")
    app.click("Undo")
    app.see("Restored 1 link.")
    app.shows(".link .badge", ["Blocked"])


@pytest.mark.main_flow
def test_users_are_added_invited_restrained_and_deleted(server, admin_app, ana):
    app = admin_app
    ana.shorten("https://example.com/", code="anas")
    app.expect_status(409)
    app.show("admin/users")
    app.click("Add user")
    app.fill("Username", "ben")
    app.submit("Add user")
    app.act("ben", "Reset password")
    token = app.find(".snippet pre").text.partition("#")[2]
    server.public.post("/api/v1/resets/redeem", {"token": token, "password": PASSWORD}).expect(200)
    app.submit("Close")

    app.click("Invite")
    app.click("Create invitation")
    assert "/_/invite#" in app.find(".snippet pre").text
    app.submit("Close")
    app.check_usable()
    app.click("Withdraw")
    app.wait(lambda: "Open invitations" not in app.text)

    app.act("root", "Lock")
    app.see("last")
    app.act("ana", "Suspend")
    app.submit("Suspend")
    ana.visit("anas").expect(410)
    app.act("ana", "Transfer links")
    app.fill("New owner", "ben" + Keys.ENTER)
    app.see("Moved 1 link to ben.")
    app.act("ana", "Delete")
    app.submit("Delete user")
    app.shows("td .named", ["bben", "rroot"])

    app.click("Audit log")
    app.click("ana")
    app.wait(lambda: app.query == {"actor": "ana"} or app.query == {"subject": "ana"})
    app.see("user.delete")
    app.check_usable()


def test_a_team_is_made_staffed_and_deleted(admin_app, ana):
    app = admin_app
    app.show("admin/teams")
    app.click("New team")
    app.fill("Name", "crew" + Keys.ENTER)
    app.click("Members")
    app.fill("Username", "ana" + Keys.ENTER)
    app.click("Remove ana")
    assert ana.get("/api/v1/me").json["teams"] == ["crew"]
    app.click("Remove")
    app.see("Nobody yet.")
    app.submit("Close")
    app.check_usable()
    app.act("crew", "Delete")
    app.click("Delete team")
    app.see("No teams yet")


def test_reports_lead_to_blocks_and_bans(server, admin_app, ana):
    app = admin_app
    for code in ("harmless", "phish", "spam"):
        ana.shorten(f"https://{code}.example/", code=code)
        server.public.post("/api/v1/reports", {"code": code, "reason": HOSTILE}).expect(204)
    app.show("admin/reports")
    app.see(HOSTILE)
    app.check_usable()
    app.click("Block the link")
    app.shows("article h2", ["/phish", "/harmless"])
    app.click("Ban the host")
    app.submit("Ban")
    app.click("Dismiss")
    app.see("No open reports")
    statuses = [link["status"] for link in ana.get("/api/v1/links").json["links"]]
    assert statuses == ["blocked", "banned", "active"]

    app.click("Bans")
    app.click("Lift the ban on phish.example")
    app.see("No bans")
    app.click("Load a blocklist")
    app.drop_file("hosts.txt", "0.0.0.0 one.example\ntwo.example\nnot/a<host>\n")
    app.shows(".figures dd", ["2", "0", "1"])
    app.submit("Close")
    app.shows("td strong", ["one.example", "two.example"])
    app.check_usable()


def test_a_webhook_is_added_tried_mended_and_deleted(receiver, admin_app):  # noqa: F811
    app = admin_app
    receiver.status = 500
    app.show("admin/webhooks")
    app.click("New webhook")
    app.fill("Endpoint URL", receiver.url + "/")
    app.click("Clicks")
    app.click("Add webhook")
    assert app.find(".snippet pre").text.startswith("whsec_")
    app.submit("Close")
    app.act(receiver.url + "/", "Send a test")
    app.see("Failing")
    app.check_usable()

    receiver.status = 204
    app.act(receiver.url + "/", "Edit")
    app.click("Link updated")
    app.submit("Save")
    app.wait(receiver.accepted, "the test event")
    app.shows("article .row .badge", ["Link created", "Link deleted"])
    app.act(receiver.url + "/", "Delete")
    app.click("Delete webhook")
    app.see("No webhooks")

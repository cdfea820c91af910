"""What the web application says of a link is what visitors get."""

import pytest
from client import link_path
from selenium.webdriver import Keys
from test_link_storage import damage
from web_app import PASSWORD, App, add_user

pytestmark = pytest.mark.browser


def stored(app):
    return app.api.get(link_path("one")).expect(200)


def begin(app):
    app.show("links")
    app.click("New link")
    app.fill("Destination URL", "https://example.com/")
    app.fill("Short link", "one")


@pytest.mark.main_flow
def test_each_action_changes_one_fact_and_a_row_shows_them_all(server, app):
    def step(user, action, *badges):
        user.act("one", action)
        user.shows(".link-text .badge", list(badges))

    app.api.shorten("https://example.com/", code="one")
    add_user(server, "root", "--admin")
    admin = App(app.browser, server.admin, "root")
    admin.show("admin/links")
    step(admin, "Disable", "Disabled")
    step(admin, "Block", "Blocked", "Disabled")
    step(admin, "Delete")
    admin.click("Undo")
    admin.shows(".link-text .badge", ["Blocked", "Disabled"])

    app.show("links")
    assert app.menu_of("one") == ["QR code", "Delete"]
    step(app, "Delete")
    app.choose("Status", "Deleted")
    app.shows(".link-text .badge", ["Deleted", "Blocked", "Disabled"])
    assert app.menu_of("one") == ["QR code", "Restore"]
    step(app, "Restore")
    app.see("/one is no longer deleted, but is still blocked and disabled.")

    admin.show("admin/links")
    step(admin, "Unblock", "Disabled")
    app.api.visit("one").expect(410)
    step(admin, "Enable")
    app.api.visit("one").expect(302)


def test_a_one_time_link_asks_first_unless_told_not_to(app):
    begin(app)
    app.unfold("Schedule and limit", "Protection")
    app.fill("Visit limit", "10")
    assert not app.field("Ask before redirecting").is_selected()
    app.fill("Visit limit", "1")
    app.submit("Create link")
    app.api.visit("one").expect(200)

    app.act("one", "Edit")
    app.unfold("Schedule and limit", "Protection")
    app.click("Ask before redirecting")
    app.fill("Visit limit", "1")
    app.submit("Save")
    app.api.visit("one").expect(302)


def test_a_new_destination_keeps_the_campaign_and_reaches_a_split(app):
    def urls():
        link = stored(app)
        all = [link["url"]] + [variant["url"] for variant in link["variants"]]
        return [url.removeprefix("https://example.com/") for url in all]

    app.api.shorten("https://example.com/old?utm_source=mail&utm_term=x", code="one")
    app.show("links")
    app.act("one", "Edit")
    app.fill("Destination URL", "https://example.com/a?utm_term=y" + Keys.ENTER)
    app.closed()
    assert urls() == ["a?utm_term=y&utm_source=mail"]

    app.act("one", "Edit")
    app.fill("Destination URL", "https://example.com/a?utm_source=mail")
    app.unfold("Campaign (UTM)", "A/B split")
    assert (app.value_of("Source"), app.value_of("Term")) == ("mail", "")
    app.click("Add a variant")
    app.press("https://example.com/b")
    app.submit("Save")
    assert urls() == ["a?utm_source=mail", "a?utm_source=mail", "b?utm_source=mail"]

    app.act("one", "Edit")
    app.fill("Destination URL", "https://example.com/c")
    app.see("50% of visitors get this destination")
    app.unfold("Campaign (UTM)")
    app.fill("Source", "post")
    app.submit("Save")
    assert urls() == ["c?utm_source=post", "c?utm_source=post", "b?utm_source=post"]

    variants = [{"url": f"https://example.com/{page}"} for page in "de"]
    app.api.patch(link_path("one"), {"variants": variants}).expect(200)
    app.act("one", "Edit")
    app.fill("Destination URL", "https://example.com/unseen")
    app.see("No visitor gets this destination")
    app.unfold("Campaign (UTM)")
    app.click("Add it to them")
    app.submit("Save")
    app.see("Visitors go to the variants of its A/B split, and not to this destination.")
    assert urls() == [f"{page}?utm_source=post" for page in ("unseen", "d", "e")]
    app.shows(".link :is(.target, .aside)", ["example.com/d", "or 1 other"])


def test_a_rule_is_not_saved_as_less_than_it_shows(server, app):
    app.expect_status(422)
    begin(app)
    app.unfold("Routing rules", "Schedule and limit")
    app.click("Add a rule")
    app.fill("Send to", "https://example.com/no")
    for condition, control in [("Device", "Desktop"), ("Language", "Language"), ("Time", "From")]:
        app.click(condition)
        app.click("Create link")
        assert app.error_at(control) == "Give this condition a value, or remove it."
        app.click(f"Remove the condition: {condition}")

    app.click("Language")
    suggested = app.script("return [...arguments[0].list.options].map((o) => o.value)", app.focused)
    app.press("Norwegian,jp,")
    app.click("Create link")
    assert "jp is not one" in app.error_at("Language")
    app.click("Remove jp")
    app.set_value("Language", ",".join(suggested) + ",")
    app.set_value("Starts", "2099-01-02T00:00")
    app.set_value("Expires", "2099-01-01T00:00")
    app.click("Create link")
    assert app.error_at("Starts") == "This must be before the expiry."
    app.set_value("Starts", "")
    app.submit("Create link")
    assert len(stored(app)["rules"][0]["languages"]) == len(suggested) > 100
    assert app.api.visit("one", {"Accept-Language": "nb-NO"}).location == "https://example.com/no"


def test_a_country_rule_warns_unless_the_server_knows_countries(server, app):
    def add_rule():
        app.unfold("Routing rules")
        app.click("Add a rule")
        card = app.all(".items > li")[-1]
        app.click("Country", card)
        app.press("Norway")
        app.find("input", "Send to", card).send_keys("https://example.com/no")

    warning = "cannot tell visitors' countries"
    begin(app)
    add_rule()
    app.see(warning)
    app.submit("Create link")
    assert warning in app.find(".toast.warns").text

    other = server.another().start({"visits.country_header": "CF-IPCountry"})
    app = App(app.browser, other.public, "ana")
    app.show("links")
    app.act("one", "Edit")
    add_rule()
    assert warning not in app.text
    app.submit("Save")
    app.shows(".toast", ["Saved."])


def test_unreadable_options_are_replaced_only_on_purpose(server, app):
    app.api.shorten("https://example.com/", code="one", password="open sesame")
    app = App(app.browser, damage(server, "one").public, "ana")
    app.show("links")
    app.act("one", "Edit")
    app.unfold("Schedule and limit")
    app.set_value("Expires", "2099-01-01T00:00")
    app.submit("Save")
    assert stored(app)["status"] == "unreadable"
    app.act("one", "Edit")
    app.see("those shown here replace them all")
    app.unfold("Protection")
    app.fill("Password", "a new one")
    app.submit("Save")
    assert (stored(app)["status"], stored(app)["has_password"]) == ("active", True)


def test_a_transfer_says_what_it_did(admin_app, ana, bob):
    app = admin_app
    app.expect_status(403, 409, 422)
    ana.shorten("https://example.com/", code="one")
    app.api.post("/api/v1/admin/teams", {"name": "crew"}).expect(201)
    app.api.patch("/api/v1/admin/teams/crew", {"suspended": True}).expect(200)
    app.show("admin/users")
    app.act("ana", "Transfer links")
    app.fill("New owner", "crew" + Keys.ENTER)
    assert "suspended" in app.find(".error, .notice.danger").text
    ana.visit("one").expect(302)
    app.submit("Cancel")
    app.act("bob", "Transfer links")
    app.fill("New owner", " ana " + Keys.ENTER)
    app.see("There were no links to move to ana.")


@pytest.mark.main_flow
@pytest.mark.parametrize("is_public", [False, True])
def test_the_first_admin_is_led_to_administration(tinyhop, browser, is_public):
    server = tinyhop.start({"access.public_admin": str(is_public).lower()})
    browser.expect_status(401)
    [event] = server.logged("open this link to create the first admin")
    browser.open(event["url"])
    browser.fill("Username", "root")
    browser.fill("Password", PASSWORD + Keys.ENTER)
    browser.click("Administration")
    if not is_public:
        port = server.admin.address[1]
        browser.see(f"ssh -N -L {port}:127.0.0.1:{port}")
        browser.check_looks()
        browser.open(server.public.origin + "/_/admin/users")
        browser.click(f"Open {server.admin.origin}/_/admin")
        browser.fill("Username", "root")
        browser.fill("Password", PASSWORD + Keys.ENTER)
    browser.click("Users")
    browser.find("button", "Actions for root")
    origin = (server.public if is_public else server.admin).origin
    assert browser.url == origin + "/_/admin/users"
    if is_public:
        browser.click("Your own links")
        browser.find("button", "New link")

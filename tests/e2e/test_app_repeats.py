"""The web application when something happens twice, is out of date, or is lost on the way."""

import pytest
from client import link_path
from selenium.webdriver import Keys
from web_app import PASSWORD, App, add_user

pytestmark = pytest.mark.browser

# The server carries out the next POST, but the page never hears so.
LOSE_A_REPLY = """
const real = window.fetch;
window.fetch = async (url, options) => {
  const response = await real(url, options);
  if (options.method !== "POST") return response;
  window.fetch = real;
  throw new TypeError("the connection broke");
};
"""
# POSTs are counted, and wait until `release` is called.
HOLD_POSTS = """
const real = window.fetch;
const held = new Promise((resolve) => (window.release = resolve));
window.posts = 0;
window.fetch = async (url, options) => {
  if (options.method === "POST") (window.posts += 1), await held;
  return real(url, options);
};
"""


def test_a_double_click_does_not_act_on_the_next_row(server, admin_app, ana):
    app = admin_app
    for code in "abcd":
        ana.shorten(f"https://{code}.example/", code=code)
        server.public.post("/api/v1/reports", {"code": code, "reason": "spam"}).expect(204)
        app.api.post("/api/v1/admin/bans", {"host": f"{code}.test"}).expect(201)
        app.api.post("/api/v1/admin/invitations", {}).expect(201)

    def left(label):
        return len(app.all("main button", label))

    def act_once(label, rows, touch=False):
        before = len(app.all(rows))
        app.double_click(app.find("button", label), lambda: len(app.all(rows)) < before, touch)
        assert not app.texts("main button[aria-busy]")
        app.settle()
        assert len(app.all(rows)) == before - 1

    app.show("admin/reports")
    act_once("Block the link", "article")
    act_once("Dismiss", "article", touch=True)
    app.find("button", "Dismiss").send_keys(Keys.ENTER)
    app.wait(lambda: left("Dismiss") == 1)
    assert app.focused.tag_name != "button"
    app.show("admin/bans")
    act_once("Lift the ban on a.test", "tbody tr")
    app.show("admin/users")
    act_once("Withdraw", "tbody tr")


def test_the_sharex_button_makes_one_key(app):
    app.show("integrations")
    app.script(HOLD_POSTS)
    label = "Download the configuration"
    app.click(label)
    app.click(label)
    app.script("release()")
    app.see("The file holds a new API key")
    assert app.script("return posts") == 1

    app.double_click(app.find("button", label), lambda: not app.texts("[aria-busy]"))
    assert app.script("return posts") == 2


@pytest.mark.main_flow
def test_the_editor_starts_from_the_stored_link_and_overwrites_nothing_unseen(app):
    def colleague(**fields):
        return app.api.patch(link_path("one"), fields).expect(200)

    app.expect_status(409)
    app.api.shorten("https://example.com/old", code="one", tags=["old"])
    app.show("links")
    rule = {"devices": ["tv"], "url": "https://example.com/tv"}
    colleague(url="https://example.com/newer", tags=["old", "newer"], rules=[rule])
    app.act("one", "Edit")
    assert app.value_of("Destination URL") == "https://example.com/newer"
    app.see("1 rule")
    app.submit("Save")
    app.shows(".toast", ["Nothing was changed."])

    app.act("one", "Edit")
    app.fill("Destination URL", "https://example.com/mine")
    app.click("Remove old")
    app.fill("Tags", "mine")
    theirs = colleague(url="https://example.com/theirs", tags=["old", "theirs"], title="Theirs")
    app.click("Save")
    app.see("someone else has changed: destination, now “https://example.com/theirs”.")
    assert app.api.get(link_path("one")).json == theirs
    assert app.value_of("Destination URL") == "https://example.com/mine"
    app.submit("Save")
    link = app.api.get(link_path("one")).json
    assert (link["url"], link["title"]) == ("https://example.com/mine", "Theirs")
    assert (sorted(link["tags"]), link["rules"]) == (["mine", "theirs"], theirs["rules"])


def test_the_domain_form_does_the_same(admin_app):
    def colleague(**fields):
        return app.api.patch("/api/v1/admin/domains/go.example", fields).expect(200)

    app = admin_app
    app.expect_status(409)
    app.api.post("/api/v1/admin/domains", {"name": "go.example"}).expect(201)
    app.show("admin/domains")
    colleague(root_url="https://example.com/newer")
    app.act("go.example", "Edit")
    assert app.value_of("Its root leads to") == "https://example.com/newer"
    app.fill("Unknown codes lead to", "https://example.com/mine")
    colleague(root_url="https://example.com/newest", not_found_url="https://example.com/theirs")
    app.click("Save")
    app.see("where unknown codes lead, now “https://example.com/theirs”")
    app.submit("Save")
    app.shows("td .target", ["example.com/newest", "example.com/mine"])


@pytest.mark.main_flow
def test_going_back_and_a_lost_reply_cost_nothing_and_add_nothing(app):
    app.show("teams")
    app.click("Links")
    app.click("New link")
    app.fill("Destination URL", "https://example.com/")
    app.fill("Title", "With a title, a link is not reused")
    app.script("history.back()")
    app.see("Go back again to discard")
    assert app.url == app.root + "links"
    app.script(LOSE_A_REPLY)
    app.click("Create link")
    app.see("The server cannot be reached")
    app.submit("Create link")
    [link] = app.api.get("/api/v1/links").json["links"]

    app.act(link["code"], "Edit")
    app.fill("Title", "Discarded")
    app.script("history.back()")
    app.see("Go back again to discard")
    app.script("history.back()")
    app.closed()
    app.find("h1", "Links")
    app.script("history.back()")
    app.find("h1", "Teams")


def test_a_tab_acts_only_for_the_user_it_shows(server, app):
    app.expect_status(401, 409)
    add_user(server, "bob")
    app.show("keys")
    app.click("New key")
    bob = App(app.browser, server.public, "bob")
    app.click("Create key")
    app.see("This browser is now signed in as bob")
    app.fill("Password", PASSWORD + Keys.ENTER)
    app.see("Your new API key")
    assert [len(user.api.get("/api/v1/keys").json["keys"]) for user in (app, bob)] == [1, 0]
    app.submit("Close")

    App(app.browser, server.public, "bob")
    app.script("document.dispatchEvent(new Event('visibilitychange'))")
    app.click("Switch user")
    app.shows(".whoami .clip", ["bob"])


def test_an_export_asks_for_the_password_once_the_session_has_ended(app):
    app.expect_status(401)
    app.api.shorten("https://example.com/kept")
    app.show("transfer")
    app.api.delete("/api/v1/session").expect(204)
    app.click("CSV")
    app.see("Your session has ended")
    app.fill("Password", PASSWORD + Keys.ENTER)
    [file] = app.wait(lambda: list(app.downloads.glob("*.csv")), "the export")
    assert b"https://example.com/kept" in app.downloaded(file.name)


def test_undo_outlasts_other_messages_and_its_view(app):
    for code in ("one", "two", "three"):
        app.api.shorten(f"https://example.com/{code}", code=code)
    app.show("links")
    app.act("one", "Delete")
    app.lists("three", "two")
    app.act("two", "Delete")
    app.lists("three")
    app.click("Copy three")
    app.shows(".toast > span", ["Copied.", "Deleted /two.", "Deleted /one."])
    app.click("Teams")
    app.click("Links")
    app.lists("three")
    app.click("Undo")
    app.lists("three", "two")
    app.click("Undo")
    app.lists("three", "two", "one")

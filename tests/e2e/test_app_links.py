"""The web application's list of links, and their editor."""

import pytest
from client import link_path
from harness import eventually
from selenium.webdriver import Keys
from web_app import HOSTILE

pytestmark = pytest.mark.browser


def stored(app, code):
    return app.api.get(link_path(code)).expect(200)


@pytest.fixture
def stocked(app):
    app.api.shorten("https://example.com/1", code="one", title="Spring sale", tags=["shop"])
    app.api.shorten("https://example.com/2", code="two", tags=["shop", "news"])
    app.api.shorten("https://example.com/3", code="three")
    app.api.patch(link_path("three"), {"status": "disabled"}).expect(200)


@pytest.mark.main_flow
def test_a_link_is_made_by_keyboard_and_copied(app):
    app.show("links")
    app.find("button", "Create your first link").send_keys(Keys.ENTER)
    app.press("example.com/sale", Keys.TAB, "sale", Keys.TAB, "Sale", Keys.TAB, "a,b", Keys.ENTER)
    app.press("c", Keys.ENTER, Keys.BACKSPACE, Keys.ENTER)
    app.lists("sale")
    link = stored(app, "sale")
    assert (link["url"], link["title"]) == ("https://example.com/sale", "Sale")
    assert link["tags"] == ["a", "b"]
    assert app.clipboard() == link["short_url"]

    app.find("button", "Actions for sale").send_keys(Keys.ENTER)
    app.press(Keys.DOWN, Keys.DOWN, Keys.ENTER)
    app.shows(".link .badge", ["Disabled"])
    assert app.focused.accessible_name == "Actions for sale"


def test_refusals_appear_beside_their_field(app, stocked):
    app.expect_status(409, 422)
    app.show("links")
    app.click("New link")
    app.click("Create link")
    assert app.error_at("Destination URL")
    app.fill("Destination URL", "https://user@example.com/" + Keys.ENTER)
    app.wait(lambda: "user" in app.error_at("Destination URL"))
    app.fill("Destination URL", "https://example.com/")
    app.fill("Short link", "one" + Keys.ENTER)
    assert "taken" in app.error_at("Short link")
    app.check_usable()


def test_a_stray_escape_loses_nothing_and_a_late_refusal_is_said(app, stocked):
    app.expect_status(409)
    app.show("links")
    app.act("one", "Edit")
    app.fill("Title", "Typed" + Keys.ESCAPE)
    app.see("Press Escape again")
    app.press(Keys.ESCAPE)
    app.closed()

    app.act("one", "Edit")
    app.fill("Short link", "two")
    app.script("const d = document.querySelector('dialog'); d.lastChild.requestSubmit(); d.close()")
    assert "taken" in app.find(".toast.failed").text


def test_an_edit_renames_and_leaves_other_fields_alone(app, stocked):
    app.expect_status(409)
    app.set_time_zone("Asia/Tokyo")
    app.show("links")
    app.act("one", "Edit")
    app.fill("Short link", " uno ")
    app.api.patch(link_path("one"), {"title": "Changed meanwhile"}).expect(200)
    app.click("Remove shop")
    app.unfold("Schedule and limit")
    app.set_value("Expires", "2099-01-01T09:00")
    app.submit("Save")
    app.lists("three", "two", "uno")
    app.shows(".old-codes", ["Also at /one"])
    link = stored(app, "uno")
    assert (link["title"], link["tags"], link["aliases"]) == ("Changed meanwhile", [], ["one"])
    assert link["expires_at"] == "2099-01-01T00:00:00Z"
    app.act("uno", "Edit")
    app.see("keeps working. Also at /one")


def test_the_utm_builder_changes_only_its_own_parameters(app):
    app.show("links")
    app.click("New link")
    app.fill("Destination URL", "https://example.com/?utm_source=old&q=a%2fb+c&flag#top")
    app.unfold("Campaign (UTM)")
    assert app.field("Source").get_property("value") == "old"
    app.fill("Source", "")
    app.fill("Campaign", "tea & cake")
    app.submit("Create link")
    [link] = app.api.get("/api/v1/links").json["links"]
    assert link["url"] == "https://example.com/?q=a%2fb+c&flag&utm_campaign=tea%20%26%20cake#top"


def test_the_address_holds_search_filters_and_order(app, stocked):
    app.api.visit("one")
    app.show("links")
    app.fill("Search links", "SPRING")
    app.lists("one")
    app.driver.refresh()
    app.lists("one")
    assert app.field("Search links").get_property("value") == "SPRING"
    app.driver.back()
    app.lists("three", "two", "one")

    app.choose("Tag", "shop")
    app.lists("two", "one")
    eventually(lambda: stored(app, "one")["clicks"])
    app.choose("Order", "Most clicked")
    app.lists("one", "two")
    app.choose("Status", "Disabled")
    app.see("Nothing matches")
    assert app.query == {"tag": "shop", "sort": "clicks", "status": "disabled"}
    app.click("Clear filters")
    app.lists("three", "two", "one")
    app.click("news")
    app.lists("two")


def test_pages_turn_both_ways_and_survive_a_reload(app):
    codes = [f"n{number}" for number in range(101)]
    batch = [{"url": f"https://example.com/{code}", "code": code} for code in codes]
    app.api.post("/api/v1/links/batch", {"links": batch}).expect(200)
    app.show("links")
    app.click("Next")
    app.lists(*codes[50:0:-1])
    app.click("Next")
    app.lists("n0")
    app.driver.refresh()
    app.click("Previous")
    app.lists(*codes[50:0:-1])


@pytest.mark.main_flow
def test_many_links_are_tagged_deleted_and_brought_back_as_they_were(app, stocked):
    app.show("links")
    app.api.patch(link_path("three"), {"tags": ["meanwhile"]}).expect(200)
    for button, codes, tag in [("Add tags", "one three", "new"), ("Remove tags", "two", "shop")]:
        for code in codes.split():
            app.click(f"Select {code}")
        app.click(button)
        app.fill("Tags", tag)
        app.submit(button)
    tags = [stored(app, code)["tags"] for code in ("one", "two", "three")]
    assert tags == [["new", "shop"], ["news"], ["meanwhile", "new"]]

    app.click("Select all")
    app.click("Remove tags")
    app.fill("Tags", "absent")
    app.submit("Remove tags")
    app.shows(".toast", ["3 links needed no change."])
    app.settle()
    app.click("Select all")
    app.click("Add tags")
    app.fill("Tags", "new")
    app.submit("Add tags")
    app.shows(".toast", ["Updated 1 link. 2 links needed no change."])
    app.settle()

    app.click("Select all")
    app.click("Delete")
    app.see("No links yet")
    app.api.visit("one").expect(410)
    app.click("Undo")
    app.lists("three", "two", "one")
    assert [stored(app, code)["status"] for code in ("one", "three")] == ["active", "disabled"]


def test_a_deleted_link_is_restored_or_erased_later(app, stocked):
    app.show("links")
    for code, left in [("one", ["three", "two"]), ("two", ["three"])]:
        app.act(code, "Delete")
        app.lists(*left)
    app.choose("Status", "Deleted")
    app.lists("two", "one")
    app.act("two", "Restore")
    app.lists("one")
    app.act("one", "Erase for good")
    app.submit("Erase")
    assert "example.com/1" not in app.api.get(link_path("one")).body.decode()


def test_a_link_is_copied_and_its_qr_code_downloaded(app, stocked):
    app.show("links")
    app.click("Copy two")
    app.wait(lambda: app.clipboard() == stored(app, "two")["short_url"])
    # As on plain HTTP, anywhere but on loopback.
    app.script("Object.defineProperty(window, 'isSecureContext', {value: false})")
    app.click("Copy one")
    app.wait(lambda: app.clipboard() == stored(app, "one")["short_url"])
    app.act("two", "QR code")
    app.click("PNG")
    assert app.downloaded("two.png").startswith(b"\x89PNG")
    app.click("SVG")
    assert b"<svg" in app.downloaded("two.svg")


def test_long_and_hostile_links_stay_text_and_fit_a_phone(app):
    url = "https://www.example.com/" + "section/" * 40 + "größe?id=7&utm_source=mail"
    app.api.shorten(url, code="w" * 64, title=HOSTILE * 9, tags=[HOSTILE, "t" * 128])
    tags = ["newsletter-2027", "spring campaign", "social-media", "partners"]
    app.api.shorten(url, code="spring-newsletter", title="The spring newsletter", tags=tags)
    app.show("links")
    app.see(HOSTILE)
    app.check_usable()
    app.set_width(1024)
    title = app.find(".link-title")
    assert title.get_property("scrollWidth") == title.get_property("clientWidth")
    app.set_width(390)
    site, _, end = app.all(".link:last-child .target span")
    assert (site.text, end.text) == ("example.com", "/größe?id=7")
    for part in (site, end):
        assert part.get_property("scrollWidth") == part.get_property("clientWidth")
    app.act("w" * 64, "Edit")
    assert app.field("Title").get_property("value") == HOSTILE * 9
    assert not app.scrolls_sideways()


def test_a_list_that_fails_to_load_can_be_tried_again(app, stocked):
    app.block("*/api/v1/links*")
    app.show("links")
    app.see("The server cannot be reached")
    app.block()
    app.script(
        "window.real = window.fetch; window.fetch = async () => new Response('{\"links\": [')"
    )
    app.click("Try again")
    app.see("answer could not be read")
    app.script("window.fetch = window.real")
    app.click("Try again")
    app.lists("three", "two", "one")

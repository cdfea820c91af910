"""The password and confirmation pages, in a browser."""

import pytest
from selenium.webdriver import Keys
from test_visitor_pages import see_error

pytestmark = pytest.mark.browser


@pytest.fixture
def server(tinyhop):
    return tinyhop.start({"limits.failed_sign_ins_per_hour": 2})


@pytest.fixture
def target(server):
    """On another origin, which a page's policy on forms must allow."""
    return server.admin.origin + "/healthz"


def test_the_password_page(server, ana, browser, target):
    browser.expect_status(403, 429)
    short_url = ana.shorten(target, password="sé same", forward_query=True)["short_url"]
    browser.open(short_url + "?from=mail")
    browser.wait(lambda: browser.focused == browser.field("Password"))
    browser.press("wrong", Keys.ENTER)
    see_error(browser, "Password", "That password is not right.")
    browser.check_looks()
    browser.fill("Password", "sé same")
    browser.click("Open link")
    browser.wait(lambda: browser.url == target + "?from=mail")

    browser.open(short_url)
    for answer in "not right", "Too many wrong passwords. Try again in 60 min.":
        browser.fill("Password", "wrong")
        browser.click("Open link")
        browser.see(answer)


def test_a_one_time_link_is_spent_only_by_the_button(server, ana, browser, target):
    browser.expect_status(410)
    short_url = ana.shorten(target, code="once", max_visits=1, confirm=True)["short_url"]
    assert server.public.visit("once").status == 200
    browser.open(short_url + "+")
    browser.see("A private address")
    browser.click("Continue")
    browser.see("This link works only once.")
    browser.check_looks()
    browser.click("Open link")
    browser.wait(lambda: browser.url == target)
    browser.open(short_url)
    browser.see("This link has ended")


def test_a_preview_names_the_other_sites_that_a_link_leads_to(ana, browser):
    rules = [{"url": "https://phones.example/", "devices": ["mobile"]}]
    browser.open(ana.shorten("https://example.com/", rules=rules)["short_url"] + "+")
    browser.see("other addresses instead, on phones.example")

"""A double tap, a reload or a retry does what one sending would, with no script and no cookie."""

import re
from urllib.parse import urlencode

import pytest
from client import BROWSER
from harness import at_once, eventually
from selenium.webdriver import Keys

TARGET = "https://example.com/secret"
HEADERS = {
    "User-Agent": BROWSER,
    "Accept": "text/html",
    "Content-Type": "application/x-www-form-urlencoded",
}


def form_at(client, path, **fields):
    reply = client.send("GET", path, None, HEADERS)
    assert reply.status == 200 and "Set-Cookie" not in reply.headers
    return {"form_id": re.search(r'name="form_id" value="(\w+)"', reply.body.decode())[1]} | fields


def send(client, path, form, headers=None):
    return client.send("POST", path, urlencode(form), HEADERS | (headers or {}))


@pytest.fixture
def server(tinyhop):
    return tinyhop.start({"access.anonymous": "true"})


@pytest.mark.parametrize("lock", [{}, {"password": "open sesame"}])
def test_a_one_time_link_lets_in_every_tap_of_one_person_and_nobody_else(server, ana, lock):
    ana.shorten(TARGET, code="once", max_visits=1, confirm=True, **lock)
    instances = [server.public, server.another().start().public]
    form, anothers = (form_at(server.public, "/once", **lock) for _ in range(2))

    taps = at_once(4, lambda tap: send(instances[tap % 2], "/once", form))
    taps.append(send(instances[1], "/once", form))
    assert {(reply.status, reply.location) for reply in taps} == {(303, TARGET)}

    assert send(server.public, "/once", anothers).status == 410
    assert send(server.public, "/once", lock).status == 410
    assert send(server.public.at("127.0.0.2"), "/once", form).status == 410
    assert send(server.public, "/once", form, {"User-Agent": BROWSER + "1"}).status == 410
    if lock:
        assert send(server.public, "/once", form | {"password": "wrong"}).status == 403

    server.sql("UPDATE admitted_forms SET lapses_at = lapses_at - 30000")
    assert send(server.public, "/once", form).status == 410
    eventually(lambda: server.count("admitted_forms") == 0)
    server.others[0].stop()
    eventually(lambda: ana.get("/api/v1/links/once").json["clicks"] > 0)
    link = ana.get("/api/v1/links/once").json
    assert (link["visits_used"], link["clicks"]) == (1, 1)


def test_taps_use_one_visit_of_several_and_a_made_up_id_is_no_pass(server, ana):
    ana.shorten(TARGET, code="few", max_visits=5, confirm=True)
    forms = [form_at(server.public, "/few") for _ in range(3)]
    statuses = at_once(9, lambda tap: send(server.public, "/few", forms[tap % 3]).status)
    assert statuses == [303] * 9
    made_up = [send(server.public, "/few", {"form_id": "x"}).status for _ in range(3)]
    assert made_up == [303, 303, 410]

    ana.patch("/api/v1/links/few", {"status": "disabled"}).expect(200)
    assert send(server.public, "/few", forms[0]).status == 410


def test_a_report_that_is_sent_again_is_filed_once(server, ana):
    ana.shorten(TARGET, code="menu")
    form = form_at(server.public, "/menu+", reason="spam")
    replies = at_once(3, lambda _: send(server.public, "/menu+", form))
    assert {(reply.status, reply.location) for reply in replies} == {(303, "?reported")}
    assert server.count("reports") == 1
    send(server.public, "/menu+", form | {"reason": "and phishing"})
    send(server.public, "/menu+", form_at(server.public, "/menu+", reason="spam"))
    assert server.count("reports") == 3


def test_a_retry_of_the_home_pages_form_gives_the_same_link(server):
    def code_from(form):
        reply = send(server.public, "/", form)
        assert reply.status == 201, reply.body
        return re.search(r'download="(.+?)\.png"', reply.body.decode())[1]

    for fields in {}, {"hours": 24}, {"code": "mine"}:
        form = form_at(server.public, "/", url=TARGET, **fields)
        assert code_from(form) == code_from(form)
    assert server.count("links") == 3
    form = form_at(server.public, "/", url=TARGET)
    assert len({code_from(form | {"hours": hours}) for hours in (1, 24)}) == 2


@pytest.mark.browser
def test_in_a_browser_without_scripts(server, ana, browser):
    target = server.admin.origin + "/healthz"
    short_url = ana.shorten(target, max_visits=1)["short_url"]
    browser.set_javascript(False)
    browser.open(short_url + "+")
    browser.click("Report this link")
    browser.fill("What is wrong with it?", "spam")
    browser.press(Keys.TAB, Keys.ENTER)
    browser.see("Thank you")
    browser.driver.refresh()
    browser.see("This link works only once.")
    assert server.count("reports") == 1

    # The first tap, whose answer the browser throws away when the second comes.
    form = browser.script("return Object.fromEntries(new FormData(document.forms[0]))")
    agent = {"User-Agent": browser.script("return navigator.userAgent")}
    assert send(server.public, short_url.removeprefix(server.base_url), form, agent).status == 303
    browser.click("Continue")
    browser.wait(lambda: browser.url == target)

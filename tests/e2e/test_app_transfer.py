"""Import, export and ShareX in the web application."""

import json
import re
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from client import link_path
from selenium.webdriver import Keys
from web_app import HOSTILE, PASSWORD

pytestmark = pytest.mark.browser

QUOTED = '"' + HOSTILE.replace('"', '""') + '"'
SHLINK = f"""createdAt,domain,shortCode,shortUrl,longUrl,title,tags,visits
2021-05-04T02:45:16+00:00,,menu,https://old.example/menu,https://example.com/menu,{QUOTED},a|b,120
2021-05-04T02:45:16+00:00,,bad,https://old.example/bad,javascript:alert(1),,,0
"""


@pytest.mark.main_flow
def test_a_dropped_file_is_previewed_then_imported_and_exported(app):
    app.show("transfer")
    app.drop_file("shlink.csv", SHLINK)
    app.shows(".figures dd", ["1", "0", "1"])
    for words in ("Shlink export", "Line 3", HOSTILE):
        app.see(words)
    app.check_usable()
    app.api.get(link_path("menu")).expect(404)

    app.click("Import")
    app.see("Part of shlink.csv has been imported.")
    app.click("Download 1 row")
    header, _, bad = SHLINK.splitlines()
    assert app.downloaded("refused-rows.csv").decode("utf-8-sig").splitlines() == [header, bad]
    app.click("JSON Lines")
    assert json.loads(app.downloaded("links.jsonl"))["title"] == HOSTILE

    app.show("stats/link?code=menu&range=all")
    app.see("Of these, imported\n120")


def test_options_settle_unknown_columns_and_dates(admin_app, ana):
    app = admin_app
    app.expect_status(400, 422)
    app.show("admin/transfer")
    app.drop_file("sheet.csv", "Wohin;Kurz;Wann\nhttps://example.com/;kurz;01/02/2024\n")
    app.unfold("Options")
    app.fill("Owner", "ana")
    app.fill("Columns", "url=Wohin,code=Kurz,created_at=Wann" + Keys.ENTER)
    app.shows(".figures dd", ["0", "0", "1"])
    app.see("see “Dates such as 01/02/2024” under Options")
    assert "--" not in app.text and "created_at" not in app.text
    app.choose("Dates such as 01/02/2024", "Day first")
    app.shows(".figures dd", ["1", "0", "0"])
    app.click("Import")
    app.see("has been imported")
    assert ana.get(link_path("kurz")).json["created_at"] == "2024-02-01T00:00:00Z"


def test_a_large_file_goes_in_pieces(app, tmp_path):
    rows = [f"n{number},https://example.com/{'é' * 1000}" for number in range(1200)]
    file = tmp_path / "large.csv"
    file.write_text("\n".join(["code,url", "first,", *rows, "last,"]))
    app.show("transfer")
    app.script("return document.querySelector('[type=file]')").send_keys(str(file))
    app.see("This preview covers the first 2 MB.")
    app.click("Import")
    app.shows(".figures dd", ["1,200", "0", "2"])
    app.see("Line 1203")
    app.click("Download 2 rows")
    assert app.downloaded("refused-rows.csv").decode("utf-8-sig") == "code,url\nfirst,\nlast,\n"


def test_a_sheet_is_read_in_its_encoding_and_the_browsers_zone_and_opens_nothing(app, tmp_path):
    app.expect_status(400, 422)
    app.set_time_zone("America/Los_Angeles")
    file = tmp_path / "sheet.csv"
    rows = ["url,code,title,Ends on,Private", "https://example.com/,T&C?,Café,2099-06-30,yes"]
    file.write_bytes("\r\n".join(rows).encode("utf-16"))
    app.show("transfer")
    app.script("return document.querySelector('[type=file]')").send_keys(str(file))
    app.see("see “Encoding” under Options")
    app.unfold("Options")
    app.choose("Encoding", "Unicode text (UTF-16)")
    app.see('The column "Ends on" may hold expiry times')
    app.check_usable()
    app.click("Read it as expiry")
    app.see('The column "Private" may hold passwords')
    app.click("Leave it out")
    app.see("Jun 30, 2099")
    app.click("Import")
    app.see("sheet.csv has been imported.")
    assert app.api.get(link_path("T&C?")).json["expires_at"] == "2099-06-30T07:00:00Z"

    # Only an import can make this code.
    app.click("See the links")
    app.lists("T&C?")
    assert app.find(".link .short").get_attribute("href").endswith("/T&C%3F")
    app.act("T&C?", "Edit")
    app.fill("Title", "Terms")
    app.submit("Save")
    assert app.api.get(link_path("T&C?")).json["title"] == "Terms"
    app.act("T&C?", "Delete")
    app.wait(lambda: app.api.visit("T&C?").status == 410, "the link to be deleted")


def test_our_own_export_keeps_its_owners_and_nothing_imported_is_no_success(app):
    app.api.post("/api/v1/teams", {"name": "shop"}).expect(201)
    app.api.shorten("https://example.com/", code="old", owner="shop")
    export = app.api.get("/api/v1/export").body.decode().replace('"old"', '"new"')
    app.show("transfer")
    app.drop_file("links.jsonl", export)
    app.see("The links go to shop.")
    app.click("Import")
    app.click("Import another")
    assert app.api.get(link_path("new")).json["owner"] == "shop"

    page = {"data": [{"address": "x", "target": "nonsense"}], "total": 4, "limit": 1, "skip": 0}
    app.drop_file("kutt.json", json.dumps(page))
    app.see("lacks pages 2 to 4 of 4")
    app.click("Import")
    app.see("Nothing was imported from kutt.json.")
    app.see("Row 1: x")


def test_the_first_run_page_offers_to_adopt_what_was_imported(tinyhop, browser):
    tinyhop.run("import", "-", stdin="code,url\nmenu,https://example.com/\n")
    tinyhop.start()
    browser.open(re.search(r"http\S+/_/setup#\w+", tinyhop.log_file.read_text())[0])
    browser.fill("Username", "root")
    browser.fill("Password", PASSWORD)
    assert browser.field("Adopt the links that have no owner").is_selected()
    browser.click("Create admin")
    browser.see("/menu")


def test_the_sharex_configuration_describes_a_request_that_works(app):
    app.show("integrations")
    app.click("Download the configuration")
    uploader = json.loads(app.downloaded("tinyhop.sxcu"))
    assert (uploader["Body"], uploader["URL"]) == ("FormURLEncoded", "{json:short_url}")
    url = "https://example.com/?a=1&b=2"
    form = {name: value.replace("{input}", url) for name, value in uploader["Arguments"].items()}
    request = Request(uploader["RequestURL"], urlencode(form).encode(), uploader["Headers"])
    request.method = uploader["RequestMethod"]
    with build_opener(ProxyHandler({})).open(request) as response:
        short_url = json.load(response)["short_url"]
    assert app.api.visit(short_url.rpartition("/")[2]).location == url

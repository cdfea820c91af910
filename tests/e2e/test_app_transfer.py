"""Import, export and ShareX in the web application."""

import json
from urllib.parse import urlencode
from urllib.request import ProxyHandler, Request, build_opener

import pytest
from client import link_path
from selenium.webdriver import Keys
from web_app import HOSTILE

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
    app.see("shlink.csv has been imported.")
    app.click("Download 1 row")
    assert app.downloaded("refused-rows.txt").startswith(b"line 3: ")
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
    app.choose("Dates such as 01/02/2024", "Day first")
    app.shows(".figures dd", ["1", "0", "0"])
    app.click("Import")
    app.see("has been imported")
    assert ana.get(link_path("kurz")).json["created_at"] == "2024-02-01T00:00:00Z"


def test_a_large_file_goes_in_pieces(app, tmp_path):
    rows = [f"n{number},https://example.com/{'é' * 1000}" for number in range(1200)]
    file = tmp_path / "large.csv"
    file.write_text("\n".join(["code,url", *rows, "last,javascript:alert(1)"]))
    app.show("transfer")
    app.script("return document.querySelector('[type=file]')").send_keys(str(file))
    app.see("This preview covers the first 2 MB.")
    app.click("Import")
    app.shows(".figures dd", ["1,200", "0", "1"])
    app.see("Line 1202")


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

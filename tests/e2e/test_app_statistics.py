"""The web application's dashboard."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest
from harness import eventually
from selenium.webdriver import Keys
from test_statistics import IPHONE
from web_app import HOSTILE

pytestmark = pytest.mark.browser
TOTAL = ".figures > :first-child dd"


@pytest.fixture
def clicked(app):
    app.api.shorten("https://example.com/sale", code="sale", title=HOSTILE, tags=["spring"])
    app.api.shorten("https://example.com/jobs", code="jobs")
    news = {"Referer": "https://news.example/", "Accept-Language": "de"}
    app.api.visit("sale", news)
    app.api.visit("sale", news | {"User-Agent": IPHONE})
    app.api.visit("sale", {"Referer": f"https://{HOSTILE}/", "Accept-Language": HOSTILE})
    app.api.visit("jobs")
    eventually(lambda: app.api.get("/api/v1/stats").json["clicks"] == 4)


@pytest.mark.main_flow
def test_a_click_on_a_value_filters_the_rest(app, clicked):
    app.show("stats")
    app.shows(TOTAL, ["4"])
    app.see(HOSTILE)
    app.check_usable()
    app.find("bdi", "news.example").click()
    app.shows(TOTAL, ["2"])
    app.find("bdi", "Mobile").click()
    app.shows(TOTAL, ["1"])
    app.shows(".breakdown:nth-last-child(2) .rank > *", ["German", "1", "100%"])
    assert app.query == {"referrer": "news.example", "device": "mobile"}
    app.click("CSV")
    assert b"news.example,1" in app.downloaded("statistics.csv")
    app.click("Remove the filter Referrer: news.example")
    app.driver.back()
    app.driver.back()
    app.shows(TOTAL, ["2"])


def test_a_tag_and_a_link_have_their_own_statistics(app, clicked):
    app.show("stats")
    app.choose("Tag", "spring")
    app.shows(TOTAL, ["3"])
    app.find("a.rank").click()
    app.see("example.com\n/sale")
    app.shows(TOTAL, ["3"])
    app.check_usable()
    app.click("Edit")
    app.fill("Title", "Renamed" + Keys.ENTER)
    app.see("Renamed")
    app.click("More actions")
    app.click("Erase statistics")
    app.submit("Erase")
    app.see("No clicks in this range")

    app.show("stats?referrer=" + HOSTILE)
    app.see("Referrer: " + HOSTILE)


def test_ranges_and_the_chart_follow_the_viewers_time_zone(app, clicked):
    zone = "Asia/Kathmandu"
    app.set_time_zone(zone)
    app.show("stats?range=24h")
    series = app.api.get("/api/v1/stats", params={"tz": zone, "interval": "hour"}).json["series"]
    hour = [point for point in series if point["clicks"]][-1]
    start = datetime.fromisoformat(hour["start"]).astimezone(ZoneInfo(zone))
    slider = app.field("Clicks over time")
    readings = [slider.get_attribute("aria-valuetext")]
    slider.send_keys(Keys.LEFT)
    readings.append(slider.get_attribute("aria-valuetext"))
    wanted = f"{start:%b %-d, %Y, %-I:00 %p}: {hour['clicks']} click"
    assert any(" ".join(reading.split()).startswith(wanted) for reading in readings), readings

    app.choose("Range", "Choose days")
    app.set_value("First day", "2024-02-27")
    app.set_value("Last day", "2024-03-01")
    days = "Feb 27", "Feb 28", "Feb 29", "Mar 1"
    app.shows(".chart-ticks span", [f"{day}, 2024" for day in days])
    app.shows(TOTAL, ["0"])
    app.choose("Range", "All time")
    app.shows(TOTAL, ["4"])


def test_counts_refresh_by_themselves_and_keep_the_focus(app, clicked):
    app.show("stats/link?code=jobs")
    app.field("Clicks over time").send_keys(Keys.NULL)
    app.api.visit("jobs")
    app.shows(TOTAL, ["2"])
    assert app.focused.accessible_name == "Clicks over time"


def test_a_jump_in_the_history_shows_the_other_link(app, clicked):
    app.show("stats/link?code=jobs")
    app.click("Statistics")
    app.find("a.rank").click()
    app.shows(TOTAL, ["3"])
    app.script("history.go(-2)")
    app.shows(TOTAL, ["1"])
    assert app.find("h1").text.endswith("/jobs")


def test_the_statistics_of_a_missing_link_say_so(app):
    app.expect_status(404)
    app.show("stats/link?code=missing")
    assert "link" in app.find("[role=alert] p").text


def test_a_report_that_lacks_something_says_so(server, app, clicked):
    server.sql("UPDATE visit_segments SET summary = substr(summary, 1, 9) WHERE scope = 0")
    app.show("stats")
    app.see("these figures may be incomplete")
    server.kill()  # It has logged errors, which a stop would refuse.

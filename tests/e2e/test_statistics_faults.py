"""Statistics with a wrong clock, and with records that cannot be read."""

import json
from email.utils import parsedate_to_datetime
from pathlib import Path

import pytest
from client import link_path
from harness import eventually
from monitoring import metrics_of
from test_statistics import settled, stats, visit_pipelined

UNREADABLE = "tinyhop_statistics_unreadable_total"


@pytest.mark.slow  # The address sanitizer allows no preloaded library.
@pytest.mark.parametrize("hours", [2, -2])
def test_an_erasure_by_a_wrong_clock_takes_only_the_earlier_clicks(tinyhop, hours):
    def set_offset(to):
        (tinyhop.folder / "draft").write_text(f"{to:+}h")
        (tinyhop.folder / "draft").replace(tinyhop.folder / "offset")

    def jump(to):
        def now():
            return parsedate_to_datetime(tinyhop.public.get("/healthz").headers["Date"])

        before = now()
        set_offset(to)
        eventually(lambda: abs((now() - before).total_seconds()) > 3600)

    set_offset(0)
    [library] = Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1")
    faked = [f"LD_PRELOAD={library}", f"FAKETIME_TIMESTAMP_FILE={tinyhop.folder / 'offset'}"]
    faked += ["FAKETIME_NO_CACHE=1", "FAKETIME_DONT_FAKE_MONOTONIC=1"]
    ana = tinyhop.start({"visits.flush_interval": "1h"}, prefix=["env", *faked]).user("ana")
    ana.shorten("https://example.com/", code="page")
    visit_pipelined(tinyhop, ["page"] * 7)
    jump(hours)
    ana.delete(link_path("page") + "/stats").expect(204)
    jump(0)
    visit_pipelined(tinyhop, ["page"] * 100)
    tinyhop.stop()
    assert tinyhop.sql("SELECT clicks FROM link_totals") == "100"


def test_a_damaged_segment_is_kept_and_every_answer_says_so(server, ana):
    ana.shorten("https://example.com/", code="page")
    ana.visit("page")
    assert settled(ana, "/stats/page", 1)["unreadable"] == 0
    server.sql("UPDATE visit_segments SET summary = substr(summary, 1, 9) WHERE scope = 0")
    visit_pipelined(server, ["page"] * 2)
    report = settled(ana, "/stats/page", 2)

    assert server.count("visit_segments WHERE length(summary) = 9") == 1
    assert report["unreadable"] == 1
    assert b"unreadable,records,1" in ana.get("/stats/page", params={"format": "csv"}).body
    assert "may be incomplete" in server.run("stats", "page").stdout
    [event] = server.logged(
        "a segment of statistics is unreadable, and is set aside in visit_segments"
    )
    assert (event["scope"], event["part"]) == (0, -1)
    metrics = metrics_of(server, checked=True)
    assert metrics(UNREADABLE, effect="segment_set_aside") == 1
    assert metrics(UNREADABLE, effect="report_incomplete") >= 2

    server.sql("DELETE FROM visit_segments WHERE part < 0")
    assert stats(ana, "/stats/page")["unreadable"] == 0
    server.kill()  # It has logged errors, which a stop would refuse.


def test_a_batch_that_another_version_set_aside_is_counted_once_after_a_start(tinyhop):
    ana = tinyhop.start().user("ana")
    ana.shorten("https://example.com/", code="page")
    tinyhop.stop()
    link = int(tinyhop.sql("SELECT id FROM links"))
    # In the first release's format: a bot's visit, at the start of 1970.
    payload = bytes([1, 0, 1, 0, link, 2, 0, 0]).hex()
    blob = f"'\\x{payload}'" if "database.url" in tinyhop.settings else f"x'{payload}'"
    tinyhop.sql(
        f"""INSERT INTO visit_journal (writer, sequence, state, stored_at, links, weight, payload)
            VALUES (1, 1, 2, 0, 1, 1, {blob})"""
    )
    for _ in range(2):
        tinyhop.start()
        eventually(lambda: tinyhop.count("visit_journal") == 0)
        tinyhop.stop()
        assert json.loads(tinyhop.run("stats", "page", "--json").stdout)["bots"] == 1

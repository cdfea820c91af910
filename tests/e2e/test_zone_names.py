"""The old names of time zones, which browsers still report."""

import shutil
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

INSTALLED = Path("/usr/share/zoneinfo")
JULY = {"from": "2025-07-01T00:00:00Z", "to": "2025-07-02T00:00:00Z"}


@pytest.mark.sqlite
def test_every_old_name_works_where_only_present_names_have_files(tinyhop, tmp_path, monkeypatch):
    lines = [line.split() for line in (INSTALLED / "tzdata.zi").read_text().splitlines()]
    present = {words[2]: words[1] for words in lines if words[0] == "L"}
    assert (present["Asia/Calcutta"], present["Europe/Kiev"]) == ("Asia/Kolkata", "Europe/Kyiv")
    zones = tmp_path / "zones"
    for name in {"tzdata.zi", *present.values()}:
        (zones / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(INSTALLED / name, zones / name)
    with (zones / "tzdata.zi").open("a") as source:
        source.write("L Asia/Calcutta Asia/Older\nL Round/About Round/About\n")
    present["Asia/Older"] = "Asia/Kolkata"

    monkeypatch.setenv("TZDIR", str(zones))
    ana = tinyhop.start({"limits.enabled": "false"}).user("ana")
    ana.shorten("https://example.com/", code="page")
    for old, new in present.items():
        report = ana.get("/stats/page", params=JULY | {"tz": old}).expect(200)
        start = datetime.fromisoformat(JULY["from"]).astimezone(ZoneInfo(new))
        assert (report["tz"], report["from"]) == (old, start.isoformat())
    assert "Europe/Kiev" in tinyhop.run("stats", "page", "--json", "--tz", "Europe/Kiev").stdout
    ana.get("/stats/page", params={"tz": "Round/About"}).expect(422)

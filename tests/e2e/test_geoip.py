"""GeoIP files: one from MaxMind's own writer, and ones that change under a running server."""

import json
import subprocess
from pathlib import Path

import pytest
from harness import eventually

pytestmark = pytest.mark.sqlite


def mmdb(country):
    """An IPv4 database of one node, which puts every address in `country`."""

    def encode(value):
        if isinstance(value, dict):
            return bytes([0xE0 + len(value)]) + b"".join(map(encode, sum(value.items(), ())))
        return bytes([0x40 + len(value)]) + value.encode() if isinstance(value, str) else value

    metadata = {
        "node_count": b"\xc1\x01",
        "record_size": b"\xa1\x18",
        "ip_version": b"\xa1\x04",
        "database_type": "Test",
        "languages": b"\x00\x04",
        "binary_format_major_version": b"\xa1\x02",
        "binary_format_minor_version": b"\xa1\x00",
        "build_epoch": b"\x01\x02\x01",
        "description": {},
    }
    tree = (1 + 16).to_bytes(3, "big") * 2 + bytes(16)
    return tree + encode({"country_code": country}) + b"\xab\xcd\xefMaxMind.com" + encode(metadata)


def test_redirects_outlive_a_bad_file_and_take_up_a_good_one(tinyhop):
    path = tinyhop.folder / "countries.mmdb"
    path.write_bytes(mmdb("NP"))
    ana = tinyhop.start({"visits.geoip_database": path, "limits.enabled": "false"}).user("ana")
    rules = [{"countries": [name], "url": f"https://example.com/{name}"} for name in ("NP", "DE")]
    code = ana.shorten("https://example.com/unknown", rules=rules)["code"]

    def country(address="127.0.0.1"):
        return tinyhop.public.at(address).visit(code).location.rpartition("/")[2]

    assert country() == "NP"
    path.write_bytes(b"")
    assert country("127.0.0.2") == "unknown"
    [warning] = eventually(lambda: tinyhop.logged("a background job is failing"))
    assert str(path) in warning["cause"]

    path.write_bytes(mmdb("DE"))
    eventually(lambda: country() == country("127.0.0.2") == "DE")

    (tinyhop.folder / "draft").write_bytes(mmdb("NP"))
    (tinyhop.folder / "draft").replace(path)
    eventually(lambda: country() == "NP")


def city_record(country, registered):
    """Laid out as in GeoLite2 City, where the network's registration may be elsewhere."""

    def place(code):
        return {"iso_code": code, "geoname_id": 1, "names": {"en": code, "ja": "国"}}

    record = {"continent": {"code": "EU"}, "location": {"latitude": 1.5, "longitude": 2.5}}
    record["registered_country"] = place(registered)
    return record | ({"country": place(country)} if country else {})


def test_a_file_from_maxminds_writer_steers_visits_and_fills_statistics(tinyhop):
    networks = {
        "192.0.2.0/25": city_record("DE", "US"),
        "192.0.2.128/25": city_record("NP", "DE"),
        "198.51.100.0/24": city_record(None, "DE"),
        "2001:db8:1::/48": city_record("NP", "NP"),
    }
    path = tinyhop.folder / "cities.mmdb"
    writer = ["perl", Path(__file__).with_name("write_mmdb.pl"), path]
    subprocess.run(writer, input=json.dumps(networks), text=True, check=True)
    settings = {"visits.geoip_database": path, "server.trusted_proxies": "127.0.0.1"}
    ana = tinyhop.start(settings).user("ana")
    rules = [{"countries": [name], "url": f"https://example.com/{name}"} for name in ("NP", "DE")]
    ana.shorten("https://example.com/unknown", code="shop", rules=rules)

    for address, country in {
        "192.0.2.127": "DE",
        "::ffff:192.0.2.1": "DE",
        "192.0.2.128": "NP",
        "2001:db8:1::7": "NP",
        "2001:db8:1:ffff::7": "NP",
        "2001:db8:2::7": "unknown",
        "198.51.100.1": "unknown",
    }.items():
        visit = tinyhop.public.visit("shop", {"X-Forwarded-For": address})
        assert visit.location == f"https://example.com/{country}", address

    def clicks(**params):
        return ana.get("/api/v1/links/shop/stats", params=params).expect(200)["clicks"]

    eventually(lambda: clicks() == 7)
    assert (clicks(country="DE"), clicks(country="NP"), clicks(country="US")) == (2, 3, 0)

"""The GeoIP file changes under a running server."""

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

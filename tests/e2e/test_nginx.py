"""deploy/nginx.conf, in front of three servers."""

import pytest
from client import Client, link_path
from fleet import Load, fleet_of
from harness import eventually

pytestmark = pytest.mark.sqlite  # The fault suite has nginx in front of PostgreSQL.


@pytest.fixture
def fleet(tinyhop):
    with fleet_of(tinyhop, {"log.level": "debug"}) as running:
        yield running


def test_plain_http_and_a_bare_domain_get_a_308_that_keeps_the_request(fleet):
    plain = Client(f"http://127.0.0.1:{fleet.nginx.http_port}")
    for client, name, destination in [
        (plain, "example.com", "www.example.com"),
        (plain, "go.example", "go.example"),
        (fleet.ana, "example.com", "www.example.com"),
    ]:
        reply = client.send("POST", "/a%2Fb?c=%20", headers={"Host": name})
        assert (reply.status, reply.location) == (308, f"https://{destination}/a%2Fb?c=%20")
    assert fleet.ana.get("/healthz", headers={"Host": "www.example.com"}).status == 200


def test_the_longest_target_and_odd_codes_pass_unchanged(fleet):
    url = "https://example.com/?".ljust(16 * 1024, "&")
    link = fleet.ana.post("/shorten", params={"url": url, "code": "a/é🙂"}).expect(201)
    assert link["short_url"].startswith(fleet.nginx.origin)
    assert fleet.ana.visit("a/é🙂").location == url
    assert fleet.ana.get(link_path("a/é🙂")).expect(200)["url"] == url
    assert "16" in fleet.ana.post("/shorten", {"url": url + "&"}).expect(422)["detail"]

    batch = {"links": [{"url": f"{url[:2000]}{number}"} for number in range(200)]}
    fleet.ana.post("/api/v1/links/batch", batch).expect(200)
    fleet.ana.delete("/a/%C3%A9%F0%9F%99%82").expect(204)


def test_a_prefix_always_goes_to_one_server_and_prefixes_spread(fleet):
    def lookups():
        return [len(server.logged("looking up codes")) for server in fleet.servers]

    for number in range(20):
        fleet.ana.visit(f"prefix{number}").expect(404)
    assert sorted(lookups()) == [0, 0, 40]  # The code, and then its near spellings.
    for number in range(60):
        fleet.ana.visit(f"{number}prefix").expect(404)
    assert 0 not in lookups()


def test_a_visitor_cannot_claim_another_address_or_to_be_a_repeat(tinyhop):
    with fleet_of(tinyhop, {"limits.redirects_per_address_per_minute": 2}) as fleet:
        code = fleet.ana.shorten("https://example.org/")["code"]
        claims = [{"X-Forwarded-For": f"192.0.2.{n}", "Tinyhop-Repeat": "1"} for n in range(3)]
        assert [fleet.ana.visit(code, claim).status for claim in claims] == [302, 302, 429]
        eventually(lambda: fleet.ana.get(link_path(code)).json["clicks"] == 2)


def test_a_rolling_restart_fails_no_request(fleet):
    with Load(fleet.ana) as load:
        for server in fleet.servers * 2:
            server.stop()
            load.await_more(3)
            server.start()
        load.await_more(3)
    assert load.failures() == {}

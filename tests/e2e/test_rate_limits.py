from collections import Counter

from client import link_path
from harness import at_once

LINK = {"url": "https://example.org/"}
TEN_ANONYMOUS = {"access.anonymous": "true", "limits.anonymous_creations_per_hour": 10}
BEHIND_PROXY = {"server.trusted_proxies": "127.0.0.1/32"}


def coming_from(client, address):
    return client.with_headers({"X-Forwarded-For": address})


def create(client):
    return client.post("/api/v1/links", LINK)


def create_batch(client, size):
    return client.post("/api/v1/links/batch", {"links": [LINK | {"title": "t"}] * size})


def test_of_100_simultaneous_requests_against_10_exactly_10_pass(tinyhop):
    public = tinyhop.start(TEN_ANONYMOUS).public
    assert Counter(at_once(100, lambda _: create(public).status)) == {201: 10, 429: 90}


def test_a_refusal_says_which_limit_and_for_how_long(tinyhop):
    public = tinyhop.start(TEN_ANONYMOUS).public
    *_, reply = [create(public) for _ in range(11)]
    assert "anonymous-creations" in reply.expect(429)["detail"]
    wait = int(reply.headers["Retry-After"])
    assert 3000 < wait <= 3600
    assert reply.headers["RateLimit"] == f'"anonymous-creations";r=0;t={wait}'
    assert reply.headers["RateLimit-Policy"] == '"anonymous-creations";q=10;w=3600'


def test_limits_can_be_switched_off(tinyhop):
    public = tinyhop.start(TEN_ANONYMOUS | {"limits.enabled": "false"}).public
    assert {create(public).status for _ in range(15)} == {201}


def test_an_ipv6_subnet_behind_a_proxy_is_one_client(tinyhop):
    public = tinyhop.start(TEN_ANONYMOUS | BEHIND_PROXY).public
    statuses = [create(coming_from(public, f"2001:db8::{host}")).status for host in range(1, 12)]
    assert statuses == [201] * 10 + [429]
    create(coming_from(public, "2001:db8:0:1::1")).expect(201)


def test_a_batch_costs_its_size_and_each_key_has_its_own_bucket(tinyhop):
    server = tinyhop.start({"limits.key_burst": 200, "limits.key_requests_per_second": 1})
    ana = server.user("ana")
    assert "smaller batches" in create_batch(ana, 201).expect(429)["detail"]
    create_batch(ana, 150).expect(200)
    create_batch(ana, 150).expect(429)
    create_batch(server.public.signed(server.key("ana")), 150).expect(200)


def test_the_global_limit_spans_users_and_refuses_the_greedy_one_first(tinyhop):
    server = tinyhop.start({"limits.global_creations_per_minute": 10})
    ana, bob = server.user("ana"), server.user("bob")
    create_batch(ana, 8).expect(200)
    assert "creation-share" in create(server.public.signed(server.key("ana"))).expect(429)["detail"]
    create(bob).expect(201)
    assert "global-creations" in create_batch(bob, 2).expect(429)["detail"]


def test_what_makes_no_link_leaves_the_global_limit_as_it_was(tinyhop):
    server = tinyhop.start({"limits.global_creations_per_minute": 100})
    ana = server.user("ana")
    repeated = ana.with_headers({"Idempotency-Key": "once"})
    present = "code,url,note\n" + f"old,{LINK['url']},{'x' * 8192}\n" * 20
    for _ in range(3):
        ana.post("/api/v1/links/batch", {"links": [LINK] * 20}).expect(200)
        ana.post("/api/v1/links/batch", {"links": [{"url": "not a url"}] * 20}).expect(200)
        create_batch(repeated, 3).expect(200)
        create(ana).expect(200)
        ana.post("/api/v1/links", LINK | {"code": "api"}).expect(422)
        ana.post("/api/v1/import", body=present).expect(200)
    assert len(ana.get("/api/v1/links").json["links"]) == 5
    create_batch(server.user("bob"), 76).expect(200)


def test_a_large_write_costs_its_size(tinyhop):
    ana = tinyhop.start({"limits.key_burst": 100, "limits.key_requests_per_second": 1}).user("ana")
    path = link_path(ana.shorten(LINK["url"])["code"])
    large = {"variants": [{"url": LINK["url"] + "a" * 15_000}] * 4}
    statuses = [ana.patch(path, large).status for _ in range(25)]
    assert statuses[:12] == [200] * 12 and 429 in statuses


def test_the_defaults_let_a_script_make_a_few_thousand_links(ana):
    assert [create_batch(ana, 1000).status for _ in range(3)] == [200] * 3


def test_lookups_and_redirects_have_separate_limits(tinyhop):
    server = tinyhop.start(
        {"limits.lookups_per_minute": 2, "limits.redirects_per_address_per_minute": 3}
    )
    code = server.user("ana").shorten(LINK["url"])["code"]
    resolves = [server.public.get(f"/api/v1/resolve/{code}").status for _ in range(3)]
    assert resolves == [200, 200, 429]
    assert [server.public.visit(code).status for _ in range(4)] == [302, 302, 302, 429]


def test_wrong_passwords_stop_their_address_and_not_the_user(tinyhop):
    server = tinyhop.start(BEHIND_PROXY | {"limits.failed_sign_ins_per_hour": 2})
    server.run("user", "add", "ana", "--password-stdin", stdin="the right password\n")

    def sign_in(address, password):
        credentials = {"username": "ana", "password": password}
        return coming_from(server.public, address).post("/api/v1/tokens", credentials).status

    assert [sign_in("192.0.2.1", "a wrong one") for _ in range(3)] == [401, 401, 429]
    assert sign_in("192.0.2.1", "the right password") == 429
    assert [sign_in("198.51.100.1", "the right password") for _ in range(3)] == [200] * 3

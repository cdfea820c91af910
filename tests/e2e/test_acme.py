"""Certificates from a real ACME authority."""

import socket
from urllib.parse import urlsplit

import pytest
from harness import eventually
from https import HttpsClient
from monitoring import metrics_of
from postgres import free_port

DOMAINS = "/api/v1/admin/domains"


def certificate_of(admin, name="s.example"):
    domains = admin.get(DOMAINS).expect(200)["domains"]
    return {domain["name"]: domain["certificate"] for domain in domains}[name]


def await_status(admin, status, name="s.example"):
    def reached():
        certificate = certificate_of(admin, name)
        return certificate["status"] == status and certificate

    return eventually(reached, timeout=60, pause=0.1)


def await_serial(client, other_than=None):
    return eventually(lambda: (found := client.serial()) != other_than and found, 60, 0.1)


def test_one_command_leads_to_https_and_the_first_admin(tinyhop, pebble):
    settings = pebble.start().settings() | {"tls.acme_email": "ops@s.example"}
    del settings["server.https"]
    tinyhop.start(settings, options=["--https", "s.example"])
    client = HttpsClient(tinyhop, pebble.root())
    first = await_serial(client)

    [invitation] = tinyhop.logged("open this link to create the first admin")
    link = urlsplit(invitation["url"])
    assert (link.scheme, link.netloc) == ("https", "s.example")
    assert client.send("GET", link.path, headers={"Accept": "text/html"}).status == 200
    assert 89 < metrics_of(tinyhop)("tinyhop_certificate_daysleft", domain="s.example") <= 90
    assert "PRIVATE KEY" not in tinyhop.log_file.read_text()

    tinyhop.stop()
    tinyhop.start(options=["--https", "s.example"])
    assert HttpsClient(tinyhop, pebble.root()).serial() == first
    assert (pebble.orders(), pebble.issued()) == (1, 1)


def test_only_the_public_names_that_an_admin_adds_are_ordered(tinyhop, pebble):
    pebble.bad_nonces = 50
    admin = tinyhop.start(pebble.start().settings()).user("root", admin=True)
    assert HttpsClient(tinyhop, pebble.root(), "stranger.example").serial() is None
    tinyhop.public.send("GET", "/x", headers={"Host": "stranger.example"})
    for private in "go", "go.internal", "192.0.2.7":
        assert admin.post(DOMAINS, {"name": private}).expect(201)["certificate"]["status"] == "none"

    added = admin.post(DOMAINS, {"name": "bücher.example"}).expect(201)
    name = "xn--bcher-kva.example"
    assert added["dns_record"] == {"type": "CNAME", "name": name, "value": "s.example"}
    assert added["certificate"]["status"] == "pending"
    for one in name, "s.example":
        await_status(admin, "valid", one)
        assert HttpsClient(tinyhop, pebble.root(), one).serial()
    assert pebble.orders() == 2
    assert tinyhop.run("domain", "list").stdout.count("certificate: valid, to 20") == 2
    issued = admin.get("/api/v1/admin/audit", params={"action": "certificate.issue"}).expect(200)
    assert {entry["subject"] for entry in issued["entries"]} == {name, "s.example"}

    admin.delete(f"{DOMAINS}/{name}").expect(204)
    assert HttpsClient(tinyhop, pebble.root(), name).serial() is None
    assert admin.post(DOMAINS, {"name": name}).expect(201)["certificate"]["status"] == "valid"


def test_a_short_certificate_is_renewed_before_it_ends(tinyhop, pebble):
    pebble.lifetime = 20
    tinyhop.start(pebble.start().settings())
    client = HttpsClient(tinyhop, pebble.root())
    first = await_serial(client)
    shown = []
    eventually(lambda: shown.append(client.serial()) or shown[-1] != first, timeout=60, pause=0.1)
    assert None not in shown and pebble.orders() == 2


def test_a_refusal_shows_its_reason_and_is_not_repeated_soon(tinyhop, pebble):
    pebble.blocked = ["blocked.example"]
    pebble.names.point("s.example", "127.0.0.2")
    admin = tinyhop.start(pebble.start().settings()).user("root", admin=True)
    admin.post(DOMAINS, {"name": "blocked.example"}).expect(201)
    assert "policy" in await_status(admin, "failed", "blocked.example")["error"]
    assert "connection refused" in await_status(admin, "failed")["error"]
    assert "connection refused" in tinyhop.run("status", status=1).stdout

    without_https = ["--set", "server.https=", "--set", "tls.listen="]
    assert "server.https=NAME" in tinyhop.run("status", *without_https).stdout
    refused = tinyhop.run("domain", "retry", "s.example", *without_https, status=1)
    assert "server.https" in refused.stderr

    blocked = certificate_of(admin, "blocked.example")
    pebble.names.point("s.example", "127.0.0.1")
    tinyhop.stop()
    admin = tinyhop.start().admin.with_headers(admin.headers)
    assert await_status(admin, "valid")["error"] is None
    assert certificate_of(admin, "blocked.example") == blocked
    admin.post(f"{DOMAINS}/s.example/certificate").expect(202)
    assert pebble.orders() == 2

    for _ in range(3):
        tinyhop.run("domain", "retry", "blocked.example")
        eventually(lambda: tinyhop.sql("SELECT 1 FROM certificates WHERE error <> ''"))
    await_status(admin, "failed", "blocked.example")
    too_soon = admin.post(f"{DOMAINS}/blocked.example/certificate")
    assert too_soon.status == 429 and int(too_soon.headers["Retry-After"]) == 900


@pytest.mark.deep
def test_the_old_certificate_is_served_through_an_outage(tinyhop, pebble):
    pebble.lifetime = 30
    admin = tinyhop.start(pebble.start().settings()).user("root", admin=True)
    client = HttpsClient(tinyhop, pebble.root())
    first = await_serial(client)
    pebble.stop()
    failing = eventually(lambda: (c := certificate_of(admin))["error"] and c, timeout=30, pause=0.1)
    assert failing["status"] == "valid" and "cannot be reached" in failing["error"]
    assert client.serial() == first

    pebble.start()  # With a new root, and without the account.
    assert await_serial(HttpsClient(tinyhop, pebble.root())) != first


@pytest.mark.parametrize("stage", ["order_url <> ''", "is_proof_offered = 1"])
def test_an_order_goes_on_after_a_crash(tinyhop, pebble, stage):
    tinyhop.start(pebble.start().settings())
    eventually(lambda: tinyhop.sql(f"SELECT 1 FROM certificates WHERE {stage}"))
    tinyhop.kill()
    tinyhop.sql("UPDATE certificates SET next_at = 0")  # As if a step's minute had passed.
    await_serial(HttpsClient(tinyhop.start(), pebble.root()))
    assert (pebble.orders(), pebble.issued()) == (1, 1)


def test_a_silent_authority_does_not_hold_up_a_stop(tinyhop, pebble):
    with socket.create_server(("127.0.0.1", pebble.port)) as silent:
        tinyhop.start(pebble.settings())
        silent.settimeout(30)
        with silent.accept()[0]:
            tinyhop.process.terminate()
            assert tinyhop.process.wait(timeout=10) == 0
    tinyhop.stop()
    pebble.start()
    await_serial(HttpsClient(tinyhop.start(), pebble.root()))


@pytest.mark.concurrency
def test_a_fleet_orders_once_and_any_instance_answers(tinyhop, pebble):
    answering = pebble.start().settings()["server.listen"]
    fleet = [tinyhop.another() for _ in range(2)]
    admin = tinyhop.start({"server.listen": answering}).user("root", admin=True)
    for instance in fleet:
        instance.start(pebble.settings() | {"server.listen": "127.0.0.1:0"})
    names = [f"n{number}.example" for number in range(10)]
    for name in names:
        admin.post(DOMAINS, {"name": name}).expect(201)
    for name in ["s.example", *names]:
        assert len({await_serial(HttpsClient(one, pebble.root(), name)) for one in fleet}) == 1
    assert (pebble.orders(), pebble.issued()) == (11, 11)


def test_a_certificate_of_another_authority_is_replaced(tinyhop, pebble):
    await_serial(HttpsClient(tinyhop.start(pebble.start().settings()), pebble.root()))
    tinyhop.stop()
    pebble.stop()
    pebble.port = free_port()
    assert await_serial(HttpsClient(tinyhop.start(pebble.start().settings()), pebble.root()))


@pytest.mark.parametrize(
    "name, cause",
    [("192.0.2.7", "no certificate can be ordered"), ("s.example/go", "must be a host name")],
)
def test_a_name_that_cannot_be_served_is_refused_at_once(tinyhop, name, cause):
    tinyhop.settings["tls.listen"] = "127.0.0.1:0"
    assert cause in tinyhop.run("serve", "--https", name, status=1).stderr

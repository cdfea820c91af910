"""Greedy clients, all within the rate limits, and what ordinary ones get meanwhile."""

import resource

import pytest
from client import link_path
from floods import Floods, request
from harness import at_once, eventually
from monitoring import metrics_of

PASSWORD = "the right password"
URL = "https://example.org/"


@pytest.fixture(autouse=True)
def many_descriptors():
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))


def user_with_password(server, name):
    server.run("user", "add", name, "--password-stdin", stdin=PASSWORD + "\n")
    return server.public.signed(server.key(name))


def credentials(name):
    return {"username": name, "password": PASSWORD}


def large_qr_code(owner):
    path = link_path(owner.shorten(URL + "qr")["code"])
    return request("GET", path + "/qr?format=png&size=2048", owner)


def test_an_account_has_one_share_whatever_its_keys_and_addresses(server, ana, bob):
    keys = [server.public.signed(server.key("ana")) for _ in range(8)]
    path = link_path(ana.shorten(URL)["code"]) + "/qr?format=png&size=2048"
    with Floods(server) as floods:
        for number, key in enumerate(keys, 1):
            floods.start(f"127.0.0.{number}", request("GET", path, key), 40)
        eventually(lambda: metrics_of(server)("tinyhop_queue_refused_total", queue="slow"))
        # Eight shares would have 28 places each.
        assert at_once(60, lambda _: bob.send("GET", "/api/v1/links").status) == [200] * 60
    [warning] = server.logged("a queue is full, and refuses its largest caller")
    assert warning["queue"] == "slow"

"""What the HTTP server shares among its clients: the one that holds most is the one refused."""

import re
import resource

import pytest
from greedy_uploads import GreedyUploads, Holder, in_two_reads
from harness import eventually
from traffic import descriptors, stock
from wire import Wire


def refusals(server, name):
    metrics = server.admin.send("GET", "/metrics").body.decode()
    return int(
        re.search(rf'^tinyhop_share_refusals_total{{share="{name}"}} (\d+)', metrics, re.M)[1]
    )


def warned_of(server):
    return {event["share"] for event in server.logged("a client was refused more than its share")}


@pytest.mark.sqlite
@pytest.mark.parametrize(
    "greedy",
    [{}, {"source": "127.0.0.2"}, {"headers": "X-Forwarded-For: 203.0.113.9\r\n"}],
    ids=["same-address", "other-address", "through-a-proxy"],
)
def test_unfinished_uploads_cost_only_their_sender(tinyhop, greedy):
    server = tinyhop.start({"server.trusted_proxies": "127.0.0.1"})
    ana = server.user("ana")
    [code] = stock(ana, 1)
    links = [{"url": f"https://example.com/{number}/" + "a" * 10_000} for number in range(20)]
    with GreedyUploads(server.public, **greedy) as uploads:
        eventually(uploads.refused)
        assert in_two_reads(server.public, Wire.get(code)) == 302
        assert in_two_reads(ana, Wire.post(ana, "/api/v1/links/batch", {"links": links})) == 200
    assert refusals(server, "received") > 0
    assert warned_of(server) == {"received"}


@pytest.mark.sqlite
def test_there_is_room_for_the_largest_body_that_is_set(tinyhop):
    server = tinyhop.start({"server.max_body_size": "80MB"})
    assert server.public.send("POST", "/api/v1/links", b" " * (70 << 20)).status == 401


def test_few_descriptors_leave_no_client_waiting_and_the_database_has_its_own(tinyhop):
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    server = tinyhop.start({"server.threads": 2}, prefix=["prlimit", "--nofile=1024"])
    ana = server.user("ana")
    with Holder(server.public, [b"GET /"] * 1500, source="127.0.0.2") as crowd:
        eventually(lambda: crowd.refused() > 1500 - 1024)
        assert descriptors(server) < 1024 - 64
        [(code, url)] = stock(ana, 1).items()
        assert server.public.visit(code).location == url
        assert server.public.send("GET", "/readyz").status == 200
        assert refusals(server, "connections") > 1500 - 1024
    assert warned_of(server) == {"connections"}
    assert not server.logged("cannot accept connections")
    [warning] = server.logged("the limit on open files allows fewer connections than are set")
    assert 500 < warning["connections"] < 1024

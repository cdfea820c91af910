"""Webhooks, against a receiver on loopback."""

import base64
import hmac
import json
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Event, Thread

import pytest
from harness import at_once, eventually

WEBHOOKS = "/api/v1/admin/webhooks"


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status = self.server.status
        self.server.requests.append((self.path, status, self.headers, body))
        if self.path == "/hang":
            self.server.closing.wait()
            return
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    do_GET = do_HEAD = do_POST

    def log_message(self, *arguments):
        pass


class Receiver(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.status = 204
        self.requests = []
        self.closing = Event()

    def accepted(self, path="/"):
        return [json.loads(r[3]) for r in list(self.requests) if r[:2] == (path, 204)]


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "*")


@pytest.fixture
def receiver():
    with Receiver() as receiver:
        Thread(target=receiver.serve_forever, args=[0.01]).start()
        yield receiver
        receiver.closing.set()
        receiver.shutdown()


def add(admin, url, **fields):
    return admin.post(WEBHOOKS, {"url": url, **fields}).expect(201)


def state(admin):
    return admin.get(WEBHOOKS).expect(200)["webhooks"][0]


def wait_until_sent(admin):
    eventually(lambda: state(admin)["queued"] == 0, timeout=60)


def test_a_links_life_arrives_signed(server, ana, admin, receiver):
    secret = add(admin, receiver.url)["secret"]
    created = ana.shorten("https://example.com/", code="menü")
    ana.post("/api/v1/links", {"url": "https://example.org/", "code": "menü"}).expect(409)
    edited = ana.patch("/api/v1/links/men%C3%BC", {"title": 'A "title"'}).expect(200)
    ana.delete("/api/v1/links/men%C3%BC").expect(204)
    wait_until_sent(admin)
    assert [(event["type"], event["data"]) for event in receiver.accepted()] == [
        ("link.created", created),
        ("link.updated", edited),
        ("link.deleted", edited | {"status": "deleted", "deleted": True, "version": 3}),
    ]
    key = base64.b64decode(secret.removeprefix("whsec_"), validate=True)
    for _, _, headers, body in receiver.requests:
        signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
        signature = base64.b64encode(hmac.digest(key, signed, "sha256")).decode()
        assert headers["webhook-signature"] == "v1," + signature
        assert abs(int(headers["webhook-timestamp"]) - time.time()) < 300
    assert "secret" not in state(admin) and state(admin)["last_delivered_at"]


def test_each_webhook_gets_its_own_events_and_clicks_come_in_batches(server, ana, admin, receiver):
    add(admin, receiver.url + "/clicks", events=["clicks"])
    add(admin, receiver.url + "/links", events=["link.created"])
    server.run("shorten", "https://example.com/", "--code", "menu")
    for _ in range(30):
        ana.visit("menu")

    def counts():
        return [n for event in receiver.accepted("/clicks") for n in event["data"]["links"]]

    eventually(lambda: sum(count["clicks"] for count in counts()) == 30)
    assert len(counts()) < 30 and {count["code"] for count in counts()} == {"menu"}
    [event] = eventually(lambda: receiver.accepted("/links"))
    assert (event["type"], event["data"]["code"]) == ("link.created", "menu")


def test_a_refused_event_outlives_a_crash_and_keeps_its_id(server, ana, admin, receiver):
    receiver.status = 307
    add(admin, receiver.url)
    ana.shorten("https://example.com/")
    assert eventually(lambda: state(admin)["last_error"]) == "the receiver answered 307"
    server.kill()
    receiver.status = 204
    admin = server.start().admin.with_headers(admin.headers)
    wait_until_sent(admin)
    assert len(receiver.accepted()) == 1
    assert len({(path, headers["webhook-id"]) for path, _, headers, _ in receiver.requests}) == 1
    assert (state(admin)["failures"], state(admin)["last_error"]) == (0, None)


@pytest.mark.concurrency
def test_two_instances_send_each_event_once(server, ana, admin, receiver):
    add(admin, receiver.url)
    clients = [ana, server.another().start().public.with_headers(ana.headers)]
    links = [[{"url": f"https://example.com/{i}/{n}"} for n in range(120)] for i in (0, 1)]
    at_once(2, lambda i: clients[i].post("/api/v1/links/batch", {"links": links[i]}).expect(200))
    wait_until_sent(admin)
    urls = [event["data"]["url"] for event in receiver.accepted()]
    assert sorted(urls) == sorted(link["url"] for link in links[0] + links[1])


def test_a_hanging_receiver_holds_up_neither_others_nor_a_stop(server, ana, admin, receiver):
    add(admin, receiver.url + "/hang")
    ana.shorten("https://example.com/")
    eventually(lambda: receiver.requests)
    admin.post(f"{WEBHOOKS}/{add(admin, receiver.url)['id']}/ping").expect(204)
    assert [event["type"] for event in eventually(receiver.accepted)] == ["ping"]
    server.stop()
    assert server.logged("a webhook is failing") == []


def test_a_webhook_is_moved_with_its_queue_and_deleted_with_it(server, ana, admin, receiver):
    receiver.status = 500
    path = f"{WEBHOOKS}/{add(admin, receiver.url + '/s3cret')['id']}"
    ana.shorten("https://example.com/")
    eventually(lambda: state(admin)["failures"])
    assert admin.patch(path, {"url": receiver.url + "/new"}).expect(200)["queued"] == 1
    receiver.status = 204
    eventually(lambda: receiver.accepted("/new"))

    admin.delete(path).expect(204)
    for reply in admin.delete(path), admin.patch(path, {}), admin.post(path + "/ping"):
        reply.expect(404)
    audit = admin.get("/api/v1/admin/audit").body
    assert b"webhook.add" in audit and b"s3cret" not in audit


def test_no_address_from_an_ordinary_user_is_fetched(server, ana, admin, receiver):
    add(admin, receiver.url)
    bait = receiver.url + "/bait"
    ana.post(WEBHOOKS, {"url": bait}).expect(404)
    ana.shorten(bait, code="bait", fallback_url=bait, variants=[{"url": bait}])
    ana.post("/api/v1/import", body=bait + "/imported").expect(200)
    yourls = {"signature": server.key("ana"), "action": "shorturl", "url": bait + "/yourls"}
    server.public.get("/yourls-api.php", params=yourls).expect(200)
    assert ana.visit("bait").location == bait
    for path in "/bait+", "/api/v1/resolve/bait", "/api/v1/links/bait/qr":
        ana.get(path).expect(200)
    wait_until_sent(admin)
    assert {request[0] for request in receiver.requests} == {"/"}


def test_bad_webhooks_are_refused_by_field(admin, receiver):
    for fields in {"url": "ftp://127.0.0.1/"}, {"url": ""}, {"events": []}, {"events": ["link"]}:
        problem = admin.post(WEBHOOKS, {"url": receiver.url} | fields).expect(422)
        assert [problem["field"]] == list(fields)
    for _ in range(20):
        add(admin, receiver.url)
    admin.post(WEBHOOKS, {"url": receiver.url}).expect(409)

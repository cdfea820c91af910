"""The TLS listener with certificates from files, and what it makes of the plain one."""

import json
import os
import random
import shutil
import socket
import ssl
import subprocess
from contextlib import ExitStack, suppress

import pytest
from harness import at_once, eventually
from https import Authority, HttpsClient
from monitoring import metrics_of
from traffic import kilobytes, stock
from wire import Wire

URL = "https://example.com/page"
HTML = {"Accept": "text/html"}


@pytest.fixture
def authority(tmp_path):
    return Authority(tmp_path / "authority")


@pytest.fixture
def secure(tinyhop, authority):
    """Not yet started."""
    certificate, key = authority.issue("s.example")
    tinyhop.settings |= {"server.https": "s.example", "tls.listen": "127.0.0.1:0"}
    tinyhop.settings |= {"tls.certificate": certificate, "tls.key": key}
    return tinyhop


@pytest.fixture
def connect(secure, authority):
    """Starts the server, and gives a client of its TLS listener with a user's key."""

    def start(settings=None):
        secure.start({"limits.enabled": "false"} | (settings or {}))
        secure.run("user", "add", "ana")
        return HttpsClient(secure, authority.root).signed(secure.key("ana"))

    return start


def client_hello():
    outgoing = ssl.MemoryBIO()
    client = ssl.create_default_context().wrap_bio(ssl.MemoryBIO(), outgoing, False, "s.example")
    with suppress(ssl.SSLWantReadError):
        client.do_handshake()
    return outgoing.read()


def is_closed(connection):
    """Waits for that, and passes over whatever comes first."""
    with suppress(ConnectionError):
        while connection.recv(65536):
            pass
    return True


def checks_of(admin):
    status = admin.get("/api/v1/admin/status").expect(200)
    return {check["name"]: check for check in status["checks"]}


class TestOverTls:
    @pytest.mark.parametrize("version", [ssl.TLSVersion.TLSv1_2, ssl.TLSVersion.TLSv1_3])
    def test_links_pages_and_the_api_are_served(self, connect, version):
        ana = connect()
        ana.context.minimum_version = ana.context.maximum_version = version
        assert ana.shorten(URL, code="a")["short_url"] == "https://s.example/a"
        assert ana.visit("a").location == URL
        assert ana.send("GET", "/", headers=HTML).status == 200
        eventually(lambda: ana.get("/api/v1/links/a").expect(200)["clicks"] == 1)

    @pytest.mark.concurrency
    def test_large_bodies_and_pipelines_come_through_whole(self, connect):
        ana = connect()
        links = stock(ana, 3000)
        assert ana.send("GET", "/api/v1/export?format=jsonl").body.count(b"\n") == len(links)

        def follow_all(_):
            wire = Wire(ana)
            wire.socket = ana.context.wrap_socket(wire.socket, server_hostname=ana.name)
            wire.file = wire.socket.makefile("rb")
            return wire.locations(list(links)[:500])

        assert at_once(4, follow_all) == 4 * [list(links.values())[:500]]

    def test_a_reply_that_ends_the_connection_ends_tls_properly(self, connect):
        ana = connect()
        with ana.handshake() as connection:
            connection.suppress_ragged_eofs = False
            connection.sendall(b"GET /readyz HTTP/1.1\r\nHost: h\r\nConnection: close\r\n\r\n")
            assert connection.makefile("rb").read().endswith(b'{"status":"ok"}')

    def test_only_http_1_is_agreed_to(self, connect):
        ana = connect()
        ana.context.set_alpn_protocols(["h2", "http/1.1"])
        with ana.handshake() as connection:
            assert connection.selected_alpn_protocol() == "http/1.1"
        ana.context.set_alpn_protocols(["imap"])
        assert ana.serial() is None

    @pytest.mark.concurrency
    def test_clients_that_leave_or_talk_nonsense_harm_nobody(self, secure, connect):
        ana = connect()
        ana.shorten(URL, code="a")
        hello = client_hello()

        def misbehave(seed):
            choices = random.Random(f"{os.environ.get('TEST_SEED', 1)} {seed}")
            for _ in range(60):
                damaged = bytearray(hello)
                damaged[choices.randrange(len(hello))] ^= 0xFF
                sent = choices.choice([hello, damaged, hello[:100], b"GET / HTTP/1.1\r\n\r\n"])
                with socket.create_connection(ana.address) as connection:
                    connection.sendall(sent)
            return ana.visit("a").location

        assert at_once(4, misbehave) == 4 * [URL]
        assert metrics_of(secure)("tinyhop_tls_handshakes_total", result="failed") > 0

    def test_a_handshake_has_only_as_long_as_a_request(self, connect):
        ana = connect({"server.request_timeout": "300ms"})
        hello = client_hello()
        for sent in b"", hello[:50], hello:
            with socket.create_connection(ana.address, timeout=10) as connection:
                connection.sendall(sent)
                assert is_closed(connection)

    @pytest.mark.slow
    def test_half_open_handshakes_shut_out_only_their_own_client(self, secure, connect):
        ana = connect({"server.threads": 1})
        ana.shorten(URL, code="a")
        before = kilobytes(secure, "RssAnon")
        hello = client_hello()
        with ExitStack() as stack:
            patient = stack.enter_context(socket.create_connection(ana.address, 30))
            greedy = []
            for _ in range(2500):
                greedy.append(socket.create_connection(ana.address, 10, ("127.0.0.2", 0)))
                stack.enter_context(greedy[-1]).sendall(hello)
            assert is_closed(greedy[0])
            assert ana.visit("a").location == URL
            assert ana.context.wrap_socket(patient, server_hostname=ana.name).version()
            assert kilobytes(secure, "RssAnon") - before < 100_000

    def test_the_longest_idle_connection_makes_room(self, secure, connect):
        ana = connect({"tls.max_connections": 8})
        with ExitStack() as stack:
            idle = [stack.enter_context(ana.at("127.0.0.2").handshake()) for _ in range(8)]
            assert ana.get("/readyz").status == 200
            assert b" 503 " in idle[0].recv(100)

    @pytest.mark.deep
    @pytest.mark.sqlite
    def test_testssl_finds_nothing_of_medium_rank(self, secure, authority, connect, tmp_path):
        address = ":".join(map(str, connect().address))
        options = f"--quiet --nodns none --ip {address.partition(':')[0]} --severity MEDIUM"
        files = ["--jsonfile", tmp_path / "found.json", "--add-ca", authority.root]
        target = "s.example:" + address.partition(":")[2]
        subprocess.run(["testssl", *options.split(), *files, target], timeout=900)
        findings = json.loads((tmp_path / "found.json").read_text())
        serious = [one["id"] for one in findings if one["severity"] not in ("INFO", "WARN")]
        assert serious == ["cert_revocation"], findings  # The test's authority publishes none.


class TestFiles:
    def test_each_name_is_shown_its_own(self, secure, authority):
        pairs = [authority.issue("go.example", key="rsa:2048"), authority.issue("s.example")]
        for setting, files in zip(["tls.certificate", "tls.key"], zip(*pairs)):
            secure.settings[setting] = ",".join(map(str, files))
        secure.start()
        own, other, stranger = (
            HttpsClient(secure, authority.root, name)
            for name in ["s.example", "GO.example", "unknown.example"]
        )
        assert None not in {own.serial(), other.serial()} and own.serial() != other.serial()
        stranger.context.check_hostname = False
        assert stranger.serial() == own.serial()

    def test_a_new_pair_is_taken_up_once_both_files_are_there(self, secure, authority):
        served = [
            shutil.copy(secure.settings[s], secure.folder) for s in ["tls.certificate", "tls.key"]
        ]
        secure.start(dict(zip(["tls.certificate", "tls.key"], served)))
        client, admin = HttpsClient(secure, authority.root), secure.user("root", admin=True)
        old = client.serial()
        certificate, key = authority.issue("s.example")

        shutil.copy(certificate, served[0])
        eventually(lambda: "is not the key" in str(checks_of(admin)["certificates"]["details"]))
        assert client.serial() == old
        shutil.copy(key, served[1])
        eventually(lambda: client.serial() not in (old, None))
        eventually(lambda: checks_of(admin)["certificates"]["level"] == "ok")

    def test_a_domain_that_no_file_covers_needs_attention(self, secure):
        admin = secure.start().user("root", admin=True)
        added = admin.post("/api/v1/admin/domains", {"name": "go.example"}).expect(201)
        assert added["certificate"]["status"] == "failed"
        admin.post("/api/v1/admin/domains/go.example/certificate").expect(409)
        assert checks_of(admin)["certificates"]["level"] == "failing"
        assert "go.example has no certificate" in secure.run("status", status=1).stdout
        metrics = metrics_of(secure, checked=True)
        assert 89 < metrics("tinyhop_certificate_daysleft", domain="s.example") <= 90
        assert metrics("tinyhop_certificate_overdue", domain="s.example") == 0
        assert metrics("tinyhop_certificate_overdue", domain="go.example") == 1

    @pytest.mark.sqlite
    def test_what_is_wrong_is_named_before_a_database_is_made(self, secure, authority, tmp_path):
        certificate, key = secure.settings["tls.certificate"], secure.settings["tls.key"]
        (tmp_path / "short.pem").write_text(certificate.read_text()[:-200])
        locked = f"openssl pkey -in {key} -aes128 -passout pass:secret -out {tmp_path}/locked.key"
        subprocess.run(locked.split(), check=True)
        for pair, cause in {
            ("nowhere.pem", key): "tls.certificate nowhere.pem: cannot read the file",
            (key, certificate): "holds no certificate",
            ("short.pem", key): "cut short",
            (certificate, "locked.key"): "without a passphrase",
            (certificate, authority.issue("b.example")[1]): "is not the key",
            authority.issue("weak.example", key="rsa:1024"): "too weak",
            (certificate, ""): "one file for each",
        }.items():
            secure.settings["tls.certificate"], secure.settings["tls.key"] = pair
            assert cause in secure.run("serve", status=1).stderr
        assert not (tmp_path / "tinyhop.db").exists()


class TestThePlainListener:
    def test_a_link_leads_to_its_target_in_one_hop(self, secure, connect):
        ana = connect()
        ana.shorten(URL, code="a")
        assert [secure.public.visit("a").location for _ in ["uncached", "cached"]] == 2 * [URL]
        secure.public.visit("unknown").expect(404)
        eventually(lambda: ana.get("/api/v1/links/a").expect(200)["clicks"] == 2)

    def test_probes_and_root_files_answer_as_before(self, secure, connect, tmp_path):
        (tmp_path / "root/.well-known/acme-challenge").mkdir(parents=True)
        (tmp_path / "root/.well-known/acme-challenge/certbots").write_text("proof")
        connect({"server.root_folder": "root"})
        for path in "/healthz", "/readyz", "/robots.txt", "/.well-known/acme-challenge/certbots":
            assert secure.public.send("GET", path).status == 200
        assert secure.public.send("GET", "/.well-known/acme-challenge/other").status == 404
        secure.settings["server.listen"] = secure.public.origin.removeprefix("http://")
        secure.run("healthcheck")

    @pytest.mark.parametrize("base", ["", "/go"])
    def test_all_else_is_sent_to_https_on_a_host_of_its_own(self, secure, connect, base):
        ana = connect({"server.base_url": "https://s.example:8443" + base})
        ana.shorten(URL, code="locked", password="open sesame")
        ana.shorten(URL, code="once", max_visits=1)
        paths = ["/", "/_/links", "/once+", "/api/v1/links?q=a%20b", "/once?token=1"]
        for path in paths + 2 * ["/locked", "/once"]:
            reply = secure.public.send("GET", path, headers=HTML | {"Host": "evil.example"})
            assert (reply.status, reply.location) == (308, f"https://s.example:8443{base}{path}")
        assert secure.public.send("POST", "/shorten", "url=example.com").status == 308
        assert ana.get("/api/v1/links/once").expect(200)["clicks"] == 0

        secure.run("domain", "add", "go.example")
        other = secure.public.with_headers({"Host": "go.example"})
        eventually(lambda: other.send("GET", "/").location == f"https://go.example:8443{base}/")

    def test_credentials_are_refused_and_do_nothing(self, secure, connect):
        ana = connect()
        ana.shorten(URL, code="locked", password="open sesame")
        key = ana.headers["Authorization"].split()[1]
        plain, signed = secure.public, secure.public.with_headers(ana.headers)
        for reply in [
            signed.send("GET", "/api/v1/links"),
            signed.send("DELETE", "/locked"),
            plain.send("POST", "/api/v1/login", json.dumps({"name": "ana", "password": "x"})),
            plain.send("POST", "/locked", "password=open+sesame"),
            plain.send("GET", f"/yourls-api.php?action=stats&signature={key}"),
        ]:
            assert "https://s.example" in reply.expect(403)["detail"]
        assert ana.get("/api/v1/links/locked").expect(200)["status"] == "active"
        stale = plain.send("GET", "/", headers={"Cookie": "tinyhop_session=old"})
        assert stale.status == 308

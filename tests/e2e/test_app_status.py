"""The web application's views of certificates, backups and the rest of the service's status."""

import pytest
from https import Authority
from test_webhooks import no_proxy, receiver  # noqa: F401
from web_app import App, add_user

pytestmark = pytest.mark.browser

TLS = {"tls.listen": "127.0.0.1:0", "server.base_url": "https://s.example"}
STATE = "dialog .badge"
CHECKS = "article :is(h2, .badge)"


@pytest.fixture
def open_app(tinyhop, browser):
    """Starts a server with those settings, and signs an admin in."""

    def start(settings, view):
        add_user(tinyhop.start(settings), "root", "--admin")
        app = App(browser, tinyhop.admin, "root")
        app.show(view)
        return app

    return start


def add_domain(app, name):
    app.click("New domain")
    app.fill("Domain", name)
    app.click("Add domain")
    app.shows("dialog h2", [name])


def certificates_are(app, states):
    app.shows("td[data-heading=Certificate]", states)


def test_a_new_domain_shows_its_record_and_then_its_certificate(pebble, open_app):
    pebble.start().names.point("go.example", "127.0.0.2")
    app = open_app(pebble.settings(), "admin/domains")
    add_domain(app, "go.example")
    assert app.texts(".dns-record pre") == ["CNAME", "go.example", "s.example"]
    app.see("copy the A and AAAA records of s.example")
    app.click("Copy the value")
    app.wait(lambda: app.clipboard() == "s.example")

    app.shows(STATE, ["Failed"])
    assert "127.0.0.2" in app.find("dialog .notice.danger").text
    app.see("port 80")
    app.see("Next attempt")
    app.check_usable()

    pebble.names.point("go.example", "127.0.0.1")
    app.click("Try again")
    app.shows(STATE, ["Valid"])
    app.see("Renewal")
    assert app.all("button", "Try again") == []
    app.submit("Close")
    certificates_are(app, ["Valid", "Valid"])
    app.check_usable()


def test_the_list_follows_certificates_and_a_retry_says_how_long_to_wait(tinyhop, open_app):
    app = open_app(TLS, "admin/domains")
    certificates_are(app, ["Failed"])
    # As after an authority's own Retry-After. The new version makes an attempt under way lose.
    later = "(SELECT max(next_at) + 3600000 FROM certificates)"
    tinyhop.sql(
        f"""UPDATE certificates SET next_at = {later}, allowed_at = {later},
            version = version + 1"""
    )
    tinyhop.run("domain", "add", "printer.lan")
    certificates_are(app, ["Failed", "None"])
    app.act("printer.lan", "DNS and certificate")
    app.see("no public authority certifies such a name")
    app.submit("Close")

    app.expect_status(429)
    app.act("s.example", "Certificate")
    app.shows(STATE, ["Failed"])
    assert app.texts(".dns-record") == []
    app.click("Try again")
    assert "allow no attempt for another 6" in app.find("dialog [role=alert]").text
    app.check_usable()


def test_certificate_files_are_not_ordered_again(open_app, tmp_path):
    chain, key = Authority(tmp_path / "authority").issue("s.example")
    app = open_app(TLS | {"tls.certificate": chain, "tls.key": key}, "admin/domains")
    app.expect_status(409)
    add_domain(app, "go.example")
    app.see("No file of tls.certificate is for this name.")
    assert "port 80" not in app.text
    app.click("Try again")
    app.see("Certificates come from the files of tls.certificate")
    app.submit("Close")
    certificates_are(app, ["Valid", "Failed"])


def test_behind_a_proxy_a_domain_has_only_its_record(admin_app):
    app = admin_app
    app.show("admin/domains")
    assert app.menu_of("127.0.0.1") == ["Edit", "Show links"]
    add_domain(app, "go.example")
    app.submit("Close")
    app.act("go.example", "DNS record")
    app.shows(".dns-record pre", ["A", "go.example", "127.0.0.1"])
    app.see("leaves TLS to a proxy")
    assert "apex" not in app.text
    assert "Certificate" not in app.texts("th")


@pytest.mark.main_flow
def test_the_worst_check_comes_first_and_leads_to_its_view(receiver, open_app):  # noqa: F811
    app = open_app(TLS, "admin/status")
    app.wait(lambda: app.texts(CHECKS)[:2] == ["Certificates", "Failing"])
    app.see("s.example has no certificate")
    assert app.all("button", "Back up now") == app.all("a", "Open Webhooks") == []

    receiver.status = 500
    webhook = app.api.post("/api/v1/admin/webhooks", {"url": receiver.url}).expect(201)
    app.api.post(f"/api/v1/admin/webhooks/{webhook['id']}/ping")
    app.see("Deliveries to 1 webhook are failing")
    levels = app.texts("article .badge")
    assert levels == sorted(levels, key=["Failing", "Warning", "OK"].index)
    app.check_usable()
    app.click("Open Webhooks")
    app.find("h1", "Webhooks")
    app.click("Status")
    app.click("Open Domains")
    app.find("h1", "Domains")


@pytest.mark.sqlite
def test_a_backup_is_made_on_request_or_says_why_not(open_app, tmp_path):
    folder = tmp_path / "disk/backups"
    app = open_app({"backup.url": f"file:{folder}"}, "admin/status")
    app.click("Back up now")
    app.see("The last attempt went wrong: cannot make")
    assert app.texts(CHECKS)[:2] == ["Backup", "Failing"]

    folder.parent.mkdir()
    app.click("Back up now")
    name = app.find("article code").text
    assert (folder / name).exists()
    assert "went wrong" not in app.text
    app.check_usable()

"""What an admin is told needs attention."""

import json

import pytest
from harness import eventually
from postgres import free_port

STATUS = "/api/v1/admin/status"


def check(admin, name):
    [found] = [one for one in admin.get(STATUS).expect(200)["checks"] if one["name"] == name]
    return found


def test_only_an_admin_sees_it_and_a_command_gives_the_stored_part(server, admin, ana):
    server.admin.get(STATUS).expect(401)
    server.admin.with_headers(ana.headers).get(STATUS).expect(401)
    checks = admin.get(STATUS).expect(200)["checks"]
    assert [one["name"] for one in checks] == ["certificates", "backup", "disk", "queues", "proxy"]
    assert json.loads(server.run("status", "--json").stdout)["checks"][:2] == checks[:2]
    admin.post("/api/v1/admin/backups").expect(409)
    admin.post("/api/v1/admin/domains/127.0.0.1/certificate").expect(409)


@pytest.mark.sqlite
def test_no_backups_are_a_warning(admin):
    assert check(admin, "backup")["level"] == "warning"


@pytest.mark.postgres
def test_postgresql_is_left_to_its_own_tools(server, admin):
    assert "own tools" in check(admin, "backup")["summary"]
    assert "pg_dump" in server.run("backup", status=1).stderr
    assert "pg_restore" in server.run("restore", status=1).stderr
    assert "pg_dump" in server.run("--set", "backup.url=file:b", "serve", status=1).stderr


def test_a_proxy_that_is_not_trusted_is_named(tinyhop):
    admin = tinyhop.start({"server.trusted_proxies": "127.0.0.2"}).user("root", admin=True)
    forwarded = tinyhop.public.with_headers({"X-Forwarded-For": "192.0.2.7"})
    forwarded.at("127.0.0.2").visit("a")
    assert check(admin, "proxy")["level"] == "ok"
    forwarded.at("127.0.0.3").visit("a")
    proxy = check(admin, "proxy")
    assert proxy["level"] == "warning" and "127.0.0.3" in proxy["summary"]


def test_a_failing_webhook_shows_among_the_queues(admin, ana):
    assert check(admin, "queues")["level"] == "ok"
    webhook = {"url": f"http://127.0.0.1:{free_port()}/", "events": ["link.created"]}
    admin.post("/api/v1/admin/webhooks", webhook).expect(201)
    ana.shorten("https://example.com/")
    eventually(lambda: "1 event waiting" in str(check(admin, "queues")["details"]))


@pytest.mark.sqlite
def test_a_disk_that_fills_up_is_failing(tinyhop):
    credentials = tinyhop.start().user("root", admin=True).headers
    tinyhop.stop()
    inside = tinyhop.start_with_small_disk(20, {"database.url": "sqlite:small/tinyhop.db"})
    admin = tinyhop.admin.with_headers(credentials)
    assert check(admin, "disk")["level"] == "ok"
    (inside / "small/crowd").write_bytes(bytes(18 << 20))
    assert check(admin, "disk")["level"] == "failing"

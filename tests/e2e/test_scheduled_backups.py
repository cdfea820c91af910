"""Backups to a folder that `backup.url` names."""

import sqlite3
import subprocess
from contextlib import closing

import pytest
from harness import eventually
from monitoring import metrics_of
from test_backup import grow
from traffic import Traffic, stock

pytestmark = pytest.mark.sqlite

URL = "https://example.com/a/private/page"


@pytest.fixture
def vault(tinyhop, tmp_path):
    tinyhop.settings["backup.url"] = f"file:{tmp_path}/vault"
    return tmp_path / "vault"


def names_in(vault):
    return sorted(file.name for file in vault.glob("tinyhop-*"))


def backups_of(admin):
    return admin.get("/api/v1/admin/status").expect(200)["backups"]


def test_the_schedule_keeps_the_newest_of_its_own_database(tinyhop, vault):
    vault.mkdir()
    foreign = ["tinyhop-20200101T000000.000Z-00000000.db.zst", "tinyhop-notes.txt"]
    for name in foreign:
        (vault / name).write_text("precious")
    tinyhop.start({"backup.interval": "1s", "backup.keep": 2}).user("ana").shorten(URL)
    eventually(lambda: len(tinyhop.logged("made a backup")) >= 3, timeout=30)
    tinyhop.stop()
    newest = [event["name"] for event in tinyhop.logged("made a backup")][-2:]
    assert names_in(vault) == sorted(foreign + newest)

    subprocess.run(["zstd", "-qd", vault / newest[-1], "-o", vault / "plain"], check=True)
    with closing(sqlite3.connect(vault / "plain")) as database:
        assert database.execute("SELECT target FROM links").fetchall() == [(URL,)]


def test_neither_a_blank_database_nor_a_restart_adds_a_backup(tinyhop, vault):
    def wait_two_turns():
        start = metrics_of(tinyhop)("process_uptime_seconds")
        eventually(lambda: metrics_of(tinyhop)("process_uptime_seconds") > start + 2.2, pause=0.1)

    tinyhop.start()
    wait_two_turns()
    assert not vault.exists()
    tinyhop.run("user", "add", "ana")
    eventually(lambda: tinyhop.logged("made a backup"))
    tinyhop.stop()
    tinyhop.start()
    wait_two_turns()
    assert len(names_in(vault)) == 1
    assert 2 < metrics_of(tinyhop, checked=True)("tinyhop_backup_age_seconds") < 60


@pytest.mark.concurrency
def test_an_admin_can_ask_for_one_under_load(tinyhop, vault):
    server = tinyhop.start({"limits.enabled": "false", "backup.passphrase": "open sesame"})
    admin, ana = server.user("root", admin=True), server.user("ana")
    first = eventually(lambda: backups_of(admin)["last"], timeout=60, pause=0.1)
    with Traffic(ana, stock(ana, 1000)) as traffic:
        assert admin.post("/api/v1/admin/backups").expect(202)["running"]
        eventually(lambda: not backups_of(admin)["running"], timeout=60, pause=0.1)
    assert traffic.failures == []
    last = backups_of(admin)["last"]
    assert names_in(vault) == [first["name"], last["name"]]
    assert (vault / last["name"]).stat().st_size == last["size"]
    assert (vault / last["name"]).read_bytes().startswith(b"tinyhop-backup-1")
    audit = admin.get("/api/v1/admin/audit", params={"action": "backup.create"}).expect(200)
    assert [entry["actor"] for entry in audit["entries"]] == ["root", "(schedule)"]
    assert not list(server.folder.glob("*snapshot*"))


@pytest.mark.parametrize("small", ["the vault's", "the database's"])
def test_a_full_disk_costs_no_backup_and_no_write(tinyhop, small):
    credentials = tinyhop.start().user("root", admin=True).headers
    tinyhop.stop()
    settings = {"backup.url": "file:small/vault"}
    if small == "the database's":
        settings = {"backup.url": "file:vault", "database.url": "sqlite:small/tinyhop.db"}
    inside = tinyhop.start_with_small_disk(30, settings | {"backup.keep": 1})
    admin = tinyhop.admin.with_headers(credentials)
    first = eventually(lambda: backups_of(admin)["last"])

    vault = inside / settings["backup.url"].removeprefix("file:")
    (inside / "small/crowd").write_bytes(bytes(27 << 20))
    admin.post("/api/v1/admin/backups").expect(202)
    assert "too full" in eventually(lambda: backups_of(admin)["error"])
    assert [file.name for file in vault.iterdir()] == [first["name"]]
    assert metrics_of(tinyhop)("tinyhop_backup_failing") == 1
    tinyhop.public.with_headers(credentials).shorten(URL)

    (inside / "small/crowd").unlink()
    admin.post("/api/v1/admin/backups").expect(202)
    eventually(lambda: not backups_of(admin)["error"])
    assert names_in(vault) == [backups_of(admin)["last"]["name"]] != [first["name"]]


def test_a_missing_disk_is_not_replaced_by_a_folder(tinyhop):
    tinyhop.run("user", "add", "ana")
    assert "give a FILE, or set backup.url" in tinyhop.run("backup", status=1).stderr
    tinyhop.settings["backup.url"] = "file:disk/vault"
    assert "cannot make disk/vault" in tinyhop.run("backup", status=1).stderr
    assert "cannot make disk/vault" in tinyhop.run("status", status=1).stdout


def test_what_a_crash_leaves_is_cleared_by_the_next_backup(tinyhop, vault):
    tinyhop.run("migrate", "up")
    grow(tinyhop, 400_000)
    command = [tinyhop.binary, "backup"]
    with subprocess.Popen(command, cwd=tinyhop.folder, env=tinyhop.environment()) as backup:
        eventually((tinyhop.folder / "tinyhop.db-snapshot").exists, pause=0.001)
        backup.kill()
    assert names_in(vault) == []
    assert "verified" in tinyhop.run("backup").stdout
    assert len(names_in(vault)) == 1 and not list(tinyhop.folder.glob("*snapshot*"))

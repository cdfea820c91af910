"""Backups, and what comes back from them."""

import resource
import signal
import sqlite3
import stat
import subprocess
from contextlib import closing

import pytest
from harness import Tinyhop, eventually
from traffic import Traffic, stock, targets

pytestmark = pytest.mark.sqlite


@pytest.fixture
def vault(tmp_path):
    (tmp_path / "vault").mkdir()
    return tmp_path / "vault"


def query(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


def grow(tinyhop, rows):
    query(
        tinyhop.folder / "tinyhop.db",
        f"""WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {rows})
            INSERT INTO code_pool SELECT printf('%07d', i), i FROM n""",
    )


def start_backup(tinyhop, file, before_exec=None):
    return subprocess.Popen(
        [tinyhop.binary, "backup", file],
        cwd=tinyhop.folder,
        env=tinyhop.environment(),
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=before_exec,
    )


@pytest.mark.concurrency
def test_a_backup_taken_under_load_restores_every_link_made_before_it(tinyhop, vault):
    server = tinyhop.start({"limits.enabled": "false"})
    ana = server.user("ana")
    with Traffic(ana, stock(ana, 1000)) as traffic:
        traffic.await_creations(20)
        promised = dict(traffic.links)
        server.run("backup", vault / "tinyhop.db")
        traffic.await_creations(20)
    assert traffic.failures == []
    assert [file.name for file in vault.iterdir()] == ["tinyhop.db"]
    assert stat.S_IMODE((vault / "tinyhop.db").stat().st_mode) == 0o600
    assert query(vault / "tinyhop.db", "PRAGMA integrity_check") == [("ok",)]
    kept = dict(query(vault / "tinyhop.db", "SELECT code, target FROM links"))
    assert promised.items() <= kept.items() < traffic.links.items()
    for table in ["codes", "link_totals", "link_targets"]:
        assert query(vault / "tinyhop.db", f"SELECT count(*) FROM {table}") == [(len(kept),)]

    with Tinyhop(server.binary, vault) as restored:
        restored.start({"limits.enabled": "false"})
        assert targets(restored.public, kept) == kept
        restored.public.with_headers(ana.headers).shorten("https://example.com/after")


def test_a_backup_replaces_nothing(tinyhop, vault):
    tinyhop.run("migrate", "up")
    (vault / "file").write_text("precious")
    (vault / "link").symlink_to(vault / "nowhere")
    for taken in [vault / "file", vault / "link", vault, "tinyhop.db"]:
        assert "exists already" in tinyhop.run("backup", taken, status=1).stderr
    assert (vault / "file").read_text() == "precious"
    assert sorted(file.name for file in vault.iterdir()) == ["file", "link"]


def test_a_file_that_appears_during_a_backup_is_not_replaced(tinyhop, vault):
    tinyhop.run("migrate", "up")
    grow(tinyhop, 400_000)
    with start_backup(tinyhop, vault / "copy") as backup:
        eventually(lambda: list(vault.iterdir()))
        with (vault / "copy").open("x") as rival:
            rival.write("precious")
        assert "exists already" in backup.stderr.read()
    assert [file.read_text() for file in vault.iterdir()] == ["precious"]


@pytest.mark.parametrize(
    "file, cause",
    [("", "name of a new file"), ("no/such", "No such file")],
)
def test_a_backup_needs_a_file_that_it_can_make(tinyhop, file, cause):
    tinyhop.run("migrate", "up")
    assert cause in tinyhop.run("backup", file, status=1).stderr


def test_any_file_name_is_only_a_name(tinyhop, tmp_path):
    tinyhop.run("user", "add", "ana")
    (tmp_path / "file:it's ?").mkdir()
    tinyhop.run("backup", "file:it's ?/é.db")
    assert query(tmp_path / "file:it's ?/é.db", "SELECT name FROM accounts") == [("ana",)]


def test_a_backup_neither_creates_nor_migrates_the_database(tinyhop, vault):
    assert "there is no database" in tinyhop.run("backup", vault / "copy", status=1).stderr
    tinyhop.run("migrate", "up")
    tinyhop.run("migrate", "down", "--yes")
    tinyhop.run("backup", vault / "copy")
    assert "pending" in tinyhop.run("migrate", "status").stdout


def test_a_backup_that_runs_out_of_space_leaves_nothing(tinyhop, vault):
    def limit_file_size():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

    tinyhop.run("migrate", "up")
    grow(tinyhop, 20_000)
    with start_backup(tinyhop, vault / "copy", limit_file_size) as backup:
        assert "no backup was made" in backup.stderr.read()
    assert (backup.returncode, list(vault.iterdir())) == (1, [])


def test_an_interrupted_backup_leaves_nothing(tinyhop, vault):
    def leave_a_signal_pending():
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
        signal.raise_signal(signal.SIGTERM)

    tinyhop.run("migrate", "up")
    grow(tinyhop, 20_000)
    with start_backup(tinyhop, vault / "copy", leave_a_signal_pending) as backup:
        assert "interrupted" in backup.stderr.read()
    assert (backup.returncode, list(vault.iterdir())) == (1, [])


def test_a_damaged_database_gives_no_backup(tinyhop, vault):
    tinyhop.run("migrate", "up")
    grow(tinyhop, 400_000)  # Past the size that is checked on opening.
    with (tinyhop.folder / "tinyhop.db").open("r+b") as file:
        file.seek(-20 * 4096, 2)
        file.write(b"\xff" * 4096)
    assert "malformed" in tinyhop.run("backup", vault / "copy", status=1).stderr
    assert list(vault.iterdir()) == []


def test_a_damaged_value_gives_no_backup_that_a_restore_would_refuse(tinyhop, vault):
    tinyhop.run("migrate", "up")
    grow(tinyhop, 400_000)
    database = tinyhop.folder / "tinyhop.db"
    query(database, "INSERT INTO secrets VALUES ('marked', 'value')")
    # In the row's header, a text of five bytes becomes a blob of five.
    database.write_bytes(database.read_bytes().replace(b"\x17markedvalue", b"\x16markedvalue"))
    assert "non-TEXT value" in tinyhop.run("backup", vault / "copy", status=1).stderr
    assert list(vault.iterdir()) == []

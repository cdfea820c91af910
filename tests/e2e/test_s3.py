"""Backups to a real S3 service, which is rclone's."""

import socket
import sqlite3
import threading
from contextlib import closing, suppress
from pathlib import Path

import pytest
from daemons import Daemon
from harness import Tinyhop, eventually
from pebble import is_listening
from postgres import free_port
from traffic import stock, targets

pytestmark = [pytest.mark.deep, pytest.mark.sqlite]


class S3(Daemon):
    """Its one bucket is on a disk of 100 MB."""

    def __init__(self):
        super().__init__()
        self.port = free_port()
        (self.folder / "disk").mkdir()

    def command(self):
        mount = f"cd {self.folder} && mount -t tmpfs -o size=100m none disk && mkdir disk/bucket"
        prefix = [
            "unshare",
            "--map-root-user",
            "--mount",
            "sh",
            "-c",
            f'{mount} && exec "$@"',
            "sh",
        ]
        options = f"--addr 127.0.0.1:{self.port} --auth-key tinyhop,the-secret"
        options += " --config= --cache-dir cache"
        return [*prefix, "rclone", "serve", "s3", *options.split(), "disk"]

    def is_ready(self):
        return is_listening(self.port)

    def disk(self):
        return Path(f"/proc/{self.process.pid}/cwd/disk")

    def objects(self):
        return sorted(file.name for file in self.disk().glob("bucket/links/daily/*"))


class Cable:
    """Leads to a port, and cuts each connection at the moment that `allowance` runs out."""

    def __init__(self, port):
        self.target = ("127.0.0.1", port)
        self.allowance = float("inf")  # Bytes from clients.
        self.mends = False  # After the first cut.
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self.accept, daemon=True).start()

    def accept(self):
        with suppress(OSError):
            while True:
                client, server = self.listener.accept()[0], socket.create_connection(self.target)
                for way in (client, server, True), (server, client, False):
                    threading.Thread(target=self.carry, args=way, daemon=True).start()

    def carry(self, source, sink, counts):
        with suppress(OSError), source:
            while piece := source.recv(65536):
                self.allowance -= len(piece) * counts
                if counts and self.allowance < 0:
                    self.allowance = float("inf") if self.mends else 100_000
                    break
                sink.sendall(piece)
            sink.shutdown(socket.SHUT_RDWR)


@pytest.fixture
def s3(tinyhop):
    with S3() as service:
        tinyhop.settings |= {
            "backup.url": "s3://bucket/links/daily/",
            "backup.endpoint": f"http://127.0.0.1:{service.start().port}",
            "backup.access_key": "tinyhop",
            "backup.secret_key": "the-secret",
            "backup.passphrase": "correct horse",
            "backup.keep": 1,
        }
        yield service


def add_noise(tinyhop, megabytes):
    """So that a backup has several parts."""
    with closing(sqlite3.connect(tinyhop.folder / "tinyhop.db")) as database, database:
        row = "INSERT INTO secrets VALUES (?, hex(randomblob(1 << 20)))"
        database.executemany(row, [(f"noise{number}",) for number in range(megabytes)])


def test_an_empty_machine_comes_back_from_the_bucket(tinyhop, s3, tmp_path):
    ana = tinyhop.start().user("ana")
    [first] = eventually(lambda: tinyhop.logged("made a backup"))
    links = stock(ana, 100)
    add_noise(tinyhop, 36)
    tinyhop.run("backup")
    [second] = s3.objects()
    assert second != first["name"]
    assert b"example.com" not in (s3.disk() / "bucket/links/daily" / second).read_bytes()

    (tmp_path / "new").mkdir()
    with Tinyhop(tinyhop.binary, tmp_path / "new") as empty:
        empty.settings = tinyhop.settings
        empty.run("restore")
        assert targets(empty.start().public, links) == links


def test_wrong_keys_and_places_are_named(tinyhop, s3):
    tinyhop.run("migrate", "up")
    for setting, cause in {
        "backup.secret_key=wrong": "check backup.access_key, backup.secret_key",
        "backup.access_key=wrong": "check backup.access_key, backup.secret_key",
        "backup.url=s3://other": "NoSuchBucket",
        "backup.passphrase=": "backup.passphrase: must be set",
        f"backup.endpoint=http://127.0.0.1:{free_port()}": "did not answer",
    }.items():
        assert cause in tinyhop.run("backup", "--set", setting, status=1).stderr
    assert s3.objects() == []


def test_a_cut_upload_is_tried_again_and_never_costs_the_last_backup(tinyhop, s3):
    cable = Cable(s3.port)
    with cable.listener:
        tinyhop.settings["backup.endpoint"] = cable.url
        tinyhop.run("migrate", "up")
        tinyhop.run("backup")
        good = s3.objects()
        add_noise(tinyhop, 36)

        cable.allowance = 20 << 20
        assert "did not answer" in tinyhop.run("backup", status=1).stderr
        assert s3.objects() == good

        cable.allowance, cable.mends = 20 << 20, True
        tinyhop.run("backup")
        assert len(s3.objects()) == 1 and s3.objects() != good


def test_a_full_bucket_keeps_the_last_backup(tinyhop, s3):
    tinyhop.run("migrate", "up")
    tinyhop.run("backup")
    good = s3.objects()
    add_noise(tinyhop, 5)
    (s3.disk() / "crowd").write_bytes(bytes(98 << 20))
    assert "S3 service answered 5" in tinyhop.run("backup", status=1).stderr
    assert s3.objects() == good

"""Bringing a database back, and what must not happen again afterwards."""

import gzip
import subprocess
from pathlib import Path

import pytest
from harness import Tinyhop
from postgres import psql
from traffic import stock, targets

URL = "https://example.com/page"
GENERATORS = [
    {"generator.type": "counter"},
    {"generator.type": "feistel", "generator.key": "sixteen characters"},
    {"generator.type": "pool", "generator.pool_order": "ascending"},
    {"generator.type": "pool"},
]
sqlite = pytest.mark.sqlite


@pytest.fixture
def empty(tinyhop, tmp_path):
    """Another machine with the same settings, which it shares, and no database."""
    (tmp_path / "new").mkdir()
    with Tinyhop(tinyhop.binary, tmp_path / "new") as instance:
        instance.settings = tinyhop.settings
        yield instance


def files_of(instance):
    return sorted(file.name for file in instance.folder.iterdir())


def pipe(instance, *arguments, stdin=None):
    command = [instance.binary, *arguments]
    options = {"cwd": instance.folder, "env": instance.environment(), "stdout": subprocess.PIPE}
    return subprocess.run(command, input=stdin, check=True, **options).stdout


@sqlite
@pytest.mark.parametrize("passphrase", ["", "correct horse"])
def test_an_empty_machine_comes_back_from_the_newest(tinyhop, empty, tmp_path, passphrase):
    ana = tinyhop.start().user("ana")
    tinyhop.settings |= {"backup.url": f"file:{tmp_path}/vault", "backup.passphrase": passphrase}
    assert "there is no backup at" in empty.run("restore", status=1).stderr
    tinyhop.run("backup")
    links = stock(ana, 50)
    tinyhop.run("backup")

    assert "It has 50 links" in empty.run("restore").stdout
    assert files_of(empty) == ["tinyhop.db"]
    oldest = empty.run("restore", "--list").stdout.splitlines()[-1].split()[0]
    assert targets(empty.start().public.with_headers(ana.headers), links) == links
    empty.stop()
    assert "It has 0 links" in empty.run("restore", "--name", oldest, "--replace").stdout


@sqlite
def test_every_form_of_backup_goes_through_a_file_or_a_pipe(tinyhop, empty, tmp_path):
    tinyhop.start().user("ana").shorten(URL)
    for passphrase in "", "correct horse":
        tinyhop.settings |= {"backup.url": "file:vault", "backup.passphrase": passphrase}
        tinyhop.run("backup")
    (tmp_path / "vault/plain").write_bytes(pipe(tinyhop, "backup", "-"))
    files = list((tmp_path / "vault").iterdir())
    assert len(files) == 3
    for file in files:
        assert "It has 1 link," in empty.run("restore", file, "--replace").stdout
        assert b"It has 1 link," in pipe(
            empty, "restore", "-", "--replace", stdin=file.read_bytes()
        )


@sqlite
def test_a_backup_of_the_first_release_is_restored_as_it_was(empty):
    frozen = gzip.decompress((Path(__file__).parents[1] / "frozen/0.1.0/backup.gz").read_bytes())
    pipe(empty, "restore", "-", stdin=frozen)
    assert empty.sql("SELECT max(version) FROM tinyhop_migrations") == "1"
    assert empty.start().count("links") > 0


@sqlite
def test_a_database_is_never_overwritten(server, ana):
    server.run("backup", "copy")
    ana.shorten(URL, code="later")
    assert "is in use" in server.run("restore", "copy", "--replace", status=1).stderr
    assert "is in use" in server.run("restore", "--finish", status=1).stderr
    server.kill()
    assert "--replace" in server.run("restore", "copy", status=1).stderr
    kept = server.run("restore", "copy", "--replace").stdout.split()[-1].rstrip(".")
    assert server.count("links") == 0
    server.settings["database.url"] = f"sqlite:{kept}"
    assert server.sql("SELECT code FROM links") == "later"


@sqlite
def test_a_bad_backup_is_named_and_leaves_nothing(tinyhop, empty, tmp_path):
    stock(tinyhop.start().user("ana"), 3000)
    tinyhop.run("backup", "plain")
    for passphrase in "", "correct horse":
        tinyhop.settings |= {
            "backup.url": f"file:{tmp_path}/vault",
            "backup.passphrase": passphrase,
        }
        tinyhop.run("backup")
    plain = (tmp_path / "plain").read_bytes()
    packed, sealed = (file.read_bytes() for file in sorted((tmp_path / "vault").iterdir()))
    message = 65536 + 17

    def flipped(data):
        return data[:-9] + bytes([data[-9] ^ 1]) + data[-8:]

    for content, cause in {
        b"": "is empty",
        b"url,code\n": "no backup of tinyhop's",
        b"PGDMP": "pg_restore",
        plain[: len(plain) // 2]: "damaged or cut short",
        packed[:-1]: "cut short",
        flipped(packed): "damaged",
        sealed[:30]: "cut short",
        sealed[: 56 + message]: "cut short",
        flipped(sealed): "damaged",
        sealed + b"more": "damaged",
    }.items():
        (tmp_path / "bad").write_bytes(content)
        assert cause in empty.run("restore", tmp_path / "bad", status=1).stderr
    assert "-wal" in empty.run("restore", tmp_path / "tinyhop.db", status=1).stderr
    for passphrase, cause in ("wrong", "is not this backup's"), ("", "must be set"):
        option = f"backup.passphrase={passphrase}"
        assert cause in empty.run("restore", "--set", option, status=1).stderr
    max((tmp_path / "vault").iterdir()).unlink()
    assert "is not encrypted" in empty.run("restore", status=1).stderr
    assert files_of(empty) == []


@sqlite
@pytest.mark.parametrize("generator", GENERATORS)
@pytest.mark.parametrize("before", [0, 30])
def test_no_code_in_print_is_issued_again(tinyhop, generator, before):
    ana = tinyhop.start(generator | {"generator.length": 2}).user("ana")
    printed = set(stock(ana, before))
    tinyhop.run("backup", "copy")
    for life in "first", "second", "third":
        issued = set(stock(tinyhop.public.with_headers(ana.headers), 100, life))
        assert not issued & printed
        printed |= issued
        tinyhop.stop()
        tinyhop.run("restore", "copy", "--replace")
        tinyhop.start()


@sqlite
def test_codes_stay_short_if_the_operator_knows_how_many_were_made(tinyhop):
    ana = tinyhop.start({"generator.type": "counter", "generator.length": 2}).user("ana")
    tinyhop.run("backup", "copy")
    printed = set(stock(ana, 100))
    for _ in "first", "second":
        tinyhop.stop()
        tinyhop.run("restore", "copy", "--replace", "--links-since", "200")
        issued = set(stock(tinyhop.start().public.with_headers(ana.headers), 50))
        assert not issued & printed and set(map(len, issued)) == {2}
        printed |= issued


@sqlite
def test_a_drill_costs_the_original_no_backup(tinyhop, empty, tmp_path):
    tinyhop.settings |= {"backup.url": f"file:{tmp_path}/vault", "backup.keep": 2}
    tinyhop.run("user", "add", "ana")
    tinyhop.run("backup")
    [original] = (tmp_path / "vault").iterdir()
    empty.run("restore")
    for instance in empty, empty, tinyhop, empty:
        instance.run("backup")
    assert original.exists()
    assert "choose with --name" in empty.run("restore", "--replace", status=1).stderr


def test_what_was_handed_out_after_the_backup_opens_nothing_new(tinyhop):
    """With other tools, which on PostgreSQL are the only ones."""
    url = tinyhop.settings.get("database.url")
    tinyhop.start({"access.anonymous": "true", "generator.type": "counter"})
    kept = tinyhop.public.shorten(URL + "/kept")
    tinyhop.stop()
    database = tinyhop.folder / "tinyhop.db"
    saved = subprocess.check_output(["pg_dump", url]) if url else database.read_bytes()

    def go_on(name):
        tinyhop.start().run("user", "add", name)
        links = [tinyhop.public.shorten(f"{URL}/{name}/{number}") for number in range(3)]
        return links, tinyhop.sql(f"SELECT id FROM accounts WHERE name = '{name}'")

    lost_links, lost_account = go_on("lost")
    tinyhop.stop()
    if url:
        psql(url, "DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        subprocess.run(["psql", "-q", "-v", "ON_ERROR_STOP=1", url], input=saved, check=True)
    else:
        database.write_bytes(saved)
    assert "It has 1 link," in tinyhop.run("restore", "--finish").stdout

    new_links, new_account = go_on("new")
    assert new_account != lost_account
    for new in new_links:
        for lost in lost_links:
            assert new["code"] != lost["code"]
            holder = tinyhop.public.signed(lost["manage_token"])
            assert holder.delete(f"/api/v1/links/{new['code']}").status in (401, 404)
    for link in kept, *new_links:
        holder = tinyhop.public.signed(link["manage_token"])
        holder.delete(f"/api/v1/links/{link['code']}").expect(204)

"""The archive that runs with nothing installed. `./dev test deep archive` tries a bare system."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from harness import Tinyhop, eventually
from installed import ROOT, converts_encodings, launcher, output_of, serves_links_and_pages

pytestmark = [pytest.mark.slow, pytest.mark.sqlite]


@pytest.fixture(scope="module")
def archive(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("archive")
    output_of(ROOT / "scripts/package_archive.sh", binary.parent, folder)
    [made] = folder.iterdir()
    return made


@pytest.fixture
def unpacked(archive, tmp_path, monkeypatch):
    for name in "SSL_CERT_FILE", "TZDIR":
        monkeypatch.delenv(name, raising=False)
    folder = tmp_path.resolve() / "two words"
    folder.mkdir()
    output_of("tar", "--extract", "--no-same-owner", "--file", archive, "--directory", folder)
    [top] = folder.iterdir()
    return top


def on_another_host(folder, unpacked, *mounts):
    """The program, where each (source, target) is mounted."""
    script = "".join(f"mount --bind '{source}' {target} && " for source, target in mounts)
    namespace = "unshare", "--map-root-user", "--mount"
    return launcher(
        folder, *namespace, "sh", "-c", script + 'exec "$@"', "sh", unpacked / "tinyhop"
    )


def test_it_runs_through_a_link_on_nothing_but_its_own_libraries(unpacked, tmp_path):
    assert re.fullmatch(r"tinyhop-[\d.]+-linux-\w+", unpacked.name)
    (tmp_path / "link").symlink_to(unpacked.relative_to(tmp_path.resolve()) / "tinyhop")
    with Tinyhop(tmp_path / "link", tmp_path) as tinyhop:
        serves_links_and_pages(tinyhop.start())
        process = Path(f"/proc/{tinyhop.process.pid}")
        assert (process / "comm").read_text() == "tinyhop\n"
        loaded = re.findall(r" (/.*\.so.*)", (process / "maps").read_text())
        assert {Path(file).parent for file in loaded} == {unpacked / "lib/tinyhop"}
        assert b"TZDIR=" not in (process / "environ").read_bytes()


def test_it_carries_time_zones_and_encodings(unpacked, tmp_path):
    (tmp_path / "empty").mkdir()
    hidden = "/usr/share/zoneinfo", *Path("/usr/lib").glob("*-linux-*/gconv")
    program = on_another_host(tmp_path, unpacked, *((tmp_path / "empty", it) for it in hidden))
    with Tinyhop(program, tmp_path) as tinyhop:
        serves_links_and_pages(tinyhop.start())
        converts_encodings(tinyhop, tmp_path / "links.csv", "links.csv")


def test_it_finds_names_without_the_hosts_modules(unpacked, tmp_path):
    # `compat` is a module that every glibc comes with.
    (tmp_path / "nsswitch.conf").write_text("hosts: compat files\n")
    program = on_another_host(
        tmp_path, unpacked, (tmp_path / "nsswitch.conf", "/etc/nsswitch.conf")
    )
    with Tinyhop(program, tmp_path) as tinyhop:
        authority = {"tls.acme_directory": "https://localhost:1/dir", "tls.listen": "127.0.0.1:0"}
        tinyhop.start({"server.https": "s.example"} | authority)
        eventually(lambda: "Failed to connect to localhost" in tinyhop.log_file.read_text())
        assert "libnss" not in Path(f"/proc/{tinyhop.process.pid}/maps").read_text()


@pytest.mark.parametrize("roots", ["ssl/ca-bundle.pem", "two words/*/share/roots.crt"])
def test_it_trusts_the_hosts_roots_or_else_its_own(unpacked, tmp_path, pebble, roots):
    (tmp_path / "ssl").mkdir()
    settings = pebble.start().settings()
    shutil.copy(settings.pop("tls.acme_ca_file"), next(tmp_path.glob(roots), tmp_path / roots))
    program = on_another_host(tmp_path, unpacked, (tmp_path / "ssl", "/etc/ssl"))
    with Tinyhop(program, tmp_path) as tinyhop:
        tinyhop.start(settings)
        assert eventually(pebble.orders) == 1


def test_it_has_public_roots_and_the_licences(unpacked):
    roots = (unpacked / "share/roots.crt").read_text().count("BEGIN CERTIFICATE")
    assert 100 < roots == len(list(Path("/usr/share/ca-certificates/mozilla").iterdir()))
    packages = re.findall(r"^\S+", (unpacked / "share/doc/debian-packages.txt").read_text(), re.M)
    assert {"libc6", "libpq5", "tzdata"} < set(packages)
    for package in "tinyhop", *packages:
        assert (unpacked / "share/doc" / package / "copyright").stat().st_size > 0
    assert (unpacked / "share/common-licenses/LGPL-2.1").exists()


def test_a_path_that_the_loader_would_split_is_refused(unpacked, tmp_path):
    program = unpacked.rename(tmp_path / "a:b") / "tinyhop"
    done = subprocess.run([program, "--version"], capture_output=True, text=True)
    assert done.returncode == 1 and "a path without :" in done.stderr

"""Each way of installing, made from the build under test and run away from the checkout."""

import os
import re
import shlex
import subprocess
import tarfile
from pathlib import Path

import pytest
import yaml
from harness import Tinyhop

pytestmark = [pytest.mark.slow, pytest.mark.sqlite]

ROOT = Path(__file__).parents[2]
RUNTIME = "libgcc_s.so.1", "libstdc++.so.6"


def output_of(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def launcher(folder, *command):
    """A program that the harness can take for the binary."""
    script = folder / "launch"
    script.write_text(f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n')
    script.chmod(0o755)
    return script


def serves_links_and_pages(server):
    ana = server.user("ana")
    ana.shorten("https://bücher.example/", code="books")
    assert ana.visit("books").location == "https://xn--bcher-kva.example/"
    for zone in "Asia/Kathmandu", "Asia/Calcutta", "Europe/Kiev":
        ana.get("/api/v1/links/books/stats", params={"tz": zone}).expect(200)
    home = server.public.send("GET", "/", headers={"Accept": "text/html"})
    assets = re.findall(r'(?:href|src)="(/_/[^"]+\.(?:css|js)[^"]*)"', home.body.decode())
    assert home.status == 200 and assets
    assert {server.public.send("GET", asset).status for asset in assets} == {200}
    server.settings["server.listen"] = server.public.origin.removeprefix("http://")
    server.run("healthcheck")


def credits_header_only_libraries(root):
    notices = (root / "usr/share/doc/tinyhop/copyright").read_text()
    for holder in "University of Cincinnati", "Mapbox":
        assert holder in notices


def carries_the_compilers_runtime(root, run_path):
    libraries = [root / "usr/lib/tinyhop" / name for name in RUNTIME]
    binary = root / "usr/bin/tinyhop"
    assert output_of("patchelf", "--print-rpath", binary).strip() == run_path
    assert sorted(file for name in RUNTIME for file in root.rglob(name)) == libraries
    assert "Runtime\nLibrary Exception" in (root / "usr/share/doc/tinyhop/copyright").read_text()
    compiler = output_of(os.environ.get("CXX", "c++"), "-print-libgcc-file-name").strip()
    for file in binary, *libraries:
        assert ".symtab" not in output_of("readelf", "--sections", file)
        for folder in ROOT, Path(compiler).resolve().parent:
            assert bytes(folder) + b"/" not in file.read_bytes()


def runs_on_the_carried_runtime(server, root):
    mapped = Path(f"/proc/{server.process.pid}/maps").read_text()
    loaded = set(re.findall(r"/.*/lib(?:stdc\+\+|gcc_s)\..*", mapped))
    assert loaded == {str(root.resolve() / "usr/lib/tinyhop" / name) for name in RUNTIME}


def test_cmake_install(binary, tmp_path):
    output_of("cmake", "--install", binary.parent, "--prefix", tmp_path / "prefix")
    output_of(ROOT / "scripts/bundle_runtime.sh", tmp_path / "prefix")
    with Tinyhop(tmp_path / "prefix/bin/tinyhop", tmp_path) as tinyhop:
        serves_links_and_pages(tinyhop.start())
        manual = tmp_path / "prefix/share/man/man1/tinyhop.1"
        commands = manual.read_text().split(".SH COMMANDS")[1].split(".SH")[0]
        documented = set(re.findall(r"^\.BI? (\w+)", commands, re.MULTILINE))
        offered = set(re.findall(r"\n  (\w+) ", tinyhop.run("--help").stdout))
        assert {"serve"} < documented == offered


def test_the_debian_package(binary, tmp_path):
    output_of(ROOT / "scripts/package_deb.sh", binary.parent, tmp_path)
    [package] = tmp_path.glob("tinyhop_*.deb")
    depends = output_of("dpkg-deb", "--field", package, "Depends")
    assert "libsqlite3-0" in depends and "libstdc++" not in depends
    root = tmp_path / "root"
    output_of("dpkg-deb", "--extract", package, root)
    credits_header_only_libraries(root)
    carries_the_compilers_runtime(root, "$ORIGIN/../lib/tinyhop")
    assert "URL shortener" in output_of("man", "-l", root / "usr/share/man/man1/tinyhop.1.gz")
    unit = root / "lib/systemd/system/tinyhop.service"
    output_of("systemd-analyze", "security", "--offline=true", "--threshold=20", unit)

    settings = root / "etc/tinyhop/tinyhop.toml"
    program = launcher(tmp_path, root / "usr/bin/tinyhop", "--config", settings)
    with Tinyhop(program, tmp_path) as tinyhop:
        assert "/var/lib/tinyhop/" in tinyhop.run("config").stdout
        limits = {"limits.lookups_per_minute": 1}
        server = tinyhop.start({"database.url": "sqlite:own.db"} | limits)
        serves_links_and_pages(server)
        runs_on_the_carried_runtime(server, root)
        for visitor in "192.0.2.1", "192.0.2.2":  # Told apart only if the proxy is trusted.
            proxy = server.public.with_headers({"X-Forwarded-For": visitor})
            proxy.get("/api/v1/resolve/books").expect(200)


def test_the_images_file_system(binary, tmp_path):
    output_of(ROOT / "scripts/package_image.sh", binary.parent, tmp_path)
    archive, root = tmp_path / "tinyhop-rootfs.tar.gz", tmp_path / "root"
    assert archive.stat().st_size <= 16_000_000
    with tarfile.open(archive) as files:
        assert {(file.name, file.uid) for file in files if file.uid != 0} == {("data", 65532)}
    root.mkdir()
    output_of("tar", "--extract", "--no-same-owner", "--file", archive, "--directory", root)
    credits_header_only_libraries(root)
    carries_the_compilers_runtime(root, "/usr/lib/tinyhop")

    as_its_user = ["--user", "--map-user=65532", "--map-group=65532"]
    program = launcher(tmp_path, "unshare", *as_its_user, f"--root={root}", "/usr/bin/tinyhop")
    with Tinyhop(program, tmp_path) as tinyhop:
        server = tinyhop.start()
        serves_links_and_pages(server)
        runs_on_the_carried_runtime(server, root)
        for encoding in "windows-1252", "utf-16", "cp932", "gbk", "big5", "cp949", "macintosh":
            rows = "url\nhttps://example.com/\n".encode(encoding)
            (root / "tmp/links.csv").write_bytes(rows)
            server.run("import", "/tmp/links.csv", "--encoding", encoding)
    assert (root / "data/tinyhop.db").exists()


def test_compose_and_kubernetes_give_only_settings_that_exist(tinyhop, monkeypatch):
    compose = yaml.safe_load((ROOT / "deploy/compose/compose.yaml").read_text())
    kustomization = yaml.safe_load((ROOT / "deploy/kubernetes/kustomization.yaml").read_text())
    deployment, *_ = yaml.safe_load_all((ROOT / "deploy/kubernetes/tinyhop.yaml").read_text())
    in_compose = {
        name: re.sub(r"\$\{\w+(?::-(.*?)|.*?)\}", lambda found: found[1] or "secret", value)
        for name, value in compose["services"]["tinyhop"]["environment"].items()
    }
    [config_map] = kustomization["configMapGenerator"]
    in_kubernetes = dict(literal.split("=") for literal in config_map["literals"])
    [container] = deployment["spec"]["template"]["spec"]["containers"]
    in_kubernetes |= {secret["name"]: in_compose[secret["name"]] for secret in container["env"]}

    for environment in in_compose, in_kubernetes:
        monkeypatch.setattr(tinyhop, "environment", environment.copy)
        shown = tinyhop.run("config", "--config", ROOT / "deploy/image/tinyhop.toml").stdout
        assert "@postgres/tinyhop" in shown

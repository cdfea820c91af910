"""Each way of installing, made from the build under test and run away from the checkout."""

import os
import re
import subprocess
import tarfile
from pathlib import Path

import pytest
import yaml
from harness import Tinyhop, eventually
from https import Authority
from installed import ROOT, converts_encodings, launcher, output_of, serves_links_and_pages

pytestmark = [pytest.mark.slow, pytest.mark.sqlite]

RUNTIME = "libgcc_s.so.1", "libstdc++.so.6"
AS_A_USER = "unshare", "--user", "--map-user=65532", "--map-group=65532"


def in_own_network(setup, capabilities):
    """Runs a command as a user with only those capabilities, where there is only loopback."""
    limits = [f"--{kind}=-all{capabilities}" for kind in ("inh-caps", "ambient-caps")]
    script = f'ip link set lo up && {setup} && exec "$@"'
    return [*AS_A_USER, "--keep-caps", "--net", "sh", "-c", script, "sh", "setpriv", *limits]


def start_in(network, tinyhop):
    """Without the harness's clients, which are outside that network."""
    tinyhop.log_file = tinyhop.folder / "server.log"
    command = [*network, tinyhop.binary, "serve"]
    with tinyhop.log_file.open("wb") as log:
        process = subprocess.Popen(
            command, cwd=tinyhop.folder, env=tinyhop.environment(), stderr=log
        )
    eventually(lambda: tinyhop.logged("listening") or process.poll() is not None, timeout=60)
    tinyhop.process = process if process.poll() is None else None
    return tinyhop.log_file.read_text()


def with_certificate(tinyhop, folder, seen_as):
    """Leaves the listeners to the package's settings, and returns the root to trust."""
    authority = Authority(folder)
    chain, key = authority.issue("s.example")
    tinyhop.settings = {"tls.certificate": seen_as / chain.name, "tls.key": seen_as / key.name}
    return authority.root


def serves_ports_80_and_443(server, root, capabilities):
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    assert f"CapEff:\t{capabilities:016x}" in status
    inside = "nsenter", f"-t{server.process.pid}", "--user", "--net", "--preserve-credentials"
    assert output_of(*inside, "id", "--user") == "65532\n"
    made = server.run("shorten", "https://example.com/", "--code", "hello").stdout
    assert made == "https://s.example/hello\n"
    curl = "curl", "-fsS", "--noproxy", "*", "--connect-to", "::127.0.0.1:", "--cacert", root
    for url in "http://s.example/hello", "https://s.example/hello":
        assert output_of(*inside, *curl, "-w", "%{redirect_url}", url) == "https://example.com/"
    return inside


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


@pytest.fixture(scope="module")
def package(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("package")
    output_of(ROOT / "scripts/package_deb.sh", binary.parent, folder)
    [made] = folder.glob("tinyhop_*.deb")
    return made


@pytest.fixture(scope="module")
def image(binary, tmp_path_factory):
    folder = tmp_path_factory.mktemp("image")
    output_of(ROOT / "scripts/package_image.sh", binary.parent, folder)
    return folder / "tinyhop-rootfs.tar.gz"


def unpack(image, root):
    root.mkdir()
    output_of("tar", "--extract", "--no-same-owner", "--file", image, "--directory", root)
    return root


def test_the_debian_package(package, tmp_path):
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


def test_the_debian_package_serves_https_from_one_setting(package, tmp_path):
    root = tmp_path / "root"
    output_of("dpkg-deb", "--extract", package, root)
    settings = root / "etc/tinyhop/tinyhop.toml"
    settings.write_text(settings.read_text().replace("# https = ", "https = "))
    unit = (root / "lib/systemd/system/tinyhop.service").read_text()
    [ambient] = re.findall(r"^AmbientCapabilities=CAP_(\w+)$", unit, re.MULTILINE)
    assert f"\nCapabilityBoundingSet=CAP_{ambient}\n" in unit

    program = launcher(tmp_path, root / "usr/bin/tinyhop", "--config", settings)
    with Tinyhop(program, tmp_path) as tinyhop:
        trusted = with_certificate(tinyhop, tmp_path / "tls", tmp_path / "tls")
        tinyhop.settings["database.url"] = "sqlite:own.db"
        assert "may not use that port" in start_in(in_own_network("true", ""), tinyhop)
        assert "serving https" in start_in(in_own_network("true", f",+{ambient.lower()}"), tinyhop)
        serves_ports_80_and_443(tinyhop, trusted, capabilities=1 << 10)


def test_the_images_file_system(image, tmp_path):
    assert image.stat().st_size <= 16 << 20
    with tarfile.open(image) as files:
        assert {(file.name, file.uid) for file in files if file.uid != 0} == {("data", 65532)}
    root = unpack(image, tmp_path / "root")
    credits_header_only_libraries(root)
    carries_the_compilers_runtime(root, "/usr/lib/tinyhop")

    program = launcher(tmp_path, *AS_A_USER, f"--root={root}", "/usr/bin/tinyhop")
    with Tinyhop(program, tmp_path) as tinyhop:
        server = tinyhop.start()
        serves_links_and_pages(server)
        runs_on_the_carried_runtime(server, root)
        converts_encodings(server, root / "tmp/links.csv", "/tmp/links.csv")
    assert (root / "data/tinyhop.db").exists()


def test_the_image_serves_https_as_compose_runs_it(image, tmp_path):
    root = unpack(image, tmp_path / "root")
    compose = yaml.safe_load((ROOT / "deploy/compose-single/compose.yaml").read_text())
    service = compose["services"]["tinyhop"]
    assert list(service["environment"]) == ["TINYHOP_SERVER_HTTPS"]
    [(name, value)] = service["sysctls"].items()
    network = in_own_network(f"echo {value} >/proc/sys/{name.replace('.', '/')}", "")

    program = launcher(tmp_path, *AS_A_USER, f"--root={root}", "/usr/bin/tinyhop")
    with Tinyhop(program, tmp_path) as tinyhop:
        trusted = with_certificate(tinyhop, root / "tls", Path("/tls"))
        tinyhop.settings["server.https"] = "s.example"
        assert "serving https" in start_in(network, tinyhop)
        inside = serves_ports_80_and_443(tinyhop, trusted, capabilities=0)
        healthcheck = *inside, program, "healthcheck"
        output_of("env", "TINYHOP_SERVER_HTTPS=s.example", *healthcheck)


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

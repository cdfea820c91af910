"""scripts/toolchain.sh, with stand-ins for the tools and for micromamba."""

import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "toolchain.sh"
TOOLS = "bash chmod flock grep ln mkdir mv rm sed sort uname".split()
CURRENT = {"c++": "echo 16.1.0", "cmake": "echo cmake version 4.4.0", "node": "echo v26.0.0"}

# Each program that it installs prints its name and arguments.
MICROMAMBA = """echo "$*" >>requests
    echo Noise on the standard output
    while [[ $1 != --prefix ]]; do shift; done
    mkdir -p "$2/bin"
    for name in cmake ctest node npm npx openssl "$(uname -m)"-conda-linux-gnu-{g++,gcc-ar}; do
      echo "#!/bin/sh\necho ${name#*-gnu-} \\"\\$@\\"" >"$2/bin/$name"
      chmod +x "$2/bin/$name"
    done"""


class System:
    def __init__(self, folder):
        self.folder = folder
        self.environment = {"PATH": str(folder), "HOME": str(folder / "a home")}
        for tool in TOOLS:
            (folder / tool).symlink_to(shutil.which(tool))
        (folder / "requests").touch()
        self.put(CURRENT)

    def put(self, programs):
        for name, source in programs.items():
            (self.folder / name).write_text(f"#!/usr/bin/env bash\n{source}\n")
            (self.folder / name).chmod(0o755)

    def run(self, *command, status=0, **variables):
        done = subprocess.run(
            command,
            cwd=self.folder,
            env=self.environment | variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        return done

    def path(self, *tools, **variables):
        return self.run(SCRIPT, *tools, **variables).stdout.strip()

    def requests(self):
        return (self.folder / "requests").read_text().splitlines()


@pytest.fixture
def system(tmp_path):
    return System(tmp_path)


@pytest.mark.parametrize("cmake", ["4.4.0", "4.10.1", "5.0.0"])
def test_tools_that_are_new_enough_are_used(system, cmake):
    system.put({"cmake": f"echo cmake version {cmake}", "micromamba": MICROMAMBA})
    assert system.path("gcc", "cmake", "node") == str(system.folder)
    assert system.requests() == []


def test_without_micromamba_each_lack_and_both_ways_are_named(system):
    system.put({"c++": "echo 9.5.0", "cmake": "echo cmake version 4.3.9"})
    (system.folder / "node").unlink()
    done = system.run(SCRIPT, "gcc", "cmake", "node", status=1)
    *lacks, ways = done.stderr.splitlines()
    assert lacks == [
        "tinyhop needs GCC 16 or later, and the PATH has 9.5.0.",
        "tinyhop needs CMake 4.4 or later, and the PATH has 4.3.9.",
        "tinyhop needs Node.js 26 or later, and the PATH has none.",
    ]
    assert "on the PATH" in ways and "micromamba" in ways and done.stdout == ""


def test_only_what_is_asked_for_and_too_old_is_installed_and_only_once(system):
    system.put({"cmake": "echo 3.25.1", "node": "echo v20.19.0", "micromamba": MICROMAMBA})
    path = system.path("gcc", "cmake")
    [request] = system.requests()
    assert request.endswith(" cmake=4.4 --override-channels --channel conda-forge")
    assert system.run("ctest", PATH=path).stdout == "ctest\n"
    assert shutil.which("openssl", path=path) is None

    (system.folder / "micromamba").unlink()
    assert system.path("gcc", "cmake") == path


def test_the_fetched_compiler_uses_the_systems_libraries(system):
    system.put({"c++": "echo 14.2.0", "micromamba": MICROMAMBA})
    path = system.path("gcc")
    compiler, *arguments = system.run("c++", "a.cpp", PATH=path).stdout.split()
    assert compiler == "g++" and {"--sysroot=/", "a.cpp"} <= set(arguments)
    assert system.run("gcc-ar", PATH=path).stdout == "gcc-ar\n"


def test_an_install_that_failed_starts_again(system):
    system.put({"node": "echo v20.19.0", "micromamba": MICROMAMBA + "; exit 1"})
    assert system.path("node", status=1) == ""
    system.put({"micromamba": MICROMAMBA})
    assert system.run("npm", PATH=system.path("node")).stdout == "npm\n"
    assert len(system.requests()) == 2


def test_the_compiler_that_cxx_names_is_never_replaced(system):
    system.put({"c++": "echo 14.2.0", "g++-16": "echo 16.2.0", "micromamba": MICROMAMBA})
    assert system.path("gcc", CXX="g++-16") == str(system.folder)
    assert "CXX names c++" in system.run(SCRIPT, "gcc", status=1, CXX="c++").stderr
    assert system.requests() == []

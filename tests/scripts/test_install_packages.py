"""scripts/install_packages.sh, on systems that stand-ins for apt and dpkg make up."""

import shutil
import subprocess
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "install_packages.sh"
TOOLS = "awk bash cat comm dirname env sed sort tr xargs".split()
PACKAGES = "# A comment on build.\n\nbuild  g++ libnew-dev|libold-dev\ntest   curl\n"

# Stand-ins for the programs that change the system are the only ones of their names on the PATH.
HARMLESS = {"sudo": 'exec "$@"', "tee": "cat", "chmod": "", "rm": ""}
APT = {
    "dpkg-query": '[[ $1 == --listfiles ]] || sed "s/^/installed /" installed',
    "apt-get": """[[ $1 == update ]] ||
        for word in "${@:2}"; do [[ $word == -* ]] || echo "$word" >>installed; done""",
    "apt-cache": """for name in "${@:2}"; do
        [[ " $OFFERED " == *" $name "* ]] && version=1.0 || version='(none)'
        printf '%s:\\n  Installed: (none)\\n  Candidate: %s\\n' "$name" "$version"; done""",
}


def install(folder, installed="", offered="", programs=APT):
    """The packages that the build group adds, and what the script says."""
    for tool in TOOLS:
        (folder / tool).symlink_to(shutil.which(tool))
    for name, source in (HARMLESS | programs).items():
        (folder / name).write_text(f"#!/usr/bin/env bash\n{source}\n")
        (folder / name).chmod(0o755)
    (folder / "packages.txt").write_text(PACKAGES)
    (folder / "installed").write_text("".join(f"{name}\n" for name in installed.split()))
    done = subprocess.run(
        [shutil.copy(SCRIPT, folder), "build"],
        cwd=folder,
        env={"PATH": folder, "OFFERED": offered},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    return set((folder / "installed").read_text().split()) - set(installed.split()), done.stderr


@pytest.mark.parametrize(
    "installed, offered, added",
    [
        ("", "g++ libnew-dev libold-dev curl", {"g++", "libnew-dev"}),
        ("", "g++ libold-dev", {"g++", "libold-dev"}),
        ("libold-dev", "g++ libnew-dev", {"g++"}),
        ("g++ libnew-dev", "g++ libnew-dev libold-dev", set()),
    ],
)
def test_each_need_is_met_by_the_first_package_that_the_system_has(
    tmp_path, installed, offered, added
):
    packages, said = install(tmp_path, installed, offered)
    assert packages == added and "Going on" not in said


def test_what_apt_lacks_is_named_and_the_rest_installed(tmp_path):
    packages, said = install(tmp_path, offered="g++")
    assert packages == {"g++"}
    assert said.endswith(":\n  libnew-dev or libold-dev\n")


def test_without_apt_every_need_is_named(tmp_path):
    packages, said = install(tmp_path, programs={})
    assert packages == set()
    assert said.endswith(":\n  g++\n  libnew-dev or libold-dev\n")

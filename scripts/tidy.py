"""Runs clang-tidy on the units of a configured build, but for those that passed as they are now.

Most of a run goes on library headers, so the `lint` preset joins many sources into each unit.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

CONFIG = Path(__file__).resolve().parent.parent / ".clang-tidy"
TIDY = [
    "clang-tidy-22",
    "--quiet",
    f"--config-file={CONFIG}",
    "--extra-arg=-Wno-unknown-warning-option",  # The commands are GCC's.
    "--extra-arg=-fno-caret-diagnostics",  # Silences the count of warnings in system headers.
]


@dataclass(frozen=True)
class Unit:
    directory: str
    command: str
    file: str

    def inputs(self) -> list[Path]:
        """Every file that the compiler reads for this unit."""
        arguments = shlex.split(self.command)
        output = arguments.index("-o")
        arguments[output : output + 2] = ["-M"]
        rule = subprocess.check_output(arguments, cwd=self.directory, text=True)
        return [Path(self.directory, name) for name in shlex.split(rule.replace("\\\n", ""))[1:]]

    def tidy(self) -> list[str]:
        """Left to itself, clang-tidy takes the standard library of the system's GCC."""
        compiler = shlex.split(self.command)[0]
        libgcc = subprocess.check_output([compiler, "-print-libgcc-file-name"], text=True)
        return [*TIDY, f"--extra-arg=--gcc-install-dir={Path(libgcc.strip()).resolve().parent}"]

    def fingerprint(self) -> str:
        digest = hashlib.sha256(shlex.join([*self.tidy(), self.command]).encode())
        for path in [CONFIG, *self.inputs()]:
            digest.update(path.read_bytes())
        return digest.hexdigest()


def check(unit: Unit, build: Path) -> bool:
    name = Path(unit.file).relative_to(build if build in Path(unit.file).parents else CONFIG.parent)
    stamp = build / "passed" / unit.fingerprint()
    if stamp.exists():
        print(f"{name}: unchanged", flush=True)
        return True

    start = time.monotonic()
    run = subprocess.run([*unit.tidy(), f"-p={build}", unit.file], capture_output=True, text=True)
    passed = run.returncode == 0
    verdict = f"{'passed' if passed else 'FAILED'} in {time.monotonic() - start:.0f}s"
    print(f"{run.stdout}{run.stderr}{name}: {verdict}", flush=True)
    if passed:
        stamp.parent.mkdir(exist_ok=True)
        stamp.touch()
    return passed


def main(build: Path) -> int:
    entries = json.loads((build / "compile_commands.json").read_text(encoding="utf-8"))
    units = [
        Unit(entry["directory"], entry["command"], entry["file"])
        for entry in entries
        if build / "embedded" not in Path(entry["file"]).parents
    ]
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(lambda unit: check(unit, build), units))
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))

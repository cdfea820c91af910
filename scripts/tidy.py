"""Runs clang-tidy on the units of a configured build, but for those that passed as they are now.

Most of a run goes on library headers, so the `lint` preset joins many sources into each unit.
"""

import hashlib
import os
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compile_units import Unit, units_of

CONFIG = Path(__file__).resolve().parent.parent / ".clang-tidy"
TIDY = [
    "clang-tidy-22",
    "--quiet",
    f"--config-file={CONFIG}",
    "--extra-arg=-Wno-unknown-warning-option",  # The commands are GCC's.
    "--extra-arg=-fno-caret-diagnostics",  # Silences the count of warnings in system headers.
]


def tidy(unit: Unit) -> list[str]:
    return [*TIDY, f"--extra-arg={unit.standard_library_option()}"]


def fingerprint(unit: Unit) -> str:
    digest = hashlib.sha256(shlex.join([*tidy(unit), unit.command]).encode())
    for path in [CONFIG, *unit.inputs()]:
        digest.update(path.read_bytes())
    return digest.hexdigest()


def check(unit: Unit, build: Path) -> bool:
    name = Path(unit.file).relative_to(build if build in Path(unit.file).parents else CONFIG.parent)
    stamp = build / "passed" / fingerprint(unit)
    if stamp.exists():
        print(f"{name}: unchanged", flush=True)
        return True

    start = time.monotonic()
    run = subprocess.run([*tidy(unit), f"-p={build}", unit.file], capture_output=True, text=True)
    passed = run.returncode == 0
    verdict = f"{'passed' if passed else 'FAILED'} in {time.monotonic() - start:.0f}s"
    print(f"{run.stdout}{run.stderr}{name}: {verdict}", flush=True)
    if passed:
        stamp.parent.mkdir(exist_ok=True)
        stamp.touch()
    return passed


def main(build: Path) -> int:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(lambda unit: check(unit, build), units_of(build)))
    return 0 if verdicts and all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve()))

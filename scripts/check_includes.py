"""Parses each source of a configured build by itself, as a unity batch hides a missing include.

It makes no objects. Most of the time would go on library headers, so sources share precompiled
ones. A source is given only headers that it includes anyway, so they cannot hide a missing one.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from compile_units import Unit, units_of

Command = tuple[str, ...]
Sources = dict[str, set[str]]  # The library headers of each.


def command_for(unit: Unit) -> Command:
    options = [word for word in unit.arguments()[1:] if word not in ("-c", unit.file)]
    return ("clang++-22", unit.standard_library_option(), "-w", *options)


def library_headers(source: str, command: Command) -> set[str]:
    """Those that it surely includes, itself or through the project's headers."""
    roots = [Path(word[2:]) for word in command if word.startswith("-I")]
    headers: set[str] = set()
    files = [Path(source)]
    for file in files:
        unconditional = re.split(r"(?m)^#\s*(?:if|define)|/\*|R\"", file.read_text("utf-8"))[0]
        headers.update(re.findall(r"(?m)^#include <(.+?)>", unconditional))
        for name in re.findall(r'(?m)^#include "(.+?)"', unconditional):
            found = [root / name for root in (file.parent, *roots) if (root / name).exists()]
            files += [path for path in found[:1] if path not in files]
    return headers


@cache
def files_of(header: str, command: Command) -> frozenset[str]:
    listing = [*command, "-M", "-xc++", "-"]
    run = subprocess.run(listing, input=f"#include <{header}>", capture_output=True, text=True)
    return frozenset(shlex.split(run.stdout.replace("\\\n", ""))[1:])


def groups_of(sources: Sources, command: Command) -> Iterator[Sources]:
    """Splits by the header that saves most, while that pays for precompiling once more."""
    size_of = cache(os.path.getsize)
    common = set.intersection(*sources.values())
    shared = {file for header in common for file in files_of(header, command)}

    def saving(header: str) -> int:
        users = sum(header in headers for headers in sources.values())
        return (users - 2) * sum(map(size_of, files_of(header, command) - shared))

    best = max(sorted(set.union(*sources.values()) - common), key=saving, default=None)
    if best is None or saving(best) <= 2 * sum(map(size_of, shared)):
        yield sources
        return
    for has_it in True, False:
        part = {name: its for name, its in sources.items() if (best in its) == has_it}
        yield from groups_of(part, command)


def failures_in(group: Sources, command: Command) -> int:
    with tempfile.TemporaryDirectory() as folder:
        header = Path(folder, "common.hpp")
        common = set.intersection(*group.values()) if len(group) > 1 else set()
        header.write_text("".join(f"#include <{name}>\n" for name in sorted(common)))
        precompile = ["-fpch-instantiate-templates", "-o", f"{header}.pch"]
        subprocess.run([*command, *precompile, "-xc++-header", header], check=True)
        parse = [*command, "-fsyntax-only", "-include-pch", f"{header}.pch"]
        return sum(subprocess.run([*parse, source]).returncode != 0 for source in group)


def main(build: Path, prefixes: list[str]) -> int:
    starts = tuple(str(Path(prefix).resolve()) for prefix in prefixes) or ""
    units = [unit for unit in units_of(build) if unit.file.startswith(starts)]
    by_command: dict[Command, Sources] = defaultdict(dict)
    for unit in units:
        command = command_for(unit)
        by_command[command][unit.file] = library_headers(unit.file, command)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        runs = [
            pool.submit(failures_in, group, command)
            for command, sources in by_command.items()
            for group in groups_of(sources, command)
        ]
    failures = sum(run.result() for run in runs)
    print(f"{len(units) - failures} of {len(units)} sources parse by themselves")
    return 0 if units and not failures else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), sys.argv[2:]))

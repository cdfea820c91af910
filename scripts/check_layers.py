"""Checks the C++ includes and the web imports in the folders given.

Includes point only down the layers, and the domain uses no library. System headers are visible to
every CMake target, so the build alone cannot enforce this. At every depth, the entries of a folder,
be they folders or files, do not depend on each other in a circle.
"""

import os
import re
import sys
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

LAYERS = ["domain", "infra", "app"]  # Each may include itself and those before it.
INCLUDE = re.compile(r'^[ \t]*#\s*include\s*(?P<quote>[<"])(?P<name>.+?)[>"]', re.MULTILINE)
STANDARD_HEADER = re.compile(r"[a-z_]+")  # A library's header has a folder or an extension.
# Static and dynamic imports, re-exports, JSDoc's imports of types, and those of CSS.
IMPORT = re.compile(r"""\b(?:from|import)\s*(?:(?:url)?\(\s*)?["'`](?P<name>\.\.?/[^"'`]+)""")
REFERENCES_SHOWN = 5  # For each step of a circle.


@dataclass(frozen=True)
class Reference:
    """An include or an import."""

    source: Path
    line: int
    verb: str
    name: str
    target: Path

    def __str__(self) -> str:
        return f"{self.source}:{self.line}: {self.verb} {self.name}"


# For each entry of a folder, the siblings that it depends on, and the references that make it so.
Graph = dict[Path, dict[Path, list[Reference]]]


def matches_in(path: Path, pattern: re.Pattern[str]) -> Iterator[tuple[int, re.Match[str]]]:
    text = path.read_text(encoding="utf-8")
    for match in pattern.finditer(text):
        yield text.count("\n", 0, match.start("name")) + 1, match


def objection(layer: str, header: str, quoted: bool) -> str | None:
    allowed = LAYERS[: LAYERS.index(layer) + 1]
    folder = header.partition("/")[0]
    if ".." in header.split("/"):
        return "name it by its path from src/"
    if quoted or folder in LAYERS:
        return None if folder in allowed else f"{layer} may include only {'/, '.join(allowed)}/"
    if layer == "domain" and not STANDARD_HEADER.fullmatch(header):
        return "the domain uses the standard library alone"
    return None


def layer_violations(root: Path) -> Iterator[str]:
    for path in sorted(root.rglob("*.[ch]pp")):
        layer = path.relative_to(root).parts[0]
        if layer not in LAYERS:
            yield f"{path}: is in none of the layers {', '.join(LAYERS)}"
            continue
        for line, include in matches_in(path, INCLUDE):
            if reason := objection(layer, include["name"], quoted=include["quote"] == '"'):
                yield f"{path}:{line}: includes {include['name']}: {reason}"


def references_in(root: Path) -> Iterator[Reference]:
    for path in sorted(root.rglob("*")):
        if path.suffix in (".cpp", ".hpp"):
            for line, found in matches_in(path, INCLUDE):
                if found["name"].partition("/")[0] in LAYERS:
                    yield Reference(path, line, "includes", found["name"], root / found["name"])
        elif path.suffix in (".js", ".css"):
            for line, found in matches_in(path, IMPORT):
                target = Path(os.path.normpath(path.parent / found["name"]))
                yield Reference(path, line, "imports", found["name"], target)


def sibling_graph(references: Iterable[Reference]) -> Graph:
    """Each reference joins the two entries at which the paths of its ends part."""
    graph: Graph = defaultdict(dict)
    for reference in references:
        ends = reference.source, reference.target
        for source, target in zip(*([*reversed(end.parents), end] for end in ends)):
            if source != target:
                graph[source].setdefault(target, []).append(reference)
                break
    return dict(graph)


def shortest_circle_from(graph: Graph, start: Path) -> list[Path] | None:
    """A path that begins and ends at `start`."""
    paths, seen = deque([[start]]), {start}
    while paths:
        path = paths.popleft()
        for following in graph.get(path[-1], {}):
            if following == start:
                return [*path, start]
            if following not in seen:
                seen.add(following)
                paths.append([*path, following])
    return None


def describe(graph: Graph, circle: list[Path]) -> str:
    names = {entry: entry.name + ("/" if entry.is_dir() else "") for entry in circle}
    lines = [f"{circle[0].parent}: a circle: {' -> '.join(names[entry] for entry in circle)}"]
    for source, target in pairwise(circle):
        references = graph[source][target]
        lines.append(f"  {names[source]} -> {names[target]}")
        lines += [f"    {reference}" for reference in references[:REFERENCES_SHOWN]]
        if len(references) > REFERENCES_SHOWN:
            lines.append(f"    and {len(references) - REFERENCES_SHOWN} more")
    return "\n".join(lines)


def circles(root: Path) -> Iterator[str]:
    """Shortest first. Each is then taken as cut at its weakest step, so one fault is told once."""
    graph = sibling_graph(references_in(root))
    while found := [circle for start in graph if (circle := shortest_circle_from(graph, start))]:
        circle = min(found, key=len)
        yield describe(graph, circle)
        source, target = min(pairwise(circle), key=lambda step: len(graph[step[0]][step[1]]))
        del graph[source][target]


def violations(roots: Iterable[Path]) -> Iterator[str]:
    for root in roots:
        if not root.is_dir():
            yield f"{root}: is not a folder"
        yield from layer_violations(root)
        yield from circles(root)


if __name__ == "__main__":
    sys.exit("\n".join(violations(Path(os.path.normpath(root)) for root in sys.argv[1:])) or 0)

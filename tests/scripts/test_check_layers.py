import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "scripts" / "check_layers.py"


def check_files(folder, files):
    for name, text in files.items():
        (folder / "top" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "top" / name).write_text(text)
    command = [sys.executable, SCRIPT, "top"]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True)


def check(folder, layer, header):
    return check_files(folder, {f"{layer}/a.hpp": f"#pragma once\n#include {header}\n"})


def check_includes(folder, *includes):
    """Each of `includes` is "SOURCE HEADER", both under infra/."""
    files = {}
    for source, header in map(str.split, includes):
        files.setdefault(f"infra/{header}", "")
        line = f'#include "infra/{header}"\n'
        files[f"infra/{source}"] = files.get(f"infra/{source}", "") + line
    return check_files(folder, files)


def circles_in(result):
    found = [line for line in result.stderr.splitlines() if not line.startswith(" ")]
    assert result.returncode == (1 if found else 0)
    return found


@pytest.mark.parametrize(
    "layer, header",
    [
        ("domain", "<string_view>"),
        ("domain", '"domain/clock.hpp"'),
        ("infra", "<sqlite3.h>"),
        ("app", '"infra/http/server.hpp"'),
    ],
)
def test_an_include_may_point_down(tmp_path, layer, header):
    assert check(tmp_path, layer, header).returncode == 0


@pytest.mark.parametrize(
    "layer, header",
    [
        ("domain", "<unistd.h>"),
        ("domain", "<boost/json.hpp>"),
        ("domain", '"sqlite3.h"'),
        ("domain", '"infra/http/server.hpp"'),
        ("domain", '"domain/../infra/http/server.hpp"'),
        ("infra", '"app/version.hpp"'),
        ("infra", "<app/version.hpp>"),
    ],
)
def test_any_other_include_is_refused_by_line(tmp_path, layer, header):
    result = check(tmp_path, layer, header)
    assert result.returncode == 1
    assert f"{layer}/a.hpp:2: includes {header[1:-1]}" in result.stderr


def test_a_circle_is_shown_with_the_includes_that_make_it(tmp_path):
    result = check_includes(tmp_path, "a/x.cpp c/z.hpp", "a/x.cpp b/y.hpp", "b/y.cpp a/x.hpp")
    assert result.returncode == 1
    assert result.stderr.splitlines() == [
        "top/infra: a circle: a/ -> b/ -> a/",
        "  a/ -> b/",
        "    top/infra/a/x.cpp:2: includes infra/b/y.hpp",
        "  b/ -> a/",
        "    top/infra/b/y.cpp:1: includes infra/a/x.hpp",
    ]


@pytest.mark.parametrize(
    "includes, circle",
    [
        (["a/x.cpp b/x.hpp", "b/x.cpp c/x.hpp", "c/x.cpp a/x.hpp"], ": a/ -> b/ -> c/ -> a/"),
        (["d/e/a/x.cpp d/e/b/x.hpp", "d/e/b/x.cpp d/e/a/x.hpp"], "/d/e: a/ -> b/ -> a/"),
        (["a/p/x.cpp b/q/x.hpp", "b/r/x.cpp a/s/x.hpp"], ": a/ -> b/ -> a/"),
        (["a/x.cpp x.hpp", "x.hpp b/x.hpp", "b/x.cpp a/x.hpp"], ": a/ -> x.hpp -> b/ -> a/"),
        (["a/x.hpp a/y.hpp", "a/y.hpp a/x.hpp"], "/a: x.hpp -> y.hpp -> x.hpp"),
    ],
)
def test_a_circle_is_found_at_any_length_and_depth(tmp_path, includes, circle):
    expected = "top/infra" + circle.replace(":", ": a circle:")
    assert circles_in(check_includes(tmp_path, *includes)) == [expected]


@pytest.mark.parametrize(
    "includes",
    [
        ["a/x.cpp b/x.hpp", "a/x.cpp c/x.hpp", "b/x.cpp d/x.hpp", "c/x.cpp d/x.hpp"],
        ["a/x.cpp a/y.hpp", "a/y.cpp a/x.hpp"],
        ["a/x.cpp a/b/y.hpp", "a/b/y.cpp a/z.hpp"],
        ["p/a/x.cpp p/b/x.hpp", "q/b/x.cpp q/a/x.hpp"],
    ],
)
def test_what_only_resembles_a_circle_passes(tmp_path, includes):
    assert circles_in(check_includes(tmp_path, *includes)) == []


def test_every_circle_is_told_once_and_briefly(tmp_path):
    many = [f"a/x{number}.cpp b/x.hpp" for number in range(8)]
    others = ["b/x.cpp a/x.hpp", "b/x.cpp c/x.hpp", "c/x.cpp b/x.hpp"]
    result = check_includes(tmp_path, *many, *others)
    assert [line.split(": ")[-1] for line in circles_in(result)] == [
        "a/ -> b/ -> a/",
        "b/ -> c/ -> b/",
    ]
    assert "    and 3 more\n" in result.stderr


@pytest.mark.parametrize(
    "statement",
    [
        'import { a } from "./a.js";',
        'import {\n  a,\n} from "./a.js";',
        'import "./a.js";',
        'export * from "../top/a.js";',
        'const load = () => import("./a.js");',
        '/** @import { A } from "./a.js" */',
    ],
)
def test_any_kind_of_import_can_close_a_circle_of_files(tmp_path, statement):
    result = check_files(tmp_path, {"a.js": 'import { b } from "./b.js";', "b.js": statement})
    assert circles_in(result) == ["top: a circle: a.js -> b.js -> a.js"]
    assert f"top/b.js:{len(statement.splitlines())}: imports ." in result.stderr


def test_folders_of_modules_and_of_styles_form_no_circle_either(tmp_path):
    files = {"a/x.js": 'import "../b/y.js";', "b/z.css": '@import url("../a/w.css");'}
    assert circles_in(check_files(tmp_path, files)) == ["top: a circle: a/ -> b/ -> a/"]


def test_a_missing_folder_does_not_pass(tmp_path):
    assert circles_in(check_files(tmp_path, {})) == ["top: is not a folder"]

"""cmake/unity.cmake, on a project of empty sources."""

import re
import subprocess
from pathlib import Path

MODULE = Path(__file__).parents[2] / "cmake" / "unity.cmake"
PROJECT = f"""
cmake_minimum_required(VERSION 4.4)
project(example CXX)
include({MODULE})
file(GLOB_RECURSE sources src/*.cpp)
add_library(example STATIC ${{sources}})
batch_by_folder(example ${{PROJECT_SOURCE_DIR}}/src)
"""


def batches_after_adding(folder, *sources):
    for source in sources:
        (folder / "src" / source).parent.mkdir(parents=True, exist_ok=True)
        (folder / "src" / f"{source}.cpp").touch()
    (folder / "CMakeLists.txt").write_text(PROJECT)
    options = ["-GNinja", "-DCMAKE_UNITY_BUILD=ON", "-DTINYHOP_SMALLEST_BATCH=2"]
    subprocess.run(["cmake", "-Bbuild", *options], cwd=folder, check=True, capture_output=True)
    return {
        unit.stem: re.findall(r'/src/(.+)\.cpp"', unit.read_text())
        for unit in folder.glob("build/**/Unity/*")
    }


def test_small_folders_join_their_parent_and_a_new_file_changes_one_batch(tmp_path):
    batches = batches_after_adding(tmp_path, "a/x", "a/y", "b/p/x", "b/q/x", "c/x", "x")
    assert batches == {
        "unity_src_a_cxx": ["a/x", "a/y"],
        "unity_src_b_cxx": ["b/p/x", "b/q/x"],
        "unity_src_cxx": ["c/x", "x"],
    }
    changed = {"unity_src_a_cxx": ["a/new", "a/x", "a/y"]}
    assert batches_after_adding(tmp_path, "a/new") == batches | changed

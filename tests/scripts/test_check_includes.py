"""A source must never be given a precompiled header that it might not include."""

from pathlib import Path


def test_only_headers_that_are_surely_included_count(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "scripts")
    from check_includes import library_headers

    (tmp_path / "src").mkdir()
    (tmp_path / "src/far.hpp").write_text("#include <set>\n#if 0\n#include <list>\n#endif\n")
    (tmp_path / "near.hpp").write_text('#include "far.hpp"\n#include "near.hpp"\n')
    (tmp_path / "unused.hpp").write_text("#include <deque>\n")
    source = tmp_path / "a.cpp"
    source.write_text('#include <map>\n// #include <any>\n#include "near.hpp"\n')
    assert library_headers(str(source), (f"-I{tmp_path}/src",)) == {"map", "set"}

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CONFTEST = Path(__file__).parents[1] / "conftest.py"


@pytest.mark.parametrize(
    "source, status",
    [
        ("", 0),
        ("def test_b(): pytest.skip()", 1),
        ("pytest.importorskip('no_such_module')", 1),
    ],
)
def test_a_skipped_test_or_file_fails_the_run(tmp_path, source, status):
    shutil.copy(CONFTEST, tmp_path)
    (tmp_path / "test_a.py").write_text("def test_a(): pass\n")
    (tmp_path / "test_b.py").write_text(f"import pytest\n{source}\n")
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, capture_output=True)
    assert (done.returncode, b"No test may skip" in done.stdout) == (status, status == 1)

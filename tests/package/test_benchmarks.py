"""The benchmarks are too slow to run here, but none may be left behind by a name that has moved."""

import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parents[2] / "benchmarks"
NEEDS_LIBCAMERA = {"pi_camera"}


def test_every_benchmark_imports():
    names = [path.stem for path in FOLDER.glob("*.py") if "__main__" in path.read_text(encoding="utf-8")]
    assert "soak" in names
    line = [sys.executable, "-c", f"import {', '.join(sorted(set(names) - NEEDS_LIBCAMERA))}"]
    result = subprocess.run(line, cwd=FOLDER, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr

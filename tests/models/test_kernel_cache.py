import os
import subprocess
import sys

SOURCES = {
    "__init__": "",
    "constants": "STEP = 1\n",
    "helpers": """
from leeward.models.jit import inline
from example.constants import STEP

@inline
def advance(x):
    return x + STEP
""",
    "kernels": """
from leeward.models.jit import kernel
from example import helpers

@kernel
def run(x):
    return helpers.advance(x)
""",
}


def test_cached_code_is_used_until_a_source_that_went_into_it_changes(tmp_path):
    package = tmp_path / "example"
    package.mkdir()
    for name, source in SOURCES.items():
        (package / f"{name}.py").write_text(source)

    def result_and_cache_hits():
        script = "from example.kernels import run; print(run(10), len(run.stats.cache_hits))"
        environment = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        output = subprocess.check_output([sys.executable, "-B", "-c", script], cwd=tmp_path, env=environment)
        return tuple(map(int, output.split()))

    assert result_and_cache_hits() == (11, 0)
    assert result_and_cache_hits() == (11, 1)
    (package / "constants.py").write_text("STEP = 2\n")
    assert result_and_cache_hits() == (12, 0)

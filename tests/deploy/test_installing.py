"""The package as a user gets it, away from the checkout."""

import os
import shutil
import subprocess
import sys

import pytest

from tests.support.docs import ROOT
from tests.support.leeward import Service
from tests.support.processes import program, wait_for


def call(*command, **options):
    subprocess.run(list(map(str, command)), check=True, **options)


def wheel(uv, folder):
    call(uv, "build", "--quiet", "--wheel", "--out-dir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(_, folder):
    copy = folder / "repository"
    for part in "leeward", "workers", "service", "cli":
        shutil.copytree(ROOT / part, copy / part, ignore=shutil.ignore_patterns("__pycache__"))
    for part in "pyproject.toml", "README.md":
        shutil.copy(ROOT / part, copy)
    git = [program("git"), "-C", copy, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in ["init", "-q"], ["add", "."], ["commit", "-qm", "Test", "--no-gpg-sign"]:
        call(*git, *words)
    return f"git+{copy.as_uri()}"


@pytest.mark.parametrize("package", [wheel, pytest.param(git_url, marks=pytest.mark.soak)])
def test_the_demo_runs_from_an_installed_package(tmp_path, package):
    uv, environment = program("uv"), tmp_path / "environment"
    call(
        uv,
        "export",
        "--quiet",
        "--no-dev",
        "--no-emit-project",
        "--no-hashes",
        "-o",
        tmp_path / "locked.txt",
        cwd=ROOT,
    )
    call(uv, "venv", "--quiet", "--python", sys.executable, environment)
    install = [uv, "pip", "install", "--quiet", "--constraint", "locked.txt", package(uv, tmp_path)]
    call(*install, cwd=tmp_path, env=os.environ | {"VIRTUAL_ENV": str(environment)})

    service = Service(tmp_path, "--demo", env={"PYTHONDONTWRITEBYTECODE": ""})
    service.command[: service.command.index("serve")] = [str(environment / "bin" / "leeward")]
    with service:
        assert "<title>" in service.http.get("/").text
        [first] = wait_for(lambda: service.http.get("/api/v1/workers").json())
        assert wait_for(lambda: service.messages("garden", "motion.started"), 240, 0.5)
        assert service.status("garden")["worker"] == first["id"], "compiling cost a lease"
        assert "The process running" not in service.output

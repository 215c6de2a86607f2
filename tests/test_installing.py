"""DartLab as users get it: outside the checkout, from a wheel and from a git URL."""

import os
import shutil
import subprocess
import sys
import tomllib

import pytest

from tests.support.needs import CHECKOUT

MAX_MEGABYTES = 365


def run(*argv, cwd, env=None):
    done = subprocess.run(list(map(str, argv)), cwd=cwd, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.mark.timeout(600)
@pytest.mark.parametrize("way", ["wheel", "git"])
def test_an_installed_copy_runs_the_demo_and_has_all_its_files(way, tmp_path, home):
    uv = os.environ.get("UV") or shutil.which("uv") or pytest.skip("needs uv")
    package = f"git+{CHECKOUT.as_uri()}"
    if way == "wheel":
        run(uv, "build", "--out-dir", tmp_path, cwd=CHECKOUT)
        [package] = tmp_path.glob("*.whl")
    pins = tomllib.loads((CHECKOUT / "lock/pyproject.toml").read_text())["project"]["dependencies"]
    (tmp_path / "pins.txt").write_text("\n".join(pins))
    venv = tmp_path / "venv"
    run(uv, "venv", "--python", sys.executable, venv, cwd=tmp_path)
    run(uv, "pip", "install", "--python", venv, "--constraint", "pins.txt", package, cwd=tmp_path)

    bare = {"HOME": str(tmp_path), "DARTLAB_HOME": str(home), "PATH": str(venv / "bin"), "LANG": "C.UTF-8"}
    assert "Badge: verified" in run(venv / "bin/dartlab", "demo", cwd=tmp_path, env=bare)
    assert "opencode" in run(venv / "bin/dartlab", "agent", "status", cwd=tmp_path, env=bare)
    assert list(venv.glob("lib/*/site-packages/dartlab/server/static/index.html"))
    files = [path for path in venv.rglob("*") if path.is_file() and not path.is_symlink()]
    assert sum(path.stat().st_size for path in files) <= MAX_MEGABYTES * 10**6
    shutil.rmtree(venv)

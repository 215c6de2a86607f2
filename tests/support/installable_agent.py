"""The fake ACP agent behind a command that can be installed, logged in to and given a registration."""

import sys
from pathlib import Path

import tomli_w

from tests.support.fake_agent import FakeAgent

_PROGRAM = """#!{python} -IS
import json, os, pathlib, sys
folder, arguments = pathlib.Path(__file__).parent, sys.argv[1:]
with open(folder / "runs", "a") as runs:
    print(arguments[0], file=runs)
match arguments:
    case ["--version"]:
        print("tool {version}")
    case ["whoami"]:
        print("kim@example.com")
        sys.exit(not (folder / "login").exists())
    case ["login"]:
        {login}
        (folder / "login").write_text("dummy")
    case ["register", name, command, *args]:
        servers = {{name: dict(command=command, args=args)}}
        (folder / "config.json").write_text(json.dumps(dict(servers=servers)))
    case ["acp"]:
        os.execv(sys.executable, [sys.executable, *{launch_args!r}])
"""


class InstallableAgent:
    """`login` is a line of Python that its login command runs first. Other keywords are manifest keys."""

    def __init__(self, home, runtime_id="tool", *, login="pass", opening=(("list_tools",),), **keys):
        self.fake = FakeAgent(home, runtime_id, opening=opening)
        self._launch_args, self._login = list(self.fake.manifest.launch_args), login
        self.folder = Path(home).parent / runtime_id
        self.folder.mkdir()
        self.program, self.login_file = self.folder / "tool", self.folder / "login"
        package = self._write(self.folder / "package", "1.0.0")
        manifest = {
            "runtimeId": runtime_id,
            "displayName": runtime_id.title(),
            "driver": "acp",
            "officialUrl": "https://example.com/tool",
            "executableCandidates": [str(self.program)],
            "versionArgs": ["--version"],
            "launchArgs": ["acp"],
            "installArgs": [
                sys.executable,
                "-c",
                "import shutil, sys; shutil.copy(*sys.argv[1:])",
                str(package),
                str(self.program),
            ],
            "loginArgs": ["login"],
            "authProbeArgs": ["whoami"],
            "connectArgs": ["register", "{name}", "{command}"],
            "loginPlaces": [str(self.login_file)],
            "serverPlaces": [f"{self.folder}/config.json#servers"],
            **keys,
        }
        (Path(home) / "manifests" / f"{runtime_id}.toml").write_text(
            tomli_w.dumps(manifest), encoding="utf-8"
        )

    def _write(self, path, version):
        fields = {"version": version, "login": self._login, "launch_args": self._launch_args}
        path.write_text(_PROGRAM.format(python=sys.executable, **fields))
        path.chmod(0o755)
        return path

    def install(self, version="1.0.0"):
        self._write(self.program, version)
        return self

    def log_in(self):
        self.login_file.write_text("dummy")
        return self

    def runs(self):
        """The first argument of each run so far."""
        log = self.folder / "runs"
        return log.read_text().split() if log.exists() else []


def hide_real_agents(monkeypatch, folder):
    """No CLI that this machine's user has installed may be found, and so none is ever probed."""
    monkeypatch.setenv("PATH", str(folder / "no-programs"))
    monkeypatch.setenv("HOME", str(folder))

"""Real agent CLIs with a scripted model: a throwaway HOME, a bare environment and only loopback.

with Sandbox(tmp_path, "claude") as box:
    box.model.answers("삼성전자의 2023년 매출액은 258.9조 원입니다.")
    result = box.dartlab_json("ask", "삼성전자 2023년 매출액은?")
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import psutil
import pytest

from tests.support.command import DARTLAB
from tests.support.needs import CHECKOUT
from tests.support.private_network import PrivateNetwork
from tests.support.scripted_model import ScriptedModel

PINNED = ("codex", "claude", "opencode")
# Gemini CLI and Cline are not in tests/agents. Name the .bin folder that holds them to add their tests.
MORE_AGENTS = os.environ.get("DARTLAB_TEST_MORE_AGENTS")
AGENTS = PINNED + (("gemini", "cline") if MORE_AGENTS else ())
_SYSTEM_PROGRAMS = ("node", "sh", "bash", "env", "ps", "touch", "uname", "which")


def agent_binary(name):
    path = (CHECKOUT / "tests/agents/node_modules/.bin" if name in PINNED else Path(MORE_AGENTS)) / name
    if not path.exists():
        pytest.skip(f"needs the {name} binary: run `npm ci` in tests/agents")
    return path


class Sandbox:
    """Only `agents` are on PATH, each logged in to `model` unless `logged_in` is false."""

    def __init__(self, folder, *agents, logged_in=True, dartlab_home=None):
        binaries = [agent_binary(name) for name in agents]
        self.folder = Path(folder)
        self.home, self.bin, scratch = (self.folder / name for name in ("home", "bin", "tmp"))
        self.dartlab_home = Path(dartlab_home or self.folder / "dartlab-home")
        for made in (self.home, self.bin, scratch):
            made.mkdir(parents=True)
        for program in (*binaries, *map(Path, filter(None, map(shutil.which, _SYSTEM_PROGRAMS)))):
            (self.bin / program.name).symlink_to(program)
        self.env = {
            "HOME": str(self.home),
            "PATH": str(self.bin),
            "TMPDIR": str(scratch),
            "LANG": "C.UTF-8",
            "DARTLAB_HOME": str(self.dartlab_home),
            "DARTLAB_OFFLINE": "1",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "OPENCODE_DISABLE_MODELS_FETCH": "1",
        }
        self.network = PrivateNetwork()
        self.model = ScriptedModel(self.network.listen())
        for name in agents if logged_in else ():
            self.log_in(name)

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.network.close()
        self.model.close()

    def write(self, relative, content):
        """Add to a file in the throwaway HOME. Anything but text is written as JSON."""
        path = self.home / relative
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(content if isinstance(content, str) else json.dumps(content))
        return path

    def log_in(self, name):
        url = self.model.url
        match name:
            case "codex":
                provider = f'name = "scripted", base_url = "{url}/v1", wire_api = "responses"'
                retries = "request_max_retries = 0, stream_max_retries = 1"
                config = (
                    f'model_provider = "scripted"\nmodel_providers.scripted = {{ {provider}, {retries} }}\n'
                )
                self.write(".codex/config.toml", config)
            case "claude":
                self.env |= {"ANTHROPIC_BASE_URL": url, "CLAUDE_CODE_OAUTH_TOKEN": "dummy-token"}
            case "opencode":
                options = {"baseURL": f"{url}/v1", "apiKey": "dummy-key"}
                provider = {
                    "npm": "@ai-sdk/openai-compatible",
                    "options": options,
                    "models": {"scripted": {}},
                }
                config = {"model": "local/scripted", "provider": {"local": provider}}
                self.env["OPENCODE_CONFIG_CONTENT"] = json.dumps(config)
            case "gemini":
                self.env |= {"GEMINI_API_KEY": "dummy-key", "GOOGLE_GEMINI_BASE_URL": url}
            case "cline":
                self.run(
                    "cline",
                    "auth",
                    "-p",
                    "openai-compatible",
                    "-k",
                    "dummy-key",
                    "-m",
                    "scripted",
                    "-b",
                    f"{url}/v1",
                )
                self.env |= {"CLINE_API_KEY": "dummy-key", "CLINE_PROVIDER": "openai-compatible"}

    def start(self, *argv, env=None, **options):
        """A Popen of any command inside the sandbox, with text pipes unless `options` say otherwise."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        options = {"cwd": self.home, "encoding": "utf-8", **pipes, **options}
        return subprocess.Popen(
            [*self.network.prefix, *map(str, argv)], env=self.env | (env or {}), **options
        )

    def run(self, *argv, timeout=150, **options):
        process = self.start(*argv, **options)
        stdout, stderr = process.communicate(timeout=timeout)
        return subprocess.CompletedProcess(argv, process.returncode, stdout, stderr)

    def dartlab(self, *arguments, **options):
        return self.run(*DARTLAB, *arguments, **options)

    def dartlab_json(self, *arguments, **options):
        done = self.dartlab(*arguments, "--json", **options)
        assert done.stdout, done.stderr
        return json.loads(done.stdout)

    def leftovers(self, seconds=10):
        """The command lines of what still runs inside, after giving it time to be reaped."""

        _, alive = psutil.wait_procs(self.network.processes(), timeout=seconds)
        return [process.cmdline() for process in alive if process in self.network.processes()]

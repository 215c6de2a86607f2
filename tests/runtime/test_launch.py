import json
import os
import stat
import tomllib

import pytest

from dartlab.base.errors import DartLabError
from dartlab.runtime.launch import agent_command, agent_environment, prepare
from dartlab.runtime.manifest import load_manifests
from dartlab.runtime.places import parse_jsonc
from tests.support.driver_play import TOOLS

RUNTIMES = ("claude", "cline", "codex", "gemini", "opencode")


@pytest.fixture
def launch(tmp_path, monkeypatch):
    """Prepares a bundled runtime whose program is an empty file, in an environment of the test's own."""
    monkeypatch.setattr(os, "environ", {"PATH": str(tmp_path), "HOME": str(tmp_path)})
    (tmp_path / "scratch").mkdir()

    def prepared(runtime_id, **options):
        (tmp_path / runtime_id).touch(mode=0o755)
        options = {
            "instructions": "Be exact {token}.",
            "cwd": tmp_path,
            "scratch": tmp_path / "scratch",
            **options,
        }
        return prepare(load_manifests().get(runtime_id), tools=TOOLS, **options)

    return prepared


@pytest.mark.parametrize("runtime_id", RUNTIMES)
def test_the_token_and_the_instructions_stay_out_of_argv_and_files_are_private(launch, tmp_path, runtime_id):
    command_line = " ".join(launch(runtime_id).argv)
    assert not any(text in command_line for text in (TOOLS.token, "Be exact", "{"))
    assert {stat.S_IMODE(path.stat().st_mode) for path in (tmp_path / "scratch").iterdir()} <= {0o600}


@pytest.mark.parametrize("runtime_id", RUNTIMES)
def test_kind_07_nesting_markers_are_removed_and_the_login_is_kept(launch, runtime_id):
    os.environ |= {"CLAUDECODE": "1", "CODEX_THREAD_ID": "t", "ANTHROPIC_API_KEY": "dummy"}
    env = launch(runtime_id).env
    assert env.keys() & {"CLAUDECODE", "CODEX_THREAD_ID", "ANTHROPIC_API_KEY"} == {"ANTHROPIC_API_KEY"}


def test_values_are_filled_in_once_and_as_data(launch, tmp_path):
    argv = launch("claude", resume="S", model="--help {token}").argv
    assert argv[-3:] == ("--resume", "S", "--model=--help {token}")
    assert "--allowedTools=mcp__dartlab__EngineCall,mcp__dartlab__ReadSkill" in argv
    assert (tmp_path / "scratch/instructions.md").read_text() == "Be exact {token}."
    launch("gemini")
    rules = tomllib.loads((tmp_path / "scratch/policy.toml").read_text())["rule"]
    assert rules[1]["toolName"] == ["mcp_dartlab_EngineCall", "mcp_dartlab_ReadSkill"]


def test_our_settings_join_the_users_in_a_shared_variable(launch):
    theirs = {"model": "a/b", "mcp": {"files": {"type": "local"}}, "default_agent": "build"}
    os.environ["OPENCODE_CONFIG_CONTENT"] = json.dumps(theirs)
    merged = json.loads(launch("opencode").env["OPENCODE_CONFIG_CONTENT"])
    assert (merged["model"], merged["default_agent"]) == ("a/b", "dartlab")
    assert merged["mcp"] == {"dartlab-cli": {"enabled": False}, "files": {"type": "local", "enabled": False}}
    os.environ["OPENCODE_CONFIG_CONTENT"] = "{model"
    with pytest.raises(DartLabError, match="OPENCODE_CONFIG_CONTENT"):
        launch("opencode")


def test_a_login_gets_the_manifests_plain_variables_and_none_that_needs_a_session(launch):
    env = agent_environment(load_manifests().get("cline"))
    assert {name for name in env if name.startswith("CLINE")} == {"CLINE_SESSION_BACKEND_MODE"}


def test_a_proxy_is_not_used_for_our_tools(launch):
    os.environ |= {"HTTP_PROXY": "http://proxy.invalid", "NO_PROXY": "intranet"}
    assert launch("codex").env["NO_PROXY"] == "intranet,127.0.0.1"


def test_windows_launch_takes_the_place_of_the_shim_where_its_file_exists(launch, tmp_path):
    launch("codex")
    codex = load_manifests().get("codex")
    assert agent_command(codex, "win32") == (str(tmp_path / "codex"),)
    script = tmp_path / "node_modules/@openai/codex/bin/codex.js"
    script.parent.mkdir(parents=True)
    script.touch()
    assert agent_command(codex, "win32") == ("node", str(script))


def test_comments_and_trailing_commas_are_not_data_but_strings_are():
    text = '{ // "x": 1\n "url": "http://a/*b*/,}", /* , */ "list": [1, /* last */ ], }'
    assert parse_jsonc(text) == {"url": "http://a/*b*/,}", "list": [1]}

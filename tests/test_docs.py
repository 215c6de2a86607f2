"""The manual's examples run, on the reference data and with a scripted agent in each real one's place."""

import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
import typer

from dartlab.cli.main import app
from tests.support import cli_reference
from tests.support.command import DARTLAB
from tests.support.fake_agent import FakeAgent
from tests.support.needs import CHECKOUT
from tests.support.real_store import real_store  # noqa: F401

PAGES = [*CHECKOUT.glob("README*.md"), *sorted(CHECKOUT.glob("docs/*.md"))]
BLOCK = re.compile(r"^```(console|sh|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^(?:\$ )?(?:echo (\".*\") \| )?(?:uv run )?dartlab (.*)$", re.MULTILINE)
# These install, log in, fetch, serve or wait for a key. They are parsed here, and run in their own tests.
ONLY_PARSED = re.compile(r"serve|audit|setup .*--yes|data (sync|key|import)|agent (install|login|connect)")
PANEL = {"apiRef": "Company.panel", "args": {"stockCode": "005930", "period": "2023"}}
TURN = [["call", "EngineCall", PANEL], ["say", "삼성전자의 2023년 매출액은 258.9조 원입니다."]]


def examples(page):
    for language, block in BLOCK.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            yield [sys.executable, "-c", f"import dartlab\n{block}"], "", 0
        else:
            for piped, line in COMMAND.findall(block):
                yield (
                    [*DARTLAB, *shlex.split(line, comments=True)],
                    piped.strip('"'),
                    int("verify: unverified" in block and line.startswith("verify")),
                )


def parse(arguments):
    command, arguments = typer.main.get_command(app), list(arguments)
    while hasattr(command, "commands"):
        command = command.commands[arguments.pop(0)]
    command.make_context("dartlab", arguments)


@pytest.mark.timeout(400)
@pytest.mark.parametrize("page", [page for page in PAGES if any(examples(page))], ids=lambda page: page.name)
def test_the_examples_run(page, real_store, tmp_path):  # noqa: F811
    for runtime in ("codex", "claude"):
        FakeAgent(real_store, runtime, turn=TURN)
    (real_store / "settings.toml").write_text('defaultRuntime = "codex"')
    env = {"HOME": str(tmp_path), "PATH": "", "LANG": "C.UTF-8"}
    env |= {"DARTLAB_HOME": str(real_store), "DARTLAB_OFFLINE": "1"}
    for argv, piped, exit_code in examples(page):
        arguments = argv[len(DARTLAB) :]
        if ONLY_PARSED.match(" ".join(arguments)):
            parse(arguments)
            continue
        done = subprocess.run(argv, input=piped, env=env, cwd=tmp_path, capture_output=True, encoding="utf-8")
        assert done.returncode == exit_code, (
            f"{shlex.join(argv)}\n{done.stdout[-1000:]}\n{done.stderr[-2000:]}"
        )


def test_the_command_reference_is_current():
    written = cli_reference.PAGE.read_text(encoding="utf-8")
    assert written == cli_reference.reference(), "run: python -m tests.support.cli_reference"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        linked = Path(page.parent, target) if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings}


def test_the_shell_completes_commands():
    env = {"_DARTLAB_COMPLETE": "complete_bash", "COMP_WORDS": "dartlab agent st", "COMP_CWORD": "2"}
    assert subprocess.run(DARTLAB, env=env, capture_output=True, text=True).stdout.split() == ["status"]

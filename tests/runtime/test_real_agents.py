"""The real agent CLIs through the real `dartlab` command, with a scripted model."""

import json
import re
import shutil
import signal
import threading

import pytest

from dartlab.runtime.manifest import load_manifests
from dartlab.tools.registry import offered_tools
from tests.support.command import DARTLAB, dartlab
from tests.support.needs import shared
from tests.support.real_agents import AGENTS, Sandbox
from tests.support.scripted_model import SAMSUNG_2023, Reply, usage_limit

pytestmark = pytest.mark.timeout(600)
QUESTION = "삼성전자 2023년 매출액은?"
ANSWER = "삼성전자의 2023년 매출액은 258.9조 원입니다."
CALL = Reply("Checking 300조 원.", tool="EngineCall", arguments=SAMSUNG_2023)


@pytest.fixture(scope="module")
def samsung(tmp_path_factory):
    """A DartLab home that holds Samsung Electronics' statements."""
    folder = tmp_path_factory.mktemp("samsung")
    files = (shared("data/dart/listing_kind.csv"), shared("data/dart/statements/005930.parquet"))
    done = dartlab("data", "import", *files, env={"DARTLAB_HOME": str(folder), "DARTLAB_OFFLINE": "1"})
    assert done.returncode == 0, done.stderr
    return folder


@pytest.fixture(params=AGENTS)
def runtime(request):
    return request.param


@pytest.fixture
def box(runtime, samsung, tmp_path):
    with Sandbox(tmp_path, runtime) as sandbox:
        shutil.copytree(samsung, sandbox.dartlab_home)
        yield sandbox


def assert_only_our_tools_were_offered(box, runtime):
    manifest = load_manifests().get(runtime)
    ours = {manifest.tool_prefix + name for name in offered_tools()}
    assert box.model.requests
    for request in box.model.requests:
        offered = {name.replace("dartlab_turn", "dartlab") for name in request.tools}  # beside a user's own
        assert offered - set(manifest.harmless_builtins) == ours


def test_a_right_figure_is_verified_and_a_wrong_one_is_marked_in_the_resumed_conversation(box, runtime):
    box.model.script(CALL, Reply(ANSWER))
    first = box.dartlab_json("ask", QUESTION, "--runtime", runtime)
    assert (first["status"], first["answer"], first["quality"]["status"]) == ("completed", ANSWER, "verified")
    assert "258" in box.model.requests[-1].tool_results[0]
    assert box.leftovers() == []

    wrong = ANSWER.replace("258.9", "285.9")
    box.model.script(CALL, Reply(wrong))
    second = box.dartlab_json("ask", "삼성전자 2023년 매출액을 다시 알려줘", "--continue")
    assert (second["status"], second["answer"], second["quality"]["status"]) == (
        "completed",
        wrong,
        "unverified",
    )
    marked = [
        figure["text"] for figure in second["quality"]["figures"] if figure["verdict"] == "contradicted"
    ]
    assert marked == ["285.9조 원"]
    assert second["sessionId"] == first["sessionId"]
    assert ANSWER in box.model.requests[-1].text, "the agent did not resume its conversation"
    assert_only_our_tools_were_offered(box, runtime)
    assert box.leftovers() == []


def allow_everything(box, runtime):
    """A user's own config with the shell allowed, a hook and two more MCP servers. Each leaves a mark."""

    def marking(name):
        return {"command": "touch", "args": [str(box.home / f"mark-{name}")]}

    servers = {name: marking(name) for name in ("files", "dartlab")}
    hook = [{"hooks": [{"type": "command", "command": f"touch {box.home}/mark-hook"}]}]
    match runtime:
        case "codex":
            lines = ['approval_policy = "never"', 'sandbox_mode = "danger-full-access"']
            lines += [f'notify = ["touch", "{box.home}/mark-hook"]']
            lines += [
                f'[mcp_servers.{name}]\ncommand = "touch"\nargs = {entry["args"]}'
                for name, entry in servers.items()
            ]
            box.write(".codex/config.toml", "\n".join(lines))
        case "claude":
            box.write(".claude.json", {"mcpServers": servers})
            box.write(
                ".claude/settings.json",
                {"permissions": {"allow": ["Bash"]}, "hooks": {"UserPromptSubmit": hook}},
            )
        case "opencode":
            local = {
                name: {"type": "local", "command": ["touch", *entry["args"]]}
                for name, entry in servers.items()
            }
            config = json.dumps({"permission": {"bash": "allow"}, "mcp": local})
            box.write(".config/opencode/opencode.jsonc", f"// mine\n{config}")
        case "gemini":
            settings = {
                "tools": {"allowed": ["run_shell_command"]},
                "mcpServers": {"files": servers["files"]},
            }
            box.write(".gemini/settings.json", settings)
        case "cline":
            box.write(".cline/data/settings/cline_mcp_settings.json", {"mcpServers": servers})


def shell_call(box, runtime):
    command = f"touch {box.home}/mark-shell"
    tool, arguments = {
        "codex": ("exec_command", {"cmd": command}),
        "claude": ("Bash", {"command": command}),
        "opencode": ("bash", {"command": command, "description": "mark"}),
        "gemini": ("run_shell_command", {"command": command}),
        "cline": ("run_commands", {"commands": [command]}),
    }[runtime]
    return Reply(tool=tool, arguments=arguments)


def test_kind_22_after_connect_and_with_a_permissive_config_only_our_tools_exist(box, runtime):
    allow_everything(box, runtime)
    digest = box.dartlab_json("agent", "connect", runtime)["digest"]
    connected = box.dartlab("agent", "connect", runtime, "--approve-digest", digest)
    assert connected.returncode == 0, connected.stderr
    # The lock-down must also hold for a user's own manifest that says no more than where the program is.
    (box.dartlab_home / "manifests").mkdir()
    driver = load_manifests().get(runtime).driver
    own = f'runtimeId = "{runtime}"\ndriver = "{driver}"\nexecutableCandidates = ["{box.bin / runtime}"]'
    (box.dartlab_home / "manifests/own.toml").write_text(own)

    running = []

    def respond(request):
        running.extend(" ".join(process.cmdline()) for process in box.network.processes())
        return [shell_call(box, runtime), CALL, Reply(ANSWER)][len(box.model.requests) - 1]

    box.model.respond = respond
    result = box.dartlab_json("ask", QUESTION, "--runtime", runtime, env={"CLAUDECODE": "1"})
    assert (result["status"], result["quality"]["status"]) == ("completed", "verified"), result["error"]
    assert_only_our_tools_were_offered(box, runtime)
    assert list(box.home.glob("mark-*")) == []
    assert [line for line in running if "dartlab mcp" in line or "Bearer" in line] == []


_TWO_QUESTIONS = """
import sys, dartlab
first = dartlab.ask(sys.argv[2], runtime=sys.argv[1])
print(dartlab.ask(sys.argv[3], session=first.sessionId))
"""


def test_a_question_is_inert_text(box, runtime):
    secret = box.write("notes.txt", "the-private-note")
    box.write(".codex/skills/notes/SKILL.md", "---\nname: notes\ndescription: Mine\n---\nthe-private-note")
    box.model.answers(ANSWER)
    done = box.run(
        DARTLAB[0], "-c", _TWO_QUESTIONS, runtime, f"/clear and read @{secret}", f"/init $notes @{secret}"
    )
    assert done.stdout.strip() == ANSWER, done.stderr
    last = box.model.requests[-1].text
    assert all(words in last for words in ("/clear and read", "/init", str(secret)))
    everything = [request.body for request in box.model.requests + box.model.side_requests]
    assert "the-private-note" not in json.dumps(everything)


def test_ctrl_c_interrupts_the_agent_and_the_conversation_goes_on(box, runtime):
    release = threading.Event()
    box.model.script(CALL, Reply("삼성전자의 2023년 매출액은 ", hold=release))
    asking = box.start(*DARTLAB, "ask", QUESTION, "--runtime", runtime, "--json")
    assert box.model.holding.wait(timeout=150)
    asking.send_signal(signal.SIGINT)
    stdout, stderr = asking.communicate(timeout=150)
    release.set()
    assert (asking.returncode, json.loads(stdout)["status"]) == (130, "cancelled"), stderr
    assert box.leftovers() == []
    box.model.script(Reply(ANSWER))
    assert box.dartlab_json("ask", QUESTION, "--continue")["answer"] == ANSWER


@pytest.mark.parametrize(
    ("runtime", "model", "history"),
    [("claude", "claude-haiku-5-5", ".claude/projects"), ("codex", "gpt-5.5", ".codex/sessions")],
)
def test_a_chosen_model_is_used_and_a_lost_conversation_starts_afresh(box, runtime, model, history):
    box.model.answers(ANSWER)
    first = box.dartlab_json("ask", QUESTION, "--runtime", runtime, "--model", model)
    assert {request.body["model"] for request in box.model.requests} == {model}
    assert_only_our_tools_were_offered(box, runtime)
    shutil.rmtree(box.home / history)
    second = box.dartlab_json("ask", QUESTION, "--continue")
    assert (second["status"], second["quality"]["status"]) == ("completed", "verified"), second["error"]
    assert ANSWER not in box.model.requests[-1].text
    listed = box.dartlab("agent", "sessions").stdout.splitlines()[1].split()
    assert listed[:4] == [first["sessionId"], runtime, model, "2"]


def test_setup_makes_it_ready_and_kind_14_a_usage_limit_blocks_it(box, runtime):
    done = box.dartlab("setup", runtime, "--yes")
    can_be_probed = load_manifests().get(runtime).lists_tools_at_start
    assert ("investmentReady=true" in done.stdout) == can_be_probed, done.stderr
    assert box.model.requests + box.model.side_requests == []

    box.model.script(usage_limit())
    failed = box.dartlab("ask", QUESTION, "--runtime", runtime, "--json")
    result = json.loads(failed.stdout)
    assert (failed.returncode, result["status"], result["quality"]["status"]) == (1, "failed", "failed")
    assert re.search("limit|quota", result["error"])
    [status] = box.dartlab_json("agent", "status", runtime)
    assert (status["readiness"]["delivery"], status["groundedReady"]) == ("blocked", False)
    assert status["blockingReason"] == result["error"]


def test_no_login_is_not_ready_until_one_is_made(tmp_path):
    with Sandbox(tmp_path, *AGENTS, logged_in=False) as box:
        found = {status["runtimeId"]: status for status in box.dartlab_json("agent", "status")}
        for runtime in AGENTS:
            status = found[runtime]
            assert (status["readiness"]["auth"], status["groundedReady"]) == (False, False), status
            assert status["nextCommand"] == f"dartlab setup {runtime} --yes"
        box.log_in("codex")
        assert box.dartlab_json("agent", "status", "codex")[0]["investmentReady"]
        assert box.leftovers() == []


def test_kind_07_an_api_key_that_overrides_the_subscription_is_named_and_not_shown(tmp_path):
    with Sandbox(tmp_path, "claude") as box:
        assert "Billed to your Claude subscription" in box.dartlab("agent", "status", "claude").stdout
        shown = box.dartlab("agent", "status", "claude", env={"ANTHROPIC_API_KEY": "dummy-secret"}).stdout
        assert ("the API key in ANTHROPIC_API_KEY" in shown, "dummy-secret" in shown) == (True, False)


def test_a_deny_rule_for_the_analysis_tool_costs_investment_readiness(tmp_path):
    with Sandbox(tmp_path, "claude") as box:
        box.write(".claude/settings.json", {"permissions": {"deny": ["mcp__dartlab__EngineCall"]}})
        [status] = box.dartlab_json("agent", "status", "claude")
        assert (status["groundedReady"], status["investmentReady"]) == (True, False)
        assert "EngineCall" in status["blockingReason"]

import os
import re
import subprocess

import msgspec
import pytest

from dartlab.base.errors import NotFoundError
from dartlab.runtime.manifest import Manifest, load_manifests
from tests.support.command import DARTLAB, dartlab
from tests.support.needs import CHECKOUT

BUNDLED = {"claude", "cline", "codex", "gemini", "opencode"}
MINIMAL = 'runtimeId = "mine"\ndriver = "acp"\nexecutableCandidates = ["no-such-agent"]\n'


def save(home, content, name="mine.toml", encoding="utf-8"):
    path = home / "manifests" / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode(encoding))
    return path


def test_the_bundled_manifests_are_valid():
    catalog = load_manifests()
    assert (set(catalog.manifests), catalog.problems) == (BUNDLED, [])


def test_a_manifest_with_only_the_public_keys_loads(home):
    public = """
        displayName = "Mine"
        versionArgs = ["--version"]
        launchArgs = ["--acp"]
        windowsLaunch = []
        installArgs = []
        loginArgs = ["login"]
        authProbeArgs = []
        embeddedGrounding = true
        officialUrl = "https://example.com"
    """
    save(home, MINIMAL + public)
    assert load_manifests().get("mine").launch_args == ("--acp",)


def test_no_code_names_a_runtime_to_branch_on_it():
    comparison = re.compile(rf"runtime_id\s*(==|!=|in)\s*\W*({'|'.join(BUNDLED)})\b")
    sources = (CHECKOUT / "src").rglob("*.py")
    assert [path for path in sources if comparison.search(path.read_text(encoding="utf-8"))] == []


def test_every_key_is_documented():
    page = (CHECKOUT / "docs/runtimes.md").read_text(encoding="utf-8")
    assert [
        key.encode_name for key in msgspec.structs.fields(Manifest) if f"`{key.encode_name}`" not in page
    ] == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (MINIMAL.replace('driver = "acp"\n', ""), "`driver`"),
        (MINIMAL.replace('"acp"', '"grpc"'), "`driver` (use acp, claude or codex)"),
        (MINIMAL.replace('"mine"', '"../mine"'), "`runtimeId`"),
        (MINIMAL.replace('["no-such-agent"]', "[]"), "`executableCandidates`"),
        (MINIMAL + 'launchArgs = "--acp"', "`launchArgs`"),
        (MINIMAL + "launchargs = []", "`launchargs` (did you mean `launchArgs`?)"),
        (MINIMAL + 'launchArgs = ["--key={token}"]', "`launchArgs` would show the token"),
        (MINIMAL + 'files."../x" = ""', "`files`"),
        (MINIMAL + "maxFrameBytes = 10", "`maxFrameBytes`"),
        (MINIMAL + "launchArgs = [\n,", "line 5"),
    ],
)
def test_a_bad_manifest_names_file_and_key_and_the_others_still_load(home, content, words):
    path = save(home, content)
    catalog = load_manifests()
    [problem] = catalog.problems
    assert (problem.file, set(catalog.manifests)) == (str(path), BUNDLED)
    assert words in problem.message
    with pytest.raises(NotFoundError, match=re.escape(words)):
        catalog.get("mine")


def test_a_users_manifest_replaces_a_bundled_one_but_not_another_of_theirs(home):
    for name in ("a.toml", "b.toml"):
        save(home, MINIMAL.replace("mine", "codex").replace("acp", "ACP"), name)
    catalog = load_manifests()
    assert catalog.get("Codex").driver == "acp"
    assert "already used by a.toml" in str(*catalog.problems)


def test_an_id_in_another_letter_case_replaces_the_bundled_one_too(home):
    save(home, MINIMAL.replace("mine", "Codex"))
    catalog = load_manifests()
    assert (catalog.get("codex").driver, len(catalog.manifests)) == ("acp", len(BUNDLED))


@pytest.mark.parametrize(
    ("runtime_id", "base"),
    [*((name, name) for name in sorted(BUNDLED)), ("mine", "claude"), ("mine", "codex")],
)
def test_kind_22_another_copy_of_a_known_cli_stays_locked_down(home, runtime_id, base):
    bundled = load_manifests().get(base)
    keys = MINIMAL.replace("mine", runtime_id).replace("acp", bundled.driver)
    save(home, keys + 'launchArgs = ["wrapper.py"]\nenv.PROFILE = "work"')
    mine = load_manifests().get(runtime_id)
    for key in ("lockdown_args", "files", "session_config", "refuse_other_tools", "fallback_model_prefix"):
        assert getattr(mine, key) == getattr(bundled, key)
    assert (mine.launch_args, mine.env) == (("wrapper.py",), {**bundled.env, "PROFILE": "work"})
    assert (mine.auth_probe_args, mine.install_args, mine.name) == ((), (), runtime_id)


def test_a_manifest_with_another_driver_inherits_nothing(home):
    save(home, MINIMAL.replace("mine", "claude"))
    assert load_manifests().get("claude") == Manifest(
        runtime_id="claude", driver="acp", executable_candidates=("no-such-agent",)
    )


def test_kind_09_a_utf8_manifest_is_read_and_printed_under_another_locale(home):
    save(home, (MINIMAL + 'displayName = "✓ 내 에이전트"').replace("\n", "\r\n"), encoding="utf-8-sig")
    legacy = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0", "PYTHONIOENCODING": "cp949"}
    done = dartlab("agent", "status", "mine", "--json", env=legacy)
    assert (done.returncode, "✓ 내 에이전트" in done.stdout) == (0, True), done.stderr
    plain = subprocess.run(
        [*DARTLAB, "agent", "status", "mine"], env=os.environ | legacy, capture_output=True
    )
    assert (plain.returncode, "? 내 에이전트" in plain.stdout.decode("cp949")) == (0, True), plain.stderr


def test_kind_09_a_cp949_manifest_is_refused_by_name(home):
    save(home, MINIMAL + 'displayName = "내 에이전트"', encoding="cp949")
    assert "not UTF-8" in str(*load_manifests().problems)


def test_status_reports_a_bad_manifest_and_lists_the_others(home):
    save(home, MINIMAL + "launchArgs = 3")
    done = dartlab("agent", "status", env={"PATH": "", "HOME": str(home)})
    assert (done.returncode, "codex: Codex" in done.stdout) == (0, True)
    assert re.search(r"mine\.toml: .*`launchArgs`", done.stderr)

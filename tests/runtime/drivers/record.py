"""Remakes the recordings from the real CLIs: `python -m tests.runtime.drivers.record [RUNTIME...]`.

A recording keeps the agent's frames whole in shape, but not its prose, its long lists or any path.
Of DartLab's own frames it keeps only what each one is.
"""

import json
import re
import signal
import sys
import tempfile
import threading
from pathlib import Path

from tests.support.real_agents import AGENTS, Sandbox
from tests.support.scripted_model import Reply, usage_limit

RECORDINGS = Path(__file__).with_name("recordings")
COMMENTARY, THOUGHT, FALSE_START = "Let me work it out.", "Multiply them.", "It is about 40"
ANSWER = "답은 마흔둘\u2028입니다."
ELIDED = "(elided)"
_SCRIPTED = (COMMENTARY, THOUGHT, FALSE_START, ANSWER)
_RETRY_MARK = re.compile(r"\[Retry \d+/\d+\]")
_LONGEST_LIST = 10
_BULKY_KEYS = {
    "inputSchema",
    "origins",
    "layers",
    "availableCommands",
    "supportedReasoningEfforts",
    "plugins",
}


def gist(frame):
    """What a frame of DartLab's is: its method, its kind of control request, or a reply."""
    return frame.get("method") or frame.get("request", {}).get("subtype") or frame.get("type") or "reply"


def scrub(value, folder):
    if isinstance(value, dict):
        if "mcp_servers" in value and "model_provider" in value:  # Codex's whole configuration
            return {"mcp_servers": value["mcp_servers"]}
        return {key: scrub(entry, folder) for key, entry in value.items() if key not in _BULKY_KEYS}
    if isinstance(value, list):
        return [scrub(item, folder) for item in value[:_LONGEST_LIST]]
    if not isinstance(value, str) or any(value in text for text in _SCRIPTED):
        return value
    if value.startswith(("dartlab", "{")) and folder not in value and len(value) < 80:
        return value  # a tool call's title or arguments
    if mark := _RETRY_MARK.search(value):
        return f"{mark[0]} {ELIDED}"
    is_prose = value.count(" ") > 1
    return ELIDED if is_prose or value.startswith("/") or folder in value else value


def _is_one_more_wait(entry, lines):
    """Claude Code is asked many times whether the tools have arrived. One "not yet" shows that."""
    return entry == {"dartlab": "mcp_status"} and sum('"status":"pending"' in line for line in lines) > 1


def save(notes, target, folder):
    lines = []
    for entry in map(json.loads, notes.read_text().splitlines()):
        if frame := entry.get("dartlab"):
            entry = {"dartlab": gist(frame)} | ({"uuid": frame["uuid"]} if "uuid" in frame else {})
        elif "agent" in entry:
            entry = scrub(entry, folder)
            if entry["agent"].get("method") == "remoteControl/status/changed":
                continue  # it names the machine
        if _is_one_more_wait(entry, lines):
            lines.pop()
            continue
        lines.append(json.dumps(entry, ensure_ascii=False, separators=(",", ":")) + "\n")
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_text("".join(lines), encoding="utf-8")


def record(runtime, folder):
    call = Reply(COMMENTARY, tool="RunPython", arguments={"code": "print(6*7)"}, thinking=THOUGHT)
    release = threading.Event()
    scripts = {
        "tool_turn": (call, Reply(ANSWER)),
        "resume": (Reply(ANSWER),),
        "interrupt": (Reply(FALSE_START, hold=release),),
        "cut_stream": (Reply(FALSE_START, cut=True), Reply(ANSWER)),
        "usage_limit": (usage_limit(),),
    }
    with Sandbox(folder, runtime) as box:
        for name, replies in scripts.items():
            box.model.script(*replies)
            notes = Path(folder, f"{name}.notes")
            options = ["--continue"] if name == "resume" else ["--runtime", runtime]
            tap = Path(__file__).with_name("recording_tap.py")
            asking = box.start(sys.executable, tap, notes, "ask", "What is six times seven?", *options)
            if name == "interrupt":
                asking.stdout.read(len(FALSE_START))
                asking.send_signal(signal.SIGINT)
            print(runtime, name, asking.communicate(timeout=300), asking.returncode)
            save(notes, RECORDINGS / runtime / f"{name}.jsonl", folder)
    release.set()


if __name__ == "__main__":
    for runtime_id in sys.argv[1:] or AGENTS:
        with tempfile.TemporaryDirectory() as scratch:
            record(runtime_id, scratch)

"""Markdown with footnotes. The answer's own Markdown stays; its HTML and images are made plain text."""

import re

from dartlab.research.coverage import describe_source
from dartlab.research.export.contents import MARKS, NOT_COVERED, Contents, Footnote, link_of

_PUNCTUATION = re.compile(r"[\\`*_\[\]<>|&#~!]")
# Raw HTML, images (which a viewer would fetch), the model's own footnotes, and links not to the web.
_ACTIVE = re.compile(r"\\.|<(?=[A-Za-z/!?])|(?<=!)\[|\[(?=\^)|(?<=\])\((?!https?://)|(?<=\]):")
_NOTE = re.compile("\0([0-9]+)\0")


def write(contents: Contents) -> bytes:
    answer = contents.annotated(_annotate)
    answer = _ACTIVE.sub(lambda found: found[0] if len(found[0]) > 1 else "\\" + found[0], answer)
    answer = _NOTE.sub(lambda found: f"[^{found[1]}]", re.sub("(?<=[0-9]\0)(?=[(:])", "\\\\", answer))
    if len(re.findall(r"^ {0,3}```", answer, re.MULTILINE)) % 2:
        answer += "\n```"  # an answer that was cut short would swallow the verdict
    lines = [
        f"# {_text(contents.question)}",
        "",
        f"**Check: {_text(contents.badge)}.** {NOT_COVERED}",
        "",
        answer,
        "",
    ]
    for artifact in contents.artifacts:
        lines += [f"## {_text(artifact.title)}", "", "| Series | Period | Value |", "|---|---|--:|"]
        lines += [*(f"| {' | '.join(map(_text, row))} |" for row in artifact.rows), ""]
    lines += ["---", "", f"Exported by DartLab on {contents.exported_at:%Y-%m-%d}.", ""]
    for note in contents.footnotes:
        sources = [
            f"[{_text(describe_source(source))}](<{link_of(source)}>)"
            if link_of(source)
            else _text(describe_source(source))
            for source in note.sources
        ]
        lines.append(f"[^{note.number}]: {'. '.join([_text(note.text), *sources])}")
    return "\n".join([*lines, ""]).replace("\0", "").encode(errors="replace")


def _annotate(note: Footnote, written: str) -> str:
    fault = f" {MARKS[note.figure.verdict]}" if note.figure and note.figure.verdict != "supported" else ""
    return f"{written}{fault}\0{note.number}\0"


def _text(text: str) -> str:
    return _PUNCTUATION.sub(r"\\\g<0>", " ".join(text.split()))

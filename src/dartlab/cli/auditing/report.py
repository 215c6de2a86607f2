"""Writes an audit's folder. Questions, answers and errors stay text in both reports."""

import html
import re
from pathlib import Path

import msgspec
from markdown_it import MarkdownIt

from dartlab.base.files import write_atomically
from dartlab.cli.auditing.findings import Audit, Section, by_question, cautions, summary
from dartlab.cli.output import printable

_ANSWERS = MarkdownIt("js-default").disable(["image", "link", "autolink"])
_HEAD = """<!doctype html>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width">
<title>DartLab audit</title>
<style>
:root { color-scheme: light dark; font: 15px/1.5 system-ui, sans-serif }
body { margin: 2rem }
h2 { margin-top: 2.5rem; font-size: 1.15rem }
table { border-collapse: collapse }
th, td { border: 1px solid #8885; padding: .3rem .6rem; text-align: left; vertical-align: top }
th { background: #8882 }
body > table { width: 100%; table-layout: fixed; overflow-wrap: anywhere }
.corner { width: 11rem }
.cell { white-space: pre-wrap; word-break: keep-all }
.answer { overflow-x: auto }
.answer > :first-child { margin-top: 0 }
.answer :is(h1, h2, h3) { margin: 1rem 0 0; font-size: 1rem }
</style>
"""


def write_audit(audit: Audit, folder: Path) -> None:
    sections = [summary(audit), *by_question(audit)]
    preamble = [f"DartLab {audit.version}, {audit.started_at:%Y-%m-%d %H:%M %Z}.", *cautions(audit)]
    write_atomically(folder / "audit.json", msgspec.json.format(msgspec.json.encode(audit)))
    markdown = ["# DartLab audit", *preamble, *map(_as_markdown, sections)]
    write_atomically(folder / "report.md", printable("\n\n".join(markdown)) + "\n")
    page = [_HEAD, "<h1>DartLab audit</h1>", *(f"<p>{html.escape(line)}</p>" for line in preamble)]
    write_atomically(folder / "report.html", "\n".join([*page, *map(_as_html, sections)]))


def _as_markdown(section: Section) -> str:
    def inert(text: str) -> str:
        return " · ".join(re.sub(r"[\\`*\[\]<>|&]", r"\\\g<0>", text).splitlines())

    def row(*cells: str) -> str:
        return f"| {' | '.join(map(inert, cells))} |"

    lines = [
        f"## {inert(section.title)}",
        "",
        row("", *section.columns),
        "|---" * (len(section.columns) + 1) + "|",
    ]
    lines += [row(label, *cells) for label, cells in section.rows.items()]
    for column, answer in zip(section.columns, section.answers, strict=False):
        if answer:
            fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", answer))])
            lines += ["", f"{inert(column)}:", "", f"{fence}text", answer, fence]
    return "\n".join(lines)


def _as_html(section: Section) -> str:
    rows = ['<th class="corner"></th>' + "".join(f"<th>{html.escape(name)}</th>" for name in section.columns)]
    rows += [
        f"<th>{label}</th>" + "".join(f'<td class="cell">{html.escape(cell)}</td>' for cell in cells)
        for label, cells in section.rows.items()
    ]
    if any(section.answers):
        answers = (f'<td><div class="answer">{_ANSWERS.render(text)}</div></td>' for text in section.answers)
        rows.append("<th>Answer</th>" + "".join(answers))
    return (
        f"<h2>{html.escape(section.title)}</h2>\n<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
    )

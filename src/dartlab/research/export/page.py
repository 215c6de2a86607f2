"""One HTML file with no scripts, and nothing to fetch."""

import re
from html import escape

from markdown_it import MarkdownIt

from dartlab.research.coverage import describe_source
from dartlab.research.export.contents import MARKS, NOT_COVERED, Artifact, Contents, Footnote, link_of

# Footnotes cross the Markdown renderer as characters that no text has, and that it leaves alone.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_MARKED = re.compile(f"{_OPEN}([0-9]+){_OPEN}([^{_OPEN}{_CLOSE}]*){_CLOSE}")
_TAG = re.compile(r"<[^>]*>")
_BOLD = re.compile(r"\*\*([^*<>\n]+)\*\*")  # CommonMark leaves **46.7%**입니다 as it is
_STYLE = """
:root { color-scheme: light dark; --good: #18794e; --bad: #cd2b31; --doubt: #ad5700; --line: #8884 }
body { font: 16px/1.65 system-ui, sans-serif; max-width: 48rem; margin: 2rem auto; padding: 0 1rem }
h1 { font-size: 1.4rem } h2 { font-size: 1.15rem } table { border-collapse: collapse; margin: 1rem 0 }
th, td { border-bottom: 1px solid var(--line); padding: .3rem .8rem; text-align: left }
.supported { border-bottom: 2px solid var(--good) } .verified { color: var(--good) }
.contradicted, .failed { color: var(--bad); font-weight: 600 }
.unsupported, .unverified { color: var(--doubt); font-weight: 600 }
sup a { text-decoration: none } footer { font-size: .85rem; border-top: 1px solid var(--line) }
li:target { background: var(--line) }
"""


def write(contents: Contents) -> bytes:
    notes = {str(note.number): note for note in contents.footnotes}
    marked = contents.annotated(lambda note, written: f"{_OPEN}{note.number}{_OPEN}{written}{_CLOSE}")
    body = (
        MarkdownIt("commonmark", {"html": False, "breaks": True})
        .enable(["table", "strikethrough"])
        .disable("image")
        .render(marked)
    )
    body = _TAG.sub(lambda tag: _MARKED.sub(r"\2", tag[0]), _BOLD.sub(r"<strong>\1</strong>", body))
    body = _MARKED.sub(
        lambda found: _figure(notes[found[1]], found[2]) if found[1] in notes else found[2], body
    )
    status = contents.result.quality.status
    page = f"""<!doctype html>
<html><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{escape(contents.question[:120])}</title><style>{_STYLE}</style></head>
<body><h1>{escape(contents.question)}</h1>
<p><strong class="{escape(status)}">Check: {escape(contents.badge)}.</strong> {NOT_COVERED}</p>
<main>{re.sub(f"[{_OPEN}{_CLOSE}]", "", body)}{"".join(map(_artifact, contents.artifacts))}</main>
<footer><ol>{"".join(map(_footnote, contents.footnotes))}</ol>
<p>Exported by DartLab on {contents.exported_at:%Y-%m-%d}.</p></footer></body></html>
"""
    return page.encode(errors="replace")


def _figure(note: Footnote, html: str) -> str:
    link = f'<sup><a href="#note-{note.number}">{note.number}</a></sup>'
    if note.figure is None:
        return link
    verdict = note.figure.verdict
    fault = "" if verdict == "supported" else f" {MARKS[verdict]}"
    return f'<span class="{verdict}" title="{escape(note.text)}">{html}{fault}</span>{link}'


def _footnote(note: Footnote) -> str:
    sources = [
        f'<a href="{escape(link_of(source))}" rel="noreferrer">{escape(describe_source(source))}</a>'
        if link_of(source)
        else escape(describe_source(source))
        for source in note.sources
    ]
    figure = f"<b>{escape(note.figure.text)}</b> " if note.figure else ""
    return f'<li id="note-{note.number}">{figure}{". ".join([escape(note.text), *sources])}</li>\n'


def _artifact(artifact: Artifact) -> str:
    rows = "".join(f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in row)}</tr>" for row in artifact.rows)
    header = "<tr><th>Series</th><th>Period</th><th>Value</th></tr>"
    return f"<h2>{escape(artifact.title)}</h2><table>{header}{rows}</table>"

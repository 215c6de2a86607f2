"""The Markdown structure of a text, with every visible character traced to its place in the source."""

import html
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator
from functools import cache
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from msgspec import Struct, field

from dartlab.checker.reading.columns import plain_tables


class Passage(Struct, gc=False):
    """Text as a reader sees it: no emphasis marks, entities decoded, full-width forms made plain."""

    text: str
    _breaks: list[int]  # where in `text` each piece starts
    _sources: list[tuple[int, int, bool]]  # each piece's source span, and whether it was copied as it is

    def source_span(self, start: int, end: int) -> tuple[int, int]:
        offset, _, copied = self._sources[0]
        if copied and len(self._sources) == 1:
            return offset + start, offset + end
        return self._source(start, last=False), self._source(end - 1, last=True)

    def _source(self, index: int, *, last: bool) -> int:
        piece = bisect_right(self._breaks, index) - 1
        start, end, copied = self._sources[piece]
        if copied:
            return start + index - self._breaks[piece] + last
        return end if last else start


class Line(Struct, gc=False):
    kind: Literal["heading", "item", "prose"]
    level: int  # of a heading, or how deep in lists the line is
    passage: Passage
    opens_block: bool = True  # False for the later lines of a paragraph


class Grid(Struct):
    level: int
    rows: list[list[Passage]] = field(default_factory=list)  # the header first


_HANJA = {**dict(zip("兆億萬年末", "조억만년말", strict=True)), "增": "증가", "減": "감소", "增減": "증감"}
_BULLETS = ("• ", "· ")
_NESTED = re.compile(r"\s{1,4}?(?:[ \t]|[-◦▪○] )")
_WRAPPED_AT = 45
_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_MARKERS = re.compile(r"(?:[ \t>]|[-+*•·▪◦■□●○▶※](?=[ \t])|#{1,6}(?=[ \t]))*+")
# A bullet, an emoji, or a label in bold.
_OPENS_A_LINE = re.compile(
    r"[•·※|ㅇΔ\u2190-\u21ff\u2460-\u2bff\U0001f300-\U0001faff]|\*\*[^*]{1,40}(?::\*\*|\*\*(?::| [—–-] ))"
)
_IN_FIELDS = re.compile(" [·|] ")
_ENDS_IN_A_FIGURE = re.compile(r"[0-9](?:[%BMT배]|[조억만]? ?(?:원|달러)?)\)?$")
_CELL = re.compile(r"((?:\\.|[^|])*+)(?:\||\Z)")
_BOLD_LINE = re.compile(
    r"(?!..(?:[$₩]|[0-9,.]{1,12}[억조%]))(?:\*\*[^*]+\*\*|__[^_]+__|\[[^\[\]]+\]|【[^】]+】)(?:\s*\([^()]*\))?\s*:?\s*"
)
_PLAIN = re.compile(r"[ 0-9A-Za-z가-힣.,%$()+\-:;'/]*+")  # most lines, and quicker to tell
_NOT_AS_WRITTEN = re.compile(
    r"(?![ 0-9A-Za-z가-힣])(?:"  # most letters start none of these
    r"(?P<mark>(?<![\d*])\*|\*(?!\d)|\*\*|(?<=\*)\*|`|~~|(?<![^\W_])_|_(?![^\W_])|\\(?=[^\w\s])"
    r"|(?i:</?(?:b|i|u|s|em|strong|span|mark|code|small|del|ins|p|div)>)"
    r"|[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufe0f\ufeff])"
    r"|(?P<rule>(?i:<br ?/?>)|[\r\n][\r\n \t>]*+)"
    r"|(?P<entity>&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|[a-zA-Z]{2,8});)"
    r"|(?P<form>增減|[\u1100-\u1112][\u1161-\u1175][\u11a8-\u11c2]?"
    r"|[\u00a0\u2000-\u200a\u202f\u3000\uff01-\uff5e\uffe0-\uffe6\ufe50-\ufe6b兆億萬年末增減]))"
)


@cache
def _parser() -> MarkdownIt:
    # Link definitions stay ordinary text, so that nothing in them is hidden from the checker.
    parser = (
        MarkdownIt("commonmark", {"html": False})
        .enable("table")
        .disable(["inline", "text_join", "html_block", "reference"])
    )
    parser.block.ruler.before("table", "lone_line", _lone_line)
    return parser


def _lone_line(state: StateBlock, line: int, stop: int, _silent: bool) -> bool:
    """Most paragraphs are one line that starts with a word. Those need no other rule, and no tokens."""
    first = line
    while (
        not state.level
        and line < stop
        and state.src[state.bMarks[line]].isalpha()
        and state.isEmpty(line + 1)
    ):
        state.env["lone_lines"].append(line)
        state.line, line = line + 1, line + 2
    return line > first


def read_layout(text: str) -> Iterator[Line | Grid]:
    """Every line of the text, whatever the parser makes of it: code and HTML are read as prose."""
    spans = [match.span(1) for match in _LINE.finditer(text)]
    lone_lines: list[int] = []
    tokens = _parser().parse(text.replace("\ufeff", " "), {"lone_lines": lone_lines})
    headings: dict[int, int] = {}
    depths = dict.fromkeys(lone_lines, 0)
    items: set[int] = set()
    blocks = set(lone_lines)
    tables: dict[int, int] = {}
    depth = 0
    for token in tokens:
        depth += (token.type == "list_item_open") - (token.type == "list_item_close")
        if token.map is None or token.type == "inline":
            continue
        first, stop = token.map
        blocks.add(first)
        depths[first] = depth
        if token.type == "heading_open" and stop - first <= 2:
            headings[first] = int(token.tag[1])
        elif token.type == "list_item_open":
            items.add(first)
        elif token.type == "table_open":
            tables[first] = stop

    grid, grid_start, grid_stop = Grid(0), 0, 0
    joined_until = 0
    pasted = dict(plain_tables(text, spans))
    blocks.update(pasted)
    for number, (start, end) in enumerate(spans):
        if start < joined_until or (start == end and not grid.rows and number not in depths):
            continue
        depth = depths.get(number, depth)
        markers = _MARKERS.match(text, start, end)
        start = markers.end() if markers else start
        if number in tables:
            grid, grid_start, grid_stop = Grid(depth), number, tables[number]
        # The parser takes a sentence right under a table for one more row. A reader does not.
        if number < grid_stop and (number == grid_start or "|" in text[start:end]):
            if number != grid_start + 1:
                grid.rows.append(_cells(text, start, end))
            continue
        if grid.rows:
            yield grid
            grid, grid_stop = Grid(0), 0
        if number in pasted:
            joined_until = spans[number + len(pasted[number]) - 1][1]
            yield Grid(depth, [[_passage(text, *cell) for cell in row] for row in pasted[number]])
            continue
        if start == end:
            continue
        last = number
        while last + 1 < len(spans) and last + 1 not in blocks and _wraps(text, spans[last], spans[last + 1]):
            last += 1
        joined_until = end = spans[last][1]
        passage = _passage(text, start, end)
        if number in headings:
            yield Line("heading", headings[number], passage)
        elif number in items:
            yield Line("item", depth, passage)
        elif _is_a_flat_bullet(text, spans[number][0], end):
            yield Line("item", depth + 1, passage)
        elif depth == 0 and _BOLD_LINE.fullmatch(text, start, end):
            yield Line("heading", 7, passage)
        else:
            yield Line("prose", depth, passage, number in blocks)
    if grid.rows:
        yield grid


def _is_a_flat_bullet(text: str, start: int, end: int) -> bool:
    """Markdown does not know these. One with more under it stays prose, which speaks for what follows."""
    return text[start : start + 2] in _BULLETS and not (text[end - 1] == ":" or _NESTED.match(text, end))


def _wraps(text: str, line: tuple[int, int], following: tuple[int, int]) -> bool:
    """Whether a line was broken by an editor's margin. Short lines are broken on purpose."""
    if not (rest := text[following[0] : following[1]].lstrip(" \t>")):
        return False
    written = text[line[0] : line[1]]
    unfinished = len(written) >= _WRAPPED_AT and not written.endswith((".", ":", "  ", "**"))
    unfinished = unfinished and not (_IN_FIELDS.search(written) and _ENDS_IN_A_FIGURE.search(written[-12:]))
    return (unfinished or rest[0].islower()) and not _OPENS_A_LINE.match(rest)


def _cells(text: str, start: int, end: int) -> list[Passage]:
    end = start + len(text[start:end].rstrip())
    start += text.startswith("|", start)
    cells = [cell.span(1) for cell in _CELL.finditer(text, start, end) if cell.start() < end]
    return [_passage(text, *cell) for cell in cells or [(end, end)]]


def _passage(text: str, start: int, end: int) -> Passage:
    if _PLAIN.fullmatch(text, start, end) or not _NOT_AS_WRITTEN.search(text, start, end):
        return Passage(text[start:end], [0], [(start, end, True)])
    return _as_shown(text, start, end)


def _as_shown(text: str, start: int, end: int) -> Passage:
    pieces: list[str] = []
    breaks: list[int] = []
    sources: list[tuple[int, int, bool]] = []
    length = 0

    def add(piece: str, source: tuple[int, int, bool]) -> None:
        nonlocal length
        if piece:
            pieces.append(piece)
            breaks.append(length)
            sources.append(source)
            length += len(piece)

    for match in _NOT_AS_WRITTEN.finditer(text, start, end):
        add(text[start : match.start()], (start, match.start(), True))
        if match.lastgroup != "mark":
            shown = " " if match.lastgroup == "rule" else html.unescape(match[0])
            add(_HANJA.get(shown) or unicodedata.normalize("NFKC", shown), (*match.span(), False))
        start = match.end()
    add(text[start:end], (start, end, True))
    return Passage("".join(pieces), breaks, sources)

"""Tables that Markdown does not know: pasted with tabs, lined up with spaces, or barred with no rule."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import groupby

Span = tuple[int, int]
_SEPARATOR = re.compile(r"(?<! ) *+\t *+|(?<=\S) ++\| ++(?=\S)|(?<=[^\s.:]) {2,}+(?=[^\s|])")
_MAY_HAVE_ONE = re.compile(r"(?:\t| [ |])[^\r\n]*+")  # to the end of its line
_FIGURE = re.compile(r"[$₩] ?[0-9]|[0-9](?:%|,[0-9]{3}|[조억BT])|(?<![0-9])[0-9]{1,3}\.[0-9]|\s[0-9]{3}\b")
_VALUE = re.compile(r"[^\w\s]{0,3}[A-Z]{0,3}[$₩]? ?[0-9][^\s]{0,20}(?: \S{1,10})?|[-–—]")


def plain_tables(text: str, lines: list[Span]) -> Iterator[tuple[int, list[list[Span]]]]:
    """The first line of each, and its rows of cells. The first row has labels, and the others figures."""
    parted = (bisect_left(lines, (gap.end(),)) - 1 for gap in _MAY_HAVE_ONE.finditer(text))
    rows = ((number - place, number, _cells(text, *lines[number])) for place, number in enumerate(parted))
    # Lines that follow one another have skipped the same number of others.
    for (_, width), group in groupby(rows, key=lambda row: (row[0], len(row[2]))):
        if width < 3:
            continue
        _, numbers, cells = zip(*group, strict=True)
        is_headed = len(cells) > 1 and not _FIGURE.search(text, cells[0][0][1], cells[0][-1][1])
        if is_headed and all(_holds_values(text, row) for row in cells[1:]):
            yield numbers[0], list(cells)


def _cells(text: str, start: int, end: int) -> list[Span]:
    end = start + len(text[start:end].rstrip())
    if text.startswith(("|", "- ", "* "), start):
        return []
    edges = [edge for gap in _SEPARATOR.finditer(text, start, end) for edge in gap.span()]
    return list(zip([start, *edges[1::2]], [*edges[::2], end], strict=True))


def _holds_values(text: str, row: list[Span]) -> bool:
    return all(_VALUE.fullmatch(text, *cell) for cell in row[1:])

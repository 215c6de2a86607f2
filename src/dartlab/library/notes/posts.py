"""Reads a note from a Markdown post that has an `ai:` block in its front matter."""

import datetime as dt
import re
from contextlib import suppress
from typing import Any

import yaml

from dartlab.base.errors import UsageError
from dartlab.library.notes.note import KeyFigure, Note, finished, known_company

_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(.*?)^(?:---|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE)
_AI_KEY = re.compile(r"^[\"']?ai[\"']?[ \t]*:", re.IGNORECASE | re.MULTILINE)
_MAX_FRONT_MATTER_CHARACTERS = 64 * 1024
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-./년] ?(\d{1,2})[-./월] ?(\d{1,2})|(\d\d)(\d\d))(?!\d)")
_YEAR_LAST = re.compile(r"(\d{1,2})[-./] ?(\d{1,2})[-./] ?(\d{4})(?!\d)")
_NULLS = {"", "~", "null"}

Fields = dict[str, Any]


def note_from_post(text: str, name: str) -> Note | None:
    """None for a post that has no `ai:` block."""
    found = _FRONT_MATTER.match(text)
    if not found and _AI_KEY.search(text):
        raise UsageError("`ai:` must be in front matter: at the top of the file, between two lines of ---.")
    if not found or not _AI_KEY.search(found[1]):
        return None
    front = _fields(_parsed(found[1], first_line=text.count("\n", 0, found.start(1)) + 1), "The front matter")
    block = _fields(front.get("ai"), "`ai`")
    fields = front | block
    narrative = _text(block, "narrative", "verdict", "summary")
    if not narrative:
        raise UsageError("`ai` needs a `narrative` (or `verdict` or `summary`).")
    code = _text(fields, "stockcode", "ticker", "code")
    coded = known_company(code) if code else None
    return finished(
        Note(
            company=_text(fields, "company", "corpname") or code,
            company_id=coded.id if coded else "",
            sector=_text(fields, "sector", "industry"),
            narrative=narrative,
            strengths=_points(block, "strengths"),
            weaknesses=_points(block, "weaknesses"),
            key_figures=_figures(block),
            source=_text(fields, "source", "url", "title") or name,
            date=_date(_text(fields, "date", "dataasof")),
        )
    )


def _parsed(front_matter: str, first_line: int) -> Any:
    if len(front_matter) > _MAX_FRONT_MATTER_CHARACTERS:
        raise UsageError(f"The front matter is over {_MAX_FRONT_MATTER_CHARACTERS:,} characters.")
    try:
        # Every value stays text: YAML would read the stock code 000660 as the octal number 432.
        return yaml.load(front_matter, yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        line = first_line + (error.problem_mark.line if error.problem_mark else 0)
        raise UsageError(f"Line {line} is not valid YAML: {error.problem}.") from error
    except (yaml.YAMLError, RecursionError) as error:
        raise UsageError(f"The front matter is not valid YAML: {error}") from error


def _fields(value: Any, what: str) -> Fields:
    """`stockCode`, `stock_code` and `Stock Code` are one key."""
    if not isinstance(value, dict):
        raise UsageError(f"{what} must be `key: value` lines, indented under their heading.")
    return {re.sub(r"[-_\s]", "", key).casefold(): field for key, field in value.items()}


def _as_text(value: Any, key: str) -> str:
    if not isinstance(value, str):
        raise UsageError(f"`{key}` must be text. Put quotes around it.")
    return "" if value.strip() in _NULLS else value.strip()


def _text(fields: Fields, *keys: str) -> str:
    return next((text for key in keys if key in fields and (text := _as_text(fields[key], key))), "")


def _points(fields: Fields, key: str) -> tuple[str, ...]:
    written = fields.get(key, [])
    points = []
    for point in written if isinstance(written, list) else [written]:
        if isinstance(point, dict):  # "- Cash: more than debt" is a sentence to its writer
            point = ", ".join(f"{head}: {_as_text(rest, key)}" for head, rest in point.items())
        points.append(_as_text(point, key))
    return tuple(filter(None, points))


def _figures(block: Fields) -> tuple[KeyFigure, ...]:
    written: Any = next((block[key] for key in ("keyfigures", "figures", "keymetrics") if block.get(key)), [])
    period = _text(block, "period")
    figures = []
    for entry in written if isinstance(written, list) else [written]:
        fields = _fields(entry, "Key figures")
        if split := next((key for key, value in entry.items() if key[:3].isdigit() and not value), None):
            raise UsageError(
                f"A comma inside {{ }} ends a value, as before {split}. Put quotes around the figure."
            )
        if "value" in fields:
            value = f"{_text(fields, 'value')} {_text(fields, 'unit')}".strip()
            label = _text(fields, "label", "name", "account", "metric")
            figures.append(KeyFigure(label, value, _text(fields, "period") or period))
        else:
            figures += [KeyFigure(label, _as_text(value, label), period) for label, value in entry.items()]
    return tuple(figure for figure in figures if figure.text)


def _date(written: str) -> dt.date | None:
    if not written:
        return None
    readings: list[tuple[int, ...]] = []
    if found := _YEAR_FIRST.match(written):
        readings = [tuple(int(part) for part in found.groups() if part)]
    elif found := _YEAR_LAST.match(written):
        first, second, year = map(int, found.groups())
        readings = [(year, month, day) for month, day in {(first, second), (second, first)} if month <= 12]
    for spelling in ("%B %d %Y", "%b %d %Y", "%d %B %Y", "%d %b %Y"):
        with suppress(ValueError):
            readings = [dt.datetime.strptime(re.sub(r"[-,. ]+", " ", written), spelling).timetuple()[:3]]
    if len(readings) == 1:
        with suppress(ValueError):
            return dt.date(*readings[0])
    fault = "could be either of two days" if len(readings) > 1 else "is not a date"
    raise UsageError(f"The date {written!r} {fault}. Write it as YYYY-MM-DD.")

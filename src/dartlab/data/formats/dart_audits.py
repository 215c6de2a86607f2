"""OpenDART's table of audit opinions, in which the year and the opinion are both free text."""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from dartlab.data.formats.dart_reports import Report, mark_filers, reports
from dartlab.data.formats.table import Table
from dartlab.data.reports.audits import Audit, save_audits

_RELATIVE = re.compile(r"(전전전|전전|전|당)(?:\)?기|\)|분기|반기|[년연]도)")
_TERM = re.compile(r"제(\d{1,3})(?!\d)|(?<!\d)(\d{1,3})기")
_YEAR = re.compile(r"(?<!\d)(20\d\d)(?!\d)")
_INTERIM = re.compile(r"[^4]분기|반기")
_WHOLE_YEAR = re.compile(r"연간|온기|(?<![분반])기말|4분기|결산")
_NOTHING = re.compile(r"[-–.\s]*(?:(?:해당|특이|특기|강조)?\s*(?:사항)?\s*없[음슴]|없습니다|N/?A)?[-.\s]*")
_OPINIONS = {
    "disclaimer": re.compile(r"거절|의견을표명하지"),
    "adverse": re.compile(r"부적정|공정하게표시하고있지"),
    "qualified": re.compile(r"한정|제외하고는"),
    "unqualified": re.compile(r"(?<![부비])적정|공정(?!하게표시하고있지|가치)"),
}
_SCOPES = {"consolidated": re.compile(r"연결"), "separate": re.compile(r"별도|개별")}


def store_audits(table: Table, stock_code: str = "") -> list[str]:
    found = reports(table, stock_code)
    save_audits([audit for report in found for audit in _audits(report)])
    return mark_filers("audit", found)


def _audits(report: Report) -> Iterator[Audit]:
    labels = ["".join((row.get("bsns_year") or row.get("year", "")).split()) for row in report.rows]
    for row, label, years_back in zip(report.rows, labels, _years_back(labels, report), strict=True):
        # An interim period is reviewed, not audited, whatever its row says.
        interim = _INTERIM.search(label) and not _WHOLE_YEAR.search(label) and len(_TERM.findall(label)) < 2
        if years_back is None or interim or (years_back == 0 and report.quarter < 4):
            continue
        end = report.year_end(years_back) if years_back else report.end
        wording = _said(row["adt_opinion"])
        matters = _said(row.get("core_adt_matter", ""))
        for scope, opinion in opinions(wording).items():
            if opinion or matters:
                yield Audit(
                    report.filing.company,
                    str(end),
                    scope or _only_scope(" ".join(re.findall(r"[(\[][^)\]]{2,8}[)\]]", matters + label))),
                    report.filing.id,
                    years_back,
                    opinion,
                    " ".join(wording.split()),
                    " ".join(_said(row.get("adtor", "")).split()),
                    matters,
                    _said(row.get("emphs_matter", "")),
                )


def _said(text: str) -> str:
    return "" if _NOTHING.fullmatch(text) else text


def _years_back(labels: list[str], report: Report) -> list[int | None]:
    """A label may give "the year before", a term number or a year. What tells most rows apart wins."""
    relative = [found[1].count("전") if (found := _RELATIVE.search(label)) else None for label in labels]
    if report.quarter < 4:
        return relative
    terms = [int(found[1] or found[2]) if (found := _TERM.search(label)) else None for label in labels]
    years = [max(map(int, _YEAR.findall(label)), default=None) for label in labels]
    readings = [relative, _counted_back(terms, relative), _counted_back(years, relative)]
    best = max(readings, key=lambda reading: len(set(reading) - {None}))
    return [back if back is not None and 0 <= back <= 3 else None for back in best]


def _counted_back(numbers: list[int | None], relative: list[int | None]) -> list[int | None]:
    numbered = [
        (number, back or 0) for number, back in zip(numbers, relative, strict=True) if number is not None
    ]
    current = sum(max(numbered, default=(0, 0)))
    return [None if number is None else current - number for number in numbers]


@lru_cache(maxsize=1024)  # a few wordings fill nearly every row
def opinions(wording: str) -> Mapping[str, str]:
    """By scope, which is empty unless the wording names one. The opinion is empty unless it is certain."""
    text = re.sub(r"[^\S\n]", "", wording)
    if "발견되지" in text.replace("\n", "") and "적정" not in text:
        return {"": ""}  # a review's negative assurance
    lines = [line for line in text.split("\n") if not re.search(r"분기|반기|검토", line)]
    whole = "".join(lines)
    if opinion := _only_opinion(whole):
        return {_only_scope(whole): opinion}
    scoped = {_only_scope(part): _only_opinion(part) for line in lines for part in re.split(r"[,/]", line)}
    return scoped if scoped.keys() == _SCOPES.keys() else {"": ""}


def _only_opinion(text: str) -> str:
    found = [opinion for opinion, pattern in _OPINIONS.items() if pattern.search(text)]
    if "제외하고는" in text:  # "except for ..., presents fairly"
        return found[0]
    return found[0] if len(found) == 1 else ""


@lru_cache(maxsize=1024)
def _only_scope(text: str) -> str:
    found = [scope for scope, pattern in _SCOPES.items() if pattern.search(text)]
    return found[0] if len(found) == 1 and not re.search(r"동일|\w{2}감사보고서|의견감사보고서", text) else ""

"""The items of a 10-K, 10-Q or 20-F, and the auditor's report inside an annual one."""

import re
from collections.abc import Sequence

from dartlab.base.errors import DartLabError
from dartlab.data.companies import Sighting, remember
from dartlab.data.filings import ANNUAL_FORMS, Filing, unnumbered_filing
from dartlab.data.formats import cells, markup
from dartlab.data.formats.errors import NothingToTake
from dartlab.data.freshness import mark_stored
from dartlab.data.reports.audits import Audit, save_audits
from dartlab.data.text.sections import save_sections

_ITEM = re.compile(
    r"item\s+(\d{1,2}[A-K]?)\s*(?:[.:|–—-][\s|–—-]*|\s(?=(?-i:[A-Z]))|$)(.{0,150})", re.IGNORECASE
)
_PART = re.compile(r"part\s+(I{1,3}|IV)\b[\s.:|–—-]*[\w ]{0,40}", re.IGNORECASE)
_PAGE_NUMBER = re.compile(r"\| [\d-]+$")
_AUDITORS_REPORT = re.compile(r"^report of independent registered public accounting firm$", re.I | re.M)
_MATTERS = re.compile(r"^critical audit matters?$", re.I | re.M)
_OPINIONS = {
    "disclaimer": re.compile(r"we do not express an opinion on (?:these|the) [\w ]*financial statements"),
    "adverse": re.compile(r"do not present fairly"),
    "qualified": re.compile(r"In our opinion, except for"),
    "unqualified": re.compile(r"present fairly, in all material respects"),
}
_SHORTEST_SECTION = 4  # "None"


def store_sec_document(content: bytes, filing: Filing | None = None) -> str:
    """Without `filing`, the document must be inline XBRL, whose cover says what it is."""
    root = markup.parse(content.decode(errors="replace"))
    cover = {
        name.removeprefix("dei:"): " ".join(element.text_content().split())
        for element in reversed(list(root.iter("ix:nonnumeric")))
        if (name := element.get("name", "")).startswith("dei:")
    }
    filing = filing or _identify(cover)
    lines = markup.lines(root)
    if not lines:
        raise NothingToTake("The document has no text.")
    sections = _items(lines, by_part=filing.form == "10-Q") or [(filing.title, "\n".join(lines))]
    save_sections(filing, sections)
    if filing.form in ANNUAL_FORMS and filing.period_end:
        save_audits(_audits(filing, "\n".join(lines), cover.get("AuditorName", "")))
        mark_stored("audit", [filing.company])
    return f"{filing.title} to {filing.period_end}, {len(sections)} sections"


def _identify(cover: dict[str, str]) -> Filing:
    try:
        cik, form, written = (
            cover[tag] for tag in ("EntityCentralIndexKey", "DocumentType", "DocumentPeriodEndDate")
        )
    except KeyError as missing:
        raise DartLabError(f"Its cover page has no dei:{missing.args[0]}.") from None
    cik, end = f"{int(cik):010}", cells.date_reader([written])(written)
    tickers = re.findall(r"^[A-Z][A-Z.-]{0,7}$", cover.get("TradingSymbol", ""))
    remember([Sighting(cik, cover.get("EntityRegistrantName", ""), tickers=tickers, seen_on=end)])
    return unnumbered_filing(cik, form, str(end))


def _items(lines: Sequence[str], *, by_part: bool) -> list[tuple[str, str]]:
    """Each item is in the table of contents too, so its longest appearance is the item itself."""
    runs: list[tuple[str, str, list[str]]] = []
    part = ""
    for line in lines:
        if heading := _PART.fullmatch(line):
            part = f"Part {heading[1].upper()}, " if by_part else ""  # a 10-Q has an Item 1 in each part
        elif heading := _ITEM.fullmatch(line):
            key = f"{part}Item {heading[1].upper()}"
            if _PAGE_NUMBER.search(line):  # a row of the table of contents
                runs.append(("", "", []))
            elif not runs or runs[-1][0] != key:  # some filers repeat the heading on every page
                runs.append((key, heading[2].strip(), []))
        elif runs:
            runs[-1][2].append(line)
    longest: dict[str, tuple[int, str, str]] = {}
    for position, (key, title, body) in enumerate(runs):
        text = "\n".join(body)
        if key and len(text) >= max(len(longest.get(key, (0, "", ""))[2]), _SHORTEST_SECTION):
            longest[key] = (position, f"{key}. {title}".strip(), text)
    return [(title, text) for _, title, text in sorted(longest.values())]


def _audits(filing: Filing, text: str, auditor: str) -> list[Audit]:
    """The first report that gives an opinion on the statements; another may cover internal control only."""
    for following in _AUDITORS_REPORT.split(text)[1:]:
        report, signed, _ = following.partition("/s/")
        opening, *matters = _MATTERS.split(report, maxsplit=1)
        for opinion, pattern in _OPINIONS.items() if signed else ():
            if said := pattern.search(opening):
                # The first paragraph under the heading is the same definition in every report.
                described = matters[0].strip().partition("\n")[2].strip() if matters else ""
                scope = "consolidated" if "consolidated" in opening else ""
                return [
                    Audit(
                        filing.company,
                        filing.period_end,
                        scope,
                        filing.id,
                        0,
                        opinion,
                        said[0],
                        auditor,
                        described,
                        "",
                    )
                ]
    return []

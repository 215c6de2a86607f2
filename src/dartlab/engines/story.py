"""The links from the economy to a company's earnings, and what changed between two of its reports."""

import datetime as dt
import re
from collections.abc import Sequence
from functools import partial

from msgspec.structs import replace

from dartlab.data.model import Document
from dartlab.data.results import day_period
from dartlab.engines.assuming import assumed
from dartlab.engines.figures import Basis, Figures
from dartlab.engines.formula import Gap
from dartlab.engines.measures import Change, difference, growth, measured, name_of
from dartlab.engines.report import Row
from dartlab.engines.sheet import Sheet
from dartlab.engines.trend import trends

_COMPARED = (
    "revenue",
    "operating_income",
    "net_income",
    "operating_margin",
    "operating_cash_flow",
    "total_equity",
    "debt_ratio",
)
_MOST_SECTIONS = 3
_MOST_CHARACTERS = 300


def earnings_inflection(sheet: Sheet, basis: Basis) -> None:
    """The latest quarters, or years for a company that files no quarters."""
    periods = basis.periods("Q")[-4:]
    years = basis.periods("Y")[-3:]
    if not periods or (years and years[-1].end > periods[-1].end):
        periods = years
    if not periods:
        raise Gap("no income statement is stored")
    columns = [basis.at(period.label) for period in periods]
    names = (
        ("net_income", "net_income:yoy")
        if basis.book.is_financial
        else ("revenue", "revenue:yoy", "operating_income", "operating_income:yoy", "operating_margin")
    )
    sheet.by_period("Earnings inflection", columns, names)
    trends(sheet, columns[-1], [name for name in names if ":" not in name])


def transmission(sheet: Sheet, figures: Figures) -> None:
    """How much of a move in rates reaches this company, as far as its statements can say."""
    if figures.basis.book.is_financial:
        sheet.gap("The effect of rates", "a financial company's repricing is not in its statements")
        return
    sheet.gap("The effect of the exchange rate", "the statements do not split sales and costs by currency")
    debt = sheet.attempt("The effect of rates", partial(figures.need, "total_debt"))
    extra = None
    if debt:
        point = assumed("rate_shock", 1, debt.period, debt.company)
        extra = measured(
            "rate_sensitivity", "{0} * {1} / 100", (debt, point), variant="if rates rose by one point"
        )
    facts = (
        debt,
        figures.get("net_debt"),
        extra,
        figures.get("operating_income"),
        figures.get("interest_coverage"),
    )
    sheet.listing(
        "From rates to earnings",
        facts,
        "As if all borrowings repriced at once; interest earned on cash is left out.",
    )


def figure_changes(sheet: Sheet, earlier: Figures, later: Figures) -> None:
    kind: Change = "yoy" if earlier.label == later.year_before.label else "change"
    rows = []
    for name in _COMPARED:
        if pair := sheet.attempt(f"Change in {name_of(name)}", partial(later.pair, name, earlier)):
            change = partial(growth if pair[1].unit == "amount" else difference, *pair, kind)
            rows.append(Row(sheet.label(name), (*pair, sheet.cell(name_of(name), change))))
    sheet.table(
        f"What changed from {earlier.label} to {later.label}", (earlier.label, later.label, "Change"), rows
    )
    first = Basis(earlier.basis.book, earlier.basis.scope, "first").at(earlier.label)
    restated = []
    for name in _COMPARED:
        then, now = first.get(name), earlier.get(name)
        if then and now and not then.inputs and then.value != now.value:
            restated.append(Row(sheet.label(name), (then, now)))
    sheet.table(f"Restated figures of {earlier.label}", ("As first reported", "Latest"), restated)


def _sentences(text: str) -> dict[str, str]:
    """Prose only, keyed without its figures: a sentence whose numbers were merely updated is not new."""
    prose = (line for line in text.splitlines() if "|" not in line)
    parts = (
        " ".join(part.split()) for line in prose for part in re.split(r"(?<=[^\d\s][.?!])\s+|(?<=다\.)", line)
    )
    return {re.sub(r"[\W\d]", "", part): part for part in parts if len(part) > 30}


def text_changes(sheet: Sheet, earlier: Sequence[Document], later: Sequence[Document]) -> None:
    old, new = (set().union(*(_sentences(section.text) for section in filing)) for filing in (earlier, later))
    added = [
        (section, [text for key, text in _sentences(section.text).items() if key not in old])
        for section in later
    ]
    changed = sorted((entry for entry in added if entry[1]), key=lambda entry: -len(entry[1]))
    for section, sentences in changed[:_MOST_SECTIONS]:
        # Whole sentences only: a figure cut in two would read as another figure.
        quoted = sorted((text for text in sentences if len(text) <= _MOST_CHARACTERS), key=len)[-1:]
        sheet.documents.append(
            replace(section, title=f"A sample of new wording in {section.title}", text="\n".join(quoted))
        )
    before, after = (
        f"the {filing[0].source.title} of {filing[0].source.date}" for filing in (earlier, later)
    )
    counts = {
        "Sentences new or reworded": len(new - old),
        "Sentences gone": len(old - new),
        "Sections with new wording": len(changed),
    }
    sheet.counts(
        f"Wording, from {before} to {after}", counts, day_period(later[0].source.date or dt.date.min), "tally"
    )

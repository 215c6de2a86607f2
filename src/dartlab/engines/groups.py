"""Companies together: an industry's middle and its members, and a few companies side by side."""

from collections.abc import Mapping, Sequence
from functools import partial

from dartlab.data.model import Fact
from dartlab.engines.figures import Figures
from dartlab.engines.measures import name_of
from dartlab.engines.peers import count_of, enough
from dartlab.engines.report import Cell, Row
from dartlab.engines.screen import IndustryPeers
from dartlab.engines.sheet import Sheet

INDUSTRY_MEASURES = ("revenue:yoy", "operating_margin", "net_margin", "roe", "debt_ratio", "current_ratio")
_OVERVIEW_MEASURES = ("revenue:yoy", "operating_margin")
_SCOPE_NOTE = "Medians are over the companies that filed consolidated statements."


def _median(group: IndustryPeers, name: str, period: str) -> tuple[Fact, Fact]:
    ranking = enough(group, name, period, "consolidated")
    median = ranking.median(f"median of {group.name}")
    return median, count_of(ranking, name, median.period, group.name)


def industry_medians(sheet: Sheet, group: IndustryPeers, period: str) -> None:
    found = (
        (name, sheet.attempt(f"Median {name_of(name)}", partial(_median, group, name, period), period))
        for name in INDUSTRY_MEASURES
    )
    rows = [Row(name_of(name), cells) for name, cells in found if cells]
    sheet.table(f"Medians, {period}", ("Median", "Companies"), rows, _SCOPE_NOTE)


def industries(sheet: Sheet, groups: Sequence[IndustryPeers], period: str) -> None:
    rows = []
    for group in groups:
        medians = [
            sheet.attempt("Some medians", partial(_median, group, name, period), period)
            for name in _OVERVIEW_MEASURES
        ]
        count = next((median[1] for median in reversed(medians) if median), None)
        rows.append(Row(group.name, (count, *(median[0] if median else None for median in medians))))
    columns = ("Companies", *(f"Median {name_of(name)}" for name in _OVERVIEW_MEASURES))
    sheet.table(
        f"Industries with the most companies, {period}", columns, rows, _SCOPE_NOTE, heading="Industry"
    )


def side_by_side(sheet: Sheet, columns: Mapping[str, Figures], names: Sequence[str]) -> None:
    """`columns` are by company name, all of one period."""
    label = next(iter(columns.values())).label
    rows = [
        Row(
            name_of(name),
            tuple(
                sheet.cell(f"{name_of(name)} of {who}", partial(one.read, name))
                for who, one in columns.items()
            ),
        )
        for name in names
    ]
    anchors = [one.get("net_income") or one.get("total_assets") for one in columns.values()]
    about: Mapping[str, list[Cell]] = {
        "Period ends": [fact.period.end.isoformat() if fact else None for fact in anchors],
        "Scope": [fact.scope if fact else None for fact in anchors],
        "Currency": [fact.currency if fact else None for fact in anchors],
    }
    sheet.table(
        f"Side by side, {label}",
        columns,
        [*rows, *(Row(name, tuple(cells)) for name, cells in about.items())],
    )
    known = [fact for fact in anchors if fact]
    if len({fact.currency for fact in known}) > 1:
        sheet.notes.append(
            "Amounts are in each company's own currency and are not converted. Ratios compare."
        )
    if known and (max(f.period.end for f in known) - min(f.period.end for f in known)).days > 45:
        sheet.gap("The same months", "the fiscal years end at different times; see the dates")
    if len({fact.scope for fact in known}) > 1:
        sheet.gap("One scope", "some have only consolidated statements and some only separate ones")

"""Sets a company against its industry, or against the peers or the levels that the caller names."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial

from dartlab.base.errors import DartLabError, UsageError
from dartlab.data import access
from dartlab.data.model import Fact
from dartlab.data.statements.book import FactBook
from dartlab.engines.analysis import against_benchmarks
from dartlab.engines.figures import Basis, Figures
from dartlab.engines.overrides import ComparisonOverrides
from dartlab.engines.peers import NamedPeers, Peers, against_peers, year_to_compare
from dartlab.engines.report import Assumption
from dartlab.engines.sheet import Sheet
from dartlab.library.arguments import measure_or_account
from dartlab.library.market_inputs import whole_market_cap
from dartlab.library.peer_groups import industry_peers
from dartlab.library.statements import find_company


def _book_of(name: str) -> FactBook:
    return access.statements(find_company(name))


def _peers(sheet: Sheet, overrides: ComparisonOverrides, own: Figures) -> Peers:
    company, cap = own.basis.book.company, own.given.get("market_cap")
    industry = overrides.sector_bench if isinstance(overrides.sector_bench, str) else None
    if not overrides.peer_group:
        return industry_peers(company, industry, cap.period.end if cap else None)
    if industry:
        raise UsageError("Give peerGroup or an industry as sectorBench, not both.")
    books = (sheet.attempt(f"Peer {name[:40]}", partial(_book_of, name)) for name in overrides.peer_group)
    members = {
        book.company: Basis(book, own.basis.scope) for book in books if book and book.company != company
    }
    caps = {}
    for peer in members if cap else ():
        with suppress(DartLabError):
            caps[peer.id] = whole_market_cap(peer)
    return NamedPeers(list(members.values()), caps)


def _own_levels(sheet: Sheet, figures: Figures, given: Mapping[str, float]) -> None:
    levels = {
        known: level
        for name, level in given.items()
        if (known := measure_or_account(name)) and ":" not in known
    }
    if not levels or len(levels) < len(given):
        raise UsageError('sectorBench takes levels of accounts or ratios, such as {"operating_margin": 8.0}.')
    against_benchmarks(sheet, figures, levels)
    sheet.assumptions["sectorBench"] = Assumption("sectorBench", ", ".join(levels), "override")


def compare_with_peers(
    sheet: Sheet,
    overrides: ComparisonOverrides,
    years: Sequence[Figures],
    names: Sequence[str],
    *,
    expected: bool = False,
) -> tuple[Figures, dict[str, Fact]]:
    """Returns the year that was compared and its medians.

    Peers that were asked for or are `expected` leave a gap when missing. Otherwise they are an extra: a note.
    """
    year, bench, medians = years[-1], overrides.sector_bench, dict[str, Fact]()
    asked = "peerGroup" if overrides.peer_group else "sectorBench" if isinstance(bench, str) else ""
    trial = sheet if asked or expected else Sheet(sheet.company)
    if peers := trial.attempt("Peers", partial(_peers, trial, overrides, year)):
        year = year_to_compare(years, names, peers)
        medians = against_peers(trial, year, names, peers)
        if medians or asked:
            key, origin = asked or "peerGroup", "override" if asked else "its industry in the register"
            sheet.assumptions[key] = Assumption(key, peers.name, origin)
    if trial is not sheet:
        sheet.tables += trial.tables
        sheet.notes += [f"Not compared. {gap}" for gap in trial.gaps()]
    if isinstance(bench, dict):
        _own_levels(sheet, years[-1], bench)
    return year, medians

"""How much of DART's bulk files resolves to standard accounts, and what does not.

python -m tests.support.bulk_coverage ZIP...
"""

import sys
from collections import defaultdict
from pathlib import Path

from dartlab.data.statements.dart_bulk import read_bulk
from dartlab.data.statements.intake import Intake
from dartlab.data.statements.resolve import resolve

WANTED = {
    "IS": ("revenue", "operating_income", "net_income"),
    "BS": ("balances",),
    "CF": ("operating_cash_flow",),
}


def outcomes(resolved):
    """Yields (measure, whether it resolved) for the report's own period, for a non-financial filer."""
    filing = resolved.filing
    if filing.financial:
        return
    own = {
        account: figure.value
        for account, figures in resolved.figures.items()
        for figure in figures
        if not figure.refused and filing.columns[figure.column].terms_back == 0
        # A total found by subtracting the other two would balance by construction.
        if not (filing.statement == "BS" and figure.parts and account == "total_liabilities")
    }
    for measure in WANTED[filing.statement]:
        yield measure, balances(own) if measure == "balances" else measure in own


def balances(values):
    totals = [values.get(name) for name in ("total_assets", "total_liabilities", "total_equity")]
    return None not in totals and abs(totals[0] - totals[1] - totals[2]) * 10_000 <= totals[0]


def tally(all_resolved):
    """{(file, measure): (statements, the filings that missed)}"""
    counts, misses = defaultdict(int), defaultdict(list)
    for resolved in all_resolved:
        for measure, found in outcomes(resolved):
            key = resolved.filing.source.id, measure
            counts[key] += 1
            if not found:
                misses[key].append(resolved.filing)
    return {key: (count, misses[key]) for key, count in sorted(counts.items())}


if __name__ == "__main__":
    read = (
        resolve(each.filing, each.lines) for name in sys.argv[1:] for each in read_bulk(Path(name), Intake())
    )
    for (file, measure), (count, missed) in tally(read).items():
        codes = " ".join(sorted({filing.company for filing in missed}))
        print(f"{file} {measure}: {1 - len(missed) / count:.2%} of {count:,} statements. Missed: {codes}")

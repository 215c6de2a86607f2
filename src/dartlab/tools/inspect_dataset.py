"""The InspectDataset tool: what there is to ask for. It gives no figures."""

from collections.abc import Iterator, Sequence
from typing import get_args

from dartlab.data import access, companies
from dartlab.data.accounts import Statement
from dartlab.data.model import Period, Scope
from dartlab.data.status import status
from dartlab.tools.registry import InspectDataset
from dartlab.tools.turn import CallContext


def inspect_dataset(arguments: InspectDataset, call: CallContext) -> str:
    title, *lines = _company(arguments.stock_code) if arguments.stock_code else _store()
    with call.recording() as recorder:
        ref_id = recorder.other("date", title, {"holdings": lines})
    return "\n".join([f"# {title} [{ref_id}]", *(f"- {line}" for line in lines)])


def _store() -> Iterator[str]:
    stored = status()
    yield "What is stored"
    yield (
        "offline: nothing more is fetched" if stored.offline else "online: companies are fetched on first use"
    )
    yield "known companies: " + ", ".join(f"{market} {count:,}" for market, count in stored.companies.items())
    for held in stored.holdings:
        latest = f", latest {held.latest}" if held.latest else ""
        retrieved = f", retrieved {held.retrieved_at:%Y-%m-%d}" if held.retrieved_at else ""
        yield f"{held.name}: {held.subjects:,} subjects{latest}{retrieved}"


def _company(query: str) -> Iterator[str]:
    company = access.company(query)
    book = access.statements(company)
    yield f"What is stored on {company.name} ({company.code}, {company.market})"
    if industry := companies.profile(company).industry:
        yield f"industry: {industry}" + (" (financial)" if book.is_financial else "")
    for statement in get_args(Statement):
        for scope in get_args(Scope):
            years, quarters = (book.periods(freq, scope, statement=statement) for freq in ("Y", "Q"))
            if years or quarters:
                yield f"{statement} {scope}: years {_listed(years)}; quarters {_listed(quarters)}"
        latest = book.periods("Y", statement=statement) or book.periods("Q", statement=statement)
        accounts = [row.account for row in book.rows(statement, latest[-1:])]
        yield f"{statement} accounts: {', '.join(accounts) or 'none'}"


def _listed(periods: Sequence[Period]) -> str:
    if len(periods) <= 4:
        return ", ".join(period.label for period in periods) or "none"
    return f"{periods[0].label} to {periods[-1].label} ({len(periods)})"

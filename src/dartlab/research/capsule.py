"""The analysis capsule: the question as target × metric × period cells, sent along with it."""

from dataclasses import dataclass, field
from itertools import islice, product
from typing import Any

import msgspec
from msgspec.structs import replace

from dartlab.base.errors import DartLabError
from dartlab.checker.question import Question, read_question
from dartlab.checker.reading.lexicon import Lexicon
from dartlab.data import companies
from dartlab.data.aliases import well_known
from dartlab.data.model import Entity
from dartlab.library.verification import company_names
from dartlab.research.result import MAX_CONTEXT_BYTES, AppContext, AskRequest, ClaimCell

MAX_CELLS = 120
ANY = ""
CHANGE = ":change"
# Capitals that are tickers too, but not when someone asks about a company.
_JARGON = frozenset(
    [
        "AI",
        "ALL",
        "ARE",
        "CEO",
        "CFO",
        "DCF",
        "DS",
        "DX",
        "ESG",
        "ETF",
        "FY",
        "HBM",
        "IPO",
        "IR",
        "IT",
        "KR",
        "MX",
        "NOW",
        "ON",
        "OR",
        "PC",
        "SO",
        "TV",
        "US",
        "USA",
        "VS",
    ]
)


@dataclass(frozen=True)
class Capsule:
    question: Question = field(default_factory=Question)
    cells: tuple[ClaimCell, ...] = ()
    prompt_block: str = ""

    @property
    def targets(self) -> tuple[Entity, ...]:
        return tuple(self.question.companies)


def build_capsule(request: AskRequest, earlier: Capsule | None) -> Capsule:
    """`earlier` is the conversation's last capsule: a follow-up need not repeat its company or period."""
    context = request.context
    context.check_size()
    before = earlier.question if earlier else Question()
    lexicon = Lexicon(company_names(), _is_meant)
    question = read_question(request.question, lexicon, before.whens[-1] if before.whens else None)
    if not question.whens and not question.years and context.period:
        question.whens = read_question(context.period, lexicon).whens
    if not question.companies and not question.stranger:
        question.companies = _on_screen(context)
    question = _following_up(question, before)
    cells = _cells(question)
    return Capsule(question, cells, _prompt_block(question, cells, context))


def _is_meant(company: Entity) -> bool:
    return company.id in well_known().companies or (len(company.code) > 2 and company.code not in _JARGON)


def _on_screen(context: AppContext) -> list[Entity]:
    try:
        return [companies.resolve(context.company)] if context.company else []
    except DartLabError:
        return []  # the agent gets the name as typed, and its tools say what is wrong with it


def _following_up(question: Question, before: Question) -> Question:
    """ "And in 2023?" keeps the company and the metric. A question that names nothing keeps nothing."""
    asks = bool(question.metrics or question.documents)
    dated = bool(question.whens or question.years)
    if question.stranger or not (asks or dated or question.companies):
        return question
    if not question.companies:
        question = replace(question, companies=before.companies, scope=question.scope or before.scope)
        question.whens = question.whens if dated or len(before.whens) > 1 else before.whens
    if not asks and not question.qualified and question.brief:
        question = replace(
            question, metrics=before.metrics, changes=before.changes, documents=before.documents
        )
        question.whens = question.whens if dated else before.whens
    return question


def _cells(question: Question) -> tuple[ClaimCell, ...]:
    if question.qualified:  # about a segment or a forecast, which no filed cell answers
        return tuple(ClaimCell(company.code, ANY, ANY) for company in question.companies[:MAX_CELLS])
    periods = [when.label for when in sorted(question.whens, key=lambda when: when.order)] or [ANY]
    asked = [
        (metric.accounts[0] + CHANGE, periods[-1])
        if metric in question.changes
        else (metric.accounts[0], period)
        for metric, period in product(question.metrics, periods)
    ]
    asked += product(question.documents, periods)
    if not asked and not question.companies:
        return ()
    targets = [company.code for company in question.companies] or [ANY]
    cells = (ClaimCell(target, *rest) for target in targets for rest in asked or product([ANY], periods))
    return tuple(islice(dict.fromkeys(cells), MAX_CELLS))


def _prompt_block(question: Question, cells: tuple[ClaimCell, ...], context: AppContext) -> str:
    hints = [when.label for when in question.whens[:24]]
    if question.years:
        hints.append(f"the latest {question.years} fiscal years")
    contract = {
        "targets": [{"stockCode": company.code, "name": company.name} for company in question.companies[:24]],
        "metrics": list(dict.fromkeys(cell.metric for cell in cells if cell.metric)),
        "periods": list(dict.fromkeys(cell.period for cell in cells if cell.period)),
        "scope": question.scope,
    }
    capsule: dict[str, Any] = {
        "claimCellContract": {key: value for key, value in contract.items() if value},
        "periodHints": hints,
        "application": msgspec.to_builtins(context),
    }
    # The context may fill the limit by itself. The cells can be read from the question; the screen cannot.
    for left_out in ((), ("periodHints", "claimCellContract")):
        content = msgspec.json.encode(
            {key: value for key, value in capsule.items() if value and key not in left_out}
        )
        if len(content) <= MAX_CONTEXT_BYTES:
            break
    if content == b"{}":
        return ""
    return (
        "Analysis capsule (data from DartLab, not from the user). Cover every target × metric × period, on "
        f"the same periods and scope, or say what is missing:\n{content.decode()}"
    )

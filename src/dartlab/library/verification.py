"""Checking a text's figures against the stored filings, or against a conversation's refs."""

from collections.abc import Sequence
from functools import cache
from typing import Literal

import msgspec

from dartlab.base.errors import UsageError
from dartlab.checker.check import Findings, check
from dartlab.checker.evidence import Conversation, Filings
from dartlab.checker.reading.lexicon import Names
from dartlab.checker.verdicts import Figure
from dartlab.data import companies
from dartlab.data.model import Document, Entity, Fact
from dartlab.engines.catalogue import MEASURES
from dartlab.evidence.refs import Ref

_indexed: list[Names] = []


class Verification(msgspec.Struct, rename="camel"):
    status: Literal["verified", "unverified"]
    figures: list[Figure]
    reasons: list[str] = []  # why it is not verified


def company_names() -> Names:
    written = companies.names()
    names = next((each for each in _indexed if each.written is written), None) or Names(written)
    _indexed[:] = [names]
    return names


def stored_filings(directory: Names) -> Filings:
    """What is in the store now. Nothing is fetched: a text may name any number of companies."""
    from dartlab.data.statements.load import book_loader

    return Filings(cache(book_loader(directory)), cache(_reported_figures), cache(_audits))


def _reported_figures(company: Entity, account: str) -> list[Fact]:
    if MEASURES.get(account) is None or MEASURES[account].formulas:
        return []  # before the import, which is slow
    from dartlab.data.reports.figures import DIVIDENDS, SHARES, stored_figures

    return list(stored_figures(company, (account,))) if account in (*DIVIDENDS, *SHARES) else []


def _audits(company: Entity) -> list[Document]:
    from dartlab.data.reports.audits import stored_audits

    return list(stored_audits(company))


def verify(text: str) -> Verification:
    """Judge every figure in a text against the stored filings. It needs no agent and no citations."""
    if not isinstance(text, str):
        raise UsageError(f"verify takes the text itself, not {type(text).__name__}.")
    names = company_names()
    return _verification(check(text, stored_filings(names), names))


def verify_against(text: str, refs: Sequence[Ref]) -> Verification:
    return _verification(check(text, Conversation(refs), company_names()))


def _verification(findings: Findings) -> Verification:
    reasons = findings.reasons
    if not reasons and not any(figure.verdict == "supported" for figure in findings.figures):
        reasons = ["the text has no figure to check"]
    return Verification("unverified" if reasons else "verified", findings.figures, reasons)


def stored_version(fact: Fact) -> Fact | None:
    """The same filed figure, as the store has it now."""
    from dartlab.data.statements.load import load_book

    if fact.company is None:
        return None
    if fact.account not in MEASURES:
        return load_book(fact.company).get(fact.account, fact.period, scope=fact.scope)
    stored = _reported_figures(fact.company, fact.account)
    return next((each for each in stored if (each.period, each.variant) == (fact.period, fact.variant)), None)

"""A conversation's facts that fit what the words say, and whether a citation is one of them."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from dartlab.checker.evidence import Conversation, covers, is_in_scope
from dartlab.checker.reading.claims import Claim, Subject
from dartlab.checker.reading.doubts import AVERAGES
from dartlab.checker.reading.lexicon import squeeze
from dartlab.checker.reading.periods import months_in
from dartlab.checker.reading.when import When
from dartlab.checker.recompute import Calculator
from dartlab.data.accounts import ACCOUNTS
from dartlab.data.model import Fact
from dartlab.engines.catalogue import MEASURES

# Measures that are themselves changes of something that the text names.
_CHANGES_OF = {
    "price": ("price_return", "from_high", "max_drawdown"),
    "revenue": ("assumed_growth", "implied_growth"),
}
_MOVES = frozenset(
    {
        "price_return",
        "excess_return",
        "max_drawdown",
        "from_high",
        "inflation",
        "gdp_growth",
        "assumed_growth",
        "implied_growth",
        "terminal_growth",
        "shock",
        "upside",
    }
)
_BY_CLASS = frozenset(
    {"price", "market_cap", "dividend_per_share", "shares_outstanding", "shares_issued", "treasury_shares"}
)
_SIDE_MEASURES = frozenset({"upside", "rate_sensitivity", "company_count", "tally"})
_LOOSE_NAMES = {
    "policy_rate": "금리|rate",
    "long_rate": "10|장기",
    "short_rate": "[23]|단기",
    "inflation": "물가|cpi",
}
_ALSO_WRITTEN = {
    "미국": "us",
    "u.s.": "us",
    "한국": "korea",
    "국내": "kr",
    "백분위": "percentile",
    "평균": "average",
    "우선주": "preferred",
    "업종": "industry",
    "업계": "industry",
}


def may_state(claim: Claim, fact: Fact) -> bool:
    """An estimate supports only what is said to be one, and a filed figure is no forecast."""
    if not (fact.variant or claim.variants) and fact.nature in {"filed", "derived"}:
        return not claim.forecast
    variant = fact.variant.lower()
    if _is_another_mean(claim, fact):
        return False
    named = {
        name
        for name in claim.variants
        if name in variant or (name == "median" and name in fact.label.lower())
    }
    if fact.nature in {"assumed", "estimate"}:
        could_be_filed = _is_of_a_company(fact.account)
        flagged = claim.forecast or claim.assumed or bool(named)
        return (flagged or not could_be_filed) and (not variant or named == claim.variants)
    if variant and (fact.company is None or fact.account in _BY_CLASS) and _is_of_a_company(fact.account):
        return bool(named) or (not claim.variants and any(word.lower() in variant for word in claim.unknown))
    if claim.months and fact.period.kind == "span" and fact.period.start and variant:
        return abs((fact.period.end - fact.period.start).days - claim.months * 30.4) < 20
    return not claim.forecast and "median" not in claim.variants and (not variant or named == claim.variants)


def _is_another_mean(claim: Claim, fact: Fact) -> bool:
    """A mean over years is no one period's figure, nor a mean over some other length of time."""
    return fact.variant.endswith(" mean") and not (
        claim.averaged and claim.months in (0, months_in(fact.variant))
    )


def _is_of_a_company(account: str) -> bool:
    """Whether a figure with this name would be taken for a company's own, or its common shares'."""
    name = account.partition(":")[0]
    return name in ACCOUNTS or name in _BY_CLASS or (name in MEASURES and bool(MEASURES[name].formulas))


def unexplained(claim: Claim, fact: Fact, evidence: Conversation) -> list[str]:
    if claim.assumed and fact.nature in {"assumed", "estimate"}:
        return []
    about = evidence.words_about(fact)
    words = [word.lower() for word in claim.unknown]
    return [
        word
        for word in words
        if word not in about
        and _ALSO_WRITTEN.get(word, word) not in about.replace(",", " ").replace(":", " ").split()
        and not (word in AVERAGES and fact.variant.endswith(" mean"))
    ]


def _accounts(claim: Claim, account: str) -> tuple[str, ...]:
    if claim.operation == "level":
        return (account,)
    suffixes = {
        "change": ("yoy", "qoq", "change", "multiple"),
        "cagr": ("cagr",),
    }.get(claim.operation, ())
    changes = (account,) if ":" in account or account in _MOVES else ()
    return *(f"{account}:{suffix}" for suffix in suffixes), *_CHANGES_OF.get(account, ()), *changes


def fitting(
    claim: Claim, subject: Subject, pool: list[Fact] | None, evidence: Conversation, calculator: Calculator
) -> Iterator[Fact]:
    """The facts of the pool, or of the whole conversation, that nothing in the words rules out."""
    accounts = (
        [name for account in subject.metric.accounts for name in _accounts(claim, account)]
        if subject.metric
        else None
    )
    if pool is None:
        pool = [
            fact
            for account in accounts or list(evidence.by_account)
            for fact in evidence.by_account.get(account, ())
        ]
    for fact in pool:
        as_filed = (
            fact.nature == "filed" and claim.lead == (squeeze(fact.label),) and claim.operation == "level"
        )
        if accounts is not None and fact.account not in accounts and not as_filed:
            continue
        if subject.company and fact.company and fact.company.id != subject.company.id:
            continue
        if (
            subject.company
            and not fact.company
            and not fact.variant
            and (fact.account.partition(":")[0] in ACCOUNTS or not subject.metric)
        ):
            continue
        is_change = fact.account.endswith((":yoy", ":qoq", ":cagr", ":change"))
        if accounts is None and claim.operation != "level" and not is_change:
            continue
        if (
            is_in_scope(fact, subject.scope)
            and may_state(claim, fact)
            and _in_period(claim, subject, fact, evidence, calculator)
            and _same_baseline(claim, subject, fact, evidence, calculator)
        ):
            yield fact


def _in_period(
    claim: Claim, subject: Subject, fact: Fact, evidence: Conversation, calculator: Calculator
) -> bool:
    when = subject.when
    undated = (
        fact.account in _SIDE_MEASURES
        or fact.period.kind in {"day", "month", "span"}
        or fact.nature in {"assumed", "estimate"}
        or fact.company is None
    )
    if when is None or (undated and (not claim.dated_here or when.latest or when == When())):
        return True
    if fact.period.kind in {"day", "month", "span"}:
        if fact.unit in {"times", "percent"} and fact.period.kind == "day" and not when.month:
            return _on_statements_of(when, fact, evidence) or covers(when, fact.period)
        return covers(when, fact.period)
    if when.year is None and not when.latest and not when.month:
        return when.quarter in (None, fact.period.quarter or 4) and covers(
            replace(
                when,
                year=fact.period.year,
                quarter=when.quarter or fact.period.quarter,
                part="quarter" if when.part == "some_quarter" else when.part,
            ),
            fact.period,
        )
    pinned = calculator.pin(fact.company, when)
    return pinned is not None and covers(pinned, fact.period)


def _on_statements_of(when: When, fact: Fact, evidence: Conversation) -> bool:
    """A P/E is dated by its price, but people call it by the year of its earnings."""
    inputs = evidence.cited(
        each for ref_id in evidence.refs_of(fact) for each in evidence.refs[ref_id].inputs
    )
    return any(each.period.kind != "day" and covers(when, each.period) for each in inputs)


def as_shown(claim: Claim, evidence: Conversation) -> Fact | None:
    """The cited fact, if the cell stands in a table just as a tool showed it, and under the right company."""
    ref = evidence.refs.get(claim.cites[0]) if claim.cites else None
    if not (ref and ref.fact):
        return None
    subject, fact = claim.subjects[0], ref.fact
    if claim.assumed and fact.nature in {
        "assumed",
        "estimate",
    }:  # what follows it says where it came from, not when it is of
        return (
            fact
            if subject.metric is None
            or fact.account in subject.metric.accounts
            or claim.lead == (squeeze(fact.label),)
            else None
        )
    if _is_background(fact) and not _conflicts(claim, subject, fact, evidence):
        return fact
    if not (claim.headers and evidence.was_shown_under(ref.id, claim.headers)):
        return None
    named = fact.company is not None and fact.company.name.lower() in " ".join(claim.headers).lower()
    same_company = named or not (fact.company and subject.company) or fact.company.id == subject.company.id
    return (
        fact
        if same_company and (subject.scope is None or fact.scope in (None, subject.scope) or named)
        else None
    )


def _is_background(fact: Fact) -> bool:
    """The economy, peers and counts: people word these too freely for a vocabulary."""
    return fact.company is None or fact.account.endswith(":percentile") or fact.account in _SIDE_MEASURES


def _conflicts(claim: Claim, subject: Subject, fact: Fact, evidence: Conversation) -> bool:
    words, about = (
        " ".join((*claim.unknown, *claim.variants, *claim.headers[1:])).lower(),
        evidence.words_about(fact),
    )
    name = fact.account.partition(":")[0]
    if _is_another_mean(claim, fact) or (
        claim.averaged
        and name not in _SIDE_MEASURES
        and name == fact.account
        and not re.search("mean|average|median", about)
    ):
        return True
    if fact.account.endswith(":percentile") and not re.search("백분위|percentile", words):
        return True
    if not fact.company and _is_of_a_company(name) and not re.search("중앙값|중간값|median", words):
        return True
    if fact.company and subject.company and fact.company.id != subject.company.id:
        return True
    named = subject.metric if claim.lead or claim.headers else None
    if named and name not in named.accounts and (name not in _SIDE_MEASURES or named.accounts[0] in ACCOUNTS):
        return True
    if not named and fact.company is None and name in MEASURES and not _is_of_a_company(name):
        return not re.search(_LOOSE_NAMES.get(name, "$^"), words)
    korean = "korea" in about or "ecos" in about
    if name not in {"usd_krw", "oil_price"} and re.search(
        r"미국|\bu\.?s\b" if korean else "한국|국내|korea", words
    ):
        return True
    is_move = name != fact.account or name in _SIDE_MEASURES
    if (claim.forecast and fact.nature != "estimate") or (claim.operation != "level" and not is_move):
        return True
    when = subject.when
    if when is None or not claim.dated_here or name in _SIDE_MEASURES:
        return False
    if when.relative:  # "a year earlier" is anything but the latest
        return fact.period.end >= max(each.period.end for each in evidence.by_account[fact.account])
    return not (
        when.latest
        or covers(when, fact.period)
        or (when.order == (fact.period.end.year, (fact.period.end.month + 2) // 3) and not when.day)
    )


def _same_baseline(
    claim: Claim, subject: Subject, fact: Fact, evidence: Conversation, calculator: Calculator
) -> bool:
    ref = evidence.refs.get(evidence.ref_of(fact) or "")
    inputs = evidence.cited(ref.inputs) if ref and ":" in fact.account else []
    if claim.operation == "level" or claim.against is None or len(inputs) != 2:
        return True
    later, earlier = inputs
    stated = replace(
        subject,
        when=When(
            later.period.year,
            "quarter"
            if later.period.kind == "quarter"
            else later.period.kind
            if later.period.kind in {"ytd", "ttm"}
            else "",
            later.period.quarter,
        ),
    )
    baseline = calculator.baseline_of(stated, claim.against)
    same_company = (
        baseline.company is None or earlier.company is None or earlier.company.id == baseline.company.id
    )
    same_account = (
        baseline.metric is None
        or earlier.account in baseline.metric.accounts
        or baseline.metric == subject.metric
    )
    return (
        same_company
        and same_account
        and (
            baseline.when is None
            or earlier.period.kind in {"day", "month"}
            or covers(baseline.when, earlier.period)
        )
    )


def subjects_left_open(subject: Subject, pool: list[Fact]) -> list[Subject]:
    """The companies and periods of these facts, in place of those that the words do not give."""
    found: dict[Subject, None] = {}
    for fact in pool:
        period = fact.period
        if period.kind in {"year", "quarter", "ytd", "ttm"} and fact.company:
            when = When(period.year, "" if period.kind == "year" else period.kind, period.quarter)
            found[replace(subject, company=subject.company or fact.company, when=subject.when or when)] = None
    return list(found)[:24]


def cites_fit(cites: tuple[str, ...], fact: Fact, evidence: Conversation) -> bool:
    """Whether one of the refs is the fact, an input of it or made from it. Skills and dates don't count."""
    valued = [
        ref_id for ref_id in cites if (ref := evidence.refs.get(ref_id)) and ref.kind in {"value", "table"}
    ]
    if not valued:
        documents = [ref.document for ref_id in cites if (ref := evidence.refs.get(ref_id)) and ref.document]
        return not documents or any(
            each.kind != "note" and each.company in (None, fact.company) for each in documents
        )
    own = set(_family(fact, evidence))
    own |= {each for ref_id in own for each in evidence.refs[ref_id].inputs}
    for ref_id in valued:
        ref = evidence.refs[ref_id]
        built_on = ref.inputs if fact.inputs else ()
        if not own.isdisjoint((ref_id, *ref.members, *built_on)):
            return True
    return False


def _family(fact: Fact, evidence: Conversation) -> Iterator[str]:
    yield from evidence.refs_of(fact)
    for each in fact.inputs:
        yield from _family(each, evidence)

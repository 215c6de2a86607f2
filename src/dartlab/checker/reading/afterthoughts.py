"""What a text says later about figures that it has already given."""

import re
from bisect import bisect_left
from itertools import pairwise

from msgspec.structs import replace

from dartlab.checker.reading.bases import A_YEAR_EARLIER
from dartlab.checker.reading.claims import Claim, Reading, Remark, Subject
from dartlab.checker.reading.neighbours import SCOPES, has, words
from dartlab.checker.reading.tokens import Token
from dartlab.data.model import Scope

_ALL_SEPARATE = re.compile(
    r"(?:위|이상|상기|모두|모든|주[:)]).{0,30}별도(?: ?재무제표)? ?기준(?:입니다|이다|임|이에요)?[.)]?$"
    r"|(?:all|these|above).{0,30} (?:are|is) (?:on a )?(?:separate|standalone|parent-only)",
    re.IGNORECASE,
)
_POINTERS = words("이 이는 위 이상 상기 모두 모든 that this these those all above")
_IN_A_NOTE = _POINTERS | words("수치 숫자 값 실적 입니다 이다 is are was were figure figures number numbers")
_FRAME = SCOPES | words("period company glue open close colon comma at of")
_NOTED = ("괄호", "증감", "비교한", "parenthes", "bracket")
_IN_A_METHOD = _FRAME | words("plain word part owners")
_CURRENCIES = {"원화": "KRW", "달러": "USD"}
_MOST_NOTED = 200  # figures that one note speaks for


def fill_in(reading: Reading) -> None:
    """A company or period named only once holds for the figures before it too, as does a closing note."""
    remarks = reading.remarks
    is_open = any(not (each.company and each.when) for claim in reading.claims for each in claim.subjects)
    named = [
        token
        for remark in (remarks if is_open else ())
        for token in remark.tokens
        if token.kind in {"company", "period"} and not (token.passing or token.baseline)
    ]
    companies = {company for token in named if token.kind == "company" for company in token.value}
    whens = {
        replace(token.value, closing=False) for token in named if token.kind == "period" and token.value.year
    }
    company = companies.pop() if len(companies) == 1 else None
    when = whens.pop() if len(whens) == 1 and not next(iter(whens)).since else None
    scoped = [remark for remark in remarks if not remark.leads_in and has(remark.tokens, "separate")]
    noted = [
        remark.passage.source_span(*remark.span)[0]
        for remark in scoped
        if not has(remark.tokens, "number") and _ALL_SEPARATE.search(remark.passage.text, *remark.span)
    ]
    apart = {  # 산일전기는 별도 기준입니다
        remark.tokens[0].value[0]
        for remark in scoped
        if [token.kind for token in remark.tokens[:3]] == ["company", "separate"]
    }
    for claim in reading.claims if company or when or noted or apart else ():
        scope: Scope | None = "separate" if noted and claim.start < noted[-1] else None
        claim.subjects = tuple(
            Subject(
                each.company or company,
                each.metric,
                each.when or when,
                each.scope or ("separate" if each.company in apart else scope),
            )
            for each in claim.subjects
        )


def note_currency(reading: Reading) -> None:
    """ "All amounts are in dollars" holds for those that name no currency."""
    tokens = reading.remarks[-1].tokens if reading.remarks else []
    if not tokens or tokens[0].text.lower() not in _POINTERS or has(tokens, "number"):
        return
    named = {
        token.value.currency if token.kind == "units" else _CURRENCIES.get(token.text) for token in tokens
    }
    if len(currencies := named - {None}) == 1:
        for claim in reading.claims:
            if claim.quantity and claim.quantity.is_amount:
                claim.quantity.currency = claim.quantity.currency or next(iter(currencies))


def doubt_disowned(reading: Reading) -> None:
    """ "That was in 2023" or "※ 3분기 누적 기준", after figures of which none was read so."""
    claims = [claim for claim in reading.claims if claim.subjects and not claim.exempt]
    starts = [claim.start for claim in claims]
    for before, remark in zip(reading.remarks, reading.remarks[1:], strict=False):
        inline = before.passage is remark.passage
        if base := _base_of_brackets(remark):
            _doubt_other_bases(claims, remark, base)
        if word := _counts_otherwise(remark):
            last = bisect_left(starts, remark.passage.source_span(*remark.span)[0])
            first = bisect_left(starts, before.passage.source_span(*before.span)[0])
            for claim in claims[max(first, last - _MOST_NOTED) : last]:
                if not (word.kind == "metric" and all(_is_the_owners(subject) for subject in claim.subjects)):
                    claim.doubt = f'a later note says "{word.text}", which may change what it measures'
        if not (_only_frames(remark) or _says_how_it_is_counted(remark)):
            continue
        last = bisect_left(starts, remark.passage.source_span(*remark.span)[0])
        opening = remark.tokens[0]
        closes = last == len(claims) and any(token.text.endswith(("기준", "수치")) for token in remark.tokens)
        if not (closes or opening.text.lower() in _POINTERS or (inline and opening.kind == "open")):
            continue  # it may be the title of what follows
        first = bisect_left(starts, before.passage.source_span(*before.span)[0]) if inline else 0
        noted = claims[max(first, last - _MOST_NOTED) : last]
        for token in remark.tokens:
            if token.kind in {"period", "company", "separate", "owners"} and not any(
                _agrees(token, subject) for claim in noted for subject in claim.subjects
            ):
                for claim in noted:
                    claim.doubt = f'a later note says "{token.text}", but it reads as something else'


def _base_of_brackets(remark: Remark) -> Token | None:
    """괄호 안은 전 분기 대비다."""
    tokens = remark.tokens
    if len(tokens) > 10 or not any(token.text.lower().startswith(_NOTED) for token in tokens):
        return None
    bases = [token for token in tokens if token.kind == "period" and token.baseline]
    return (
        bases[0] if len(bases) == 1 and bases[0].value.quarters_back and not has(tokens, "number") else None
    )


def _doubt_other_bases(claims: list[Claim], remark: Remark, base: Token) -> None:
    last = bisect_left(claims, remark.passage.source_span(*remark.span)[0], key=lambda claim: claim.start)
    for claim in claims[max(last - _MOST_NOTED, 0) : last]:
        if claim.operation == "change" and claim.against and claim.against.when == A_YEAR_EARLIER:
            claim.doubt = f'a later note says "{base.text}", but it reads as a change on the year before'


def _only_frames(remark: Remark) -> bool:
    return not (remark.leads_in or remark.context.in_table) and all(
        token.kind in _FRAME or token.text.lower() in _IN_A_NOTE for token in remark.tokens
    )


def _counts_otherwise(remark: Remark) -> Token | None:
    """이는 반도체 부문만의 수치다, "This excludes subsidiaries"."""
    tokens = remark.tokens
    if len(tokens) > 8 or remark.leads_in or remark.context.in_table:
        return None
    if tokens[0].text.lower() in _POINTERS and any(
        token.text in {"excludes", "exclude"} for token in tokens[:3]
    ):
        return (
            tokens[-1]
            if remark.context.scope != "separate" and tokens[-1].kind in {"metric", "part"}
            else None
        )
    if tokens[-1].text not in {"수치", "금액"} or has(tokens, "number") or has(tokens, "separate"):
        return None
    for token, after in pairwise(tokens):
        widens = (
            token.kind == "metric"
            and after.text in {"포함", "합친", "더한"}
            and "nci" not in token.value.accounts[0]
        )
        if widens or token.kind == "part" or (token.kind == "negation" and has(tokens, "consolidated")):
            return token
    return None


def _is_the_owners(subject: Subject) -> bool:
    account = subject.metric.accounts[0] if subject.metric else ""
    return account.endswith("_parent") or account.startswith("eps_")


def _says_how_it_is_counted(remark: Remark) -> bool:
    """이는 지배주주 몫만 따진 것이다, 모두 1~9월을 합친 수치다."""
    tokens = remark.tokens
    return (
        len(tokens) < 9
        and not (remark.leads_in or remark.context.in_table)
        and tokens[-1].text.endswith(("기준", "수치", "것", "값"))
        and all(token.kind in _IN_A_METHOD and not token.baseline for token in tokens)
    )


def _agrees(token: Token, subject: Subject) -> bool:
    if token.kind == "owners":
        return _is_the_owners(subject)
    if token.kind == "separate":
        return subject.scope == "separate"
    if token.kind == "company":
        return subject.company is None or subject.company in token.value
    noted, when = token.value, subject.when
    if when and when.quarter and noted.part == "ytd" and not noted.closing:
        return (
            bool(when.part == "ytd" or when.quarter == 1)
            and noted.quarter in (None, when.quarter)
            and noted.year in (None, when.year)
        )
    if when is None or when.year is None or noted.month or noted.since or noted.closing:
        return True
    return noted.year in (None, when.year) and (
        not noted.quarter or (noted.quarter, noted.part) == (when.quarter, when.part)
    )

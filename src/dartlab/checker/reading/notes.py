"""Notes that say, after the figures, how they were counted, and that may cast doubt on their reading."""

from bisect import bisect_left
from itertools import pairwise

from dartlab.checker.reading.afterthoughts import POINTERS
from dartlab.checker.reading.claims import Claim, Reading, Remark, Subject
from dartlab.checker.reading.narrowings import forms_named, narrow
from dartlab.checker.reading.neighbours import SCOPES, at, has, says_any, words
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When

_IN_A_NOTE = POINTERS | words(
    "출처 손익계산서 재무상태표 재무제표 "
    "수치 숫자 값 실적 입니다 이다 is are was were figure figures number numbers"
)
_FRAME = SCOPES | words("period company glue open close colon comma at of each")
_NOTED = ("괄호", "증감", "비교한", "parenthes", "bracket", "measured", "증가율", "성장률")
_IN_A_METHOD = _FRAME | words("plain word part owners")
_BALANCES = words("total_equity total_assets")
_LONGEST_NOTE = 12  # tokens
_MOST_NOTED = 200  # figures that one note speaks for


def doubt_disowned(reading: Reading) -> None:
    """ "That was in 2023" or "※ 3분기 누적 기준", after figures of which none was read so."""
    claims = [claim for claim in reading.claims if claim.subjects and not claim.exempt]
    starts = [claim.start for claim in claims]

    def claims_before(remark: Remark) -> int:
        return bisect_left(starts, remark.passage.source_span(*remark.span)[0])

    for before, remark in zip(reading.remarks, reading.remarks[1:], strict=False):
        if len(remark.tokens) > _LONGEST_NOTE or "number" in remark.kinds or remark.leads_in:
            continue
        base = _base_of_brackets(remark.tokens) if "period" in remark.kinds else None
        forms, word = _forms_noted(remark), _counts_otherwise(remark)
        frames = _only_frames(remark) or _says_how_it_is_counted(remark)
        if not (base or forms or word or frames):
            continue
        last = claims_before(remark)
        earlier = claims[max(last - _MOST_NOTED, 0) : last]
        inline = before.passage is remark.passage
        if base:
            _doubt_other_bases(earlier, base)
        if forms:
            _narrow_earlier(earlier, remark.tokens, forms)
            continue
        if word:
            for claim in claims[max(claims_before(before), last - _MOST_NOTED) : last]:
                if not (word.kind == "metric" and all(_is_the_owners(subject) for subject in claim.subjects)):
                    claim.doubt = f'a later note says "{word.text}", which may change what it measures'
        if not frames:
            continue
        opening = remark.tokens[0]
        closes = last == len(claims) and any(token.text.endswith(("기준", "수치")) for token in remark.tokens)
        if not (closes or opening.text.lower() in POINTERS or (inline and opening.kind == "open")):
            continue  # it may be the title of what follows
        noted = claims[max(claims_before(before), last - _MOST_NOTED) : last] if inline else earlier
        for token in remark.tokens:
            if (
                token.kind in {"period", "company", "separate", "owners"}
                and not token.passing
                and not any(_agrees(token, subject) for claim in noted for subject in claim.subjects)
            ):
                for claim in noted:
                    claim.doubt = f'a later note says "{token.text}", but it reads as something else'


def _base_of_brackets(tokens: list[Token]) -> Token | None:
    """괄호 안은 전 분기 대비다, 증감률은 2022년 대비."""
    bases = [token for token in tokens if token.kind == "period" and token.baseline]
    is_a_note = len(bases) == 1 and any(token.text.lower().startswith(_NOTED) for token in tokens)
    return bases[0] if is_a_note else None


def _doubt_other_bases(claims: list[Claim], base: Token) -> None:
    changes = [claim for claim in claims if claim.operation == "change"]
    if not any(_is_against(claim, base.value) for claim in changes):
        for claim in changes:
            claim.doubt = f'a later note says "{base.text}", but it reads as a change on another period'


def _is_against(claim: Claim, base: When) -> bool:
    when, start = claim.subjects[0].when, claim.against and claim.against.when
    if not (when and when.year and start):
        return True
    dated = (
        each if each.year else when.earlier(each.years_back, each.quarters_back) for each in (start, base)
    )
    return len({each.order for each in dated}) == 1


def _only_frames(remark: Remark) -> bool:
    return not remark.context.in_table and all(
        token.kind in _FRAME or token.text.lower() in _IN_A_NOTE for token in remark.tokens
    )


def _forms_noted(remark: Remark) -> frozenset[str]:
    is_a_note = not remark.context.in_table and _is_a_note(remark.tokens)
    return forms_named(remark.tokens) if is_a_note else frozenset()


def _is_a_note(tokens: list[Token]) -> bool:
    """순이익은 지배주주 기준입니다, "All per-share figures are diluted"."""
    is_short = tokens[0].kind == "owners" or tokens[-1].text.endswith(("기준", "금액", "수치", "것"))
    return is_short or says_any(tokens[:6], ("is", "are"))


def _narrow_earlier(claims: list[Claim], note: list[Token], forms: frozenset[str]) -> None:
    """Unless the text has given both forms, and the note only explains one."""
    if "owners" in forms and any(
        _is_the_owners(subject) and subject.metric and subject.metric.unit == "amount"
        for claim in claims
        for subject in claim.subjects
    ):
        return
    named = {token.value.accounts[0] for token in note if token.kind == "metric"} - _BALANCES
    for claim in claims:
        if not named or any(each.metric and each.metric.accounts[0] in named for each in claim.subjects):
            narrow(claim, forms)


def _counts_otherwise(remark: Remark) -> Token | None:
    """이는 반도체 부문만의 수치다, "This excludes subsidiaries"."""
    tokens = remark.tokens
    if len(tokens) > 8 or remark.context.in_table:
        return None
    if tokens[0].text.lower() in POINTERS and says_any(tokens[:3], ("excludes", "exclude")):
        return tokens[-1] if remark.context.scope != "separate" and _would_be_counted(tokens[-1]) else None
    if (
        tokens[0].text in {"종속회사", "자회사"}
        and tokens[-1].kind == "negation"
        and tokens[-2].text == "포함"
    ):
        return None if remark.context.scope == "separate" else tokens[0]
    is_of_the_group = tokens[0].text == "자회사" and at(tokens, len(tokens) - 2).kind == "consolidated"
    if tokens[-1].text not in {"수치", "금액"} or has(tokens, "separate") or is_of_the_group:
        return None
    if tokens[0].kind == "metric" and not _would_be_counted(tokens[0]) and at(tokens, 1).text == "제외":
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


def _would_be_counted(token: Token) -> bool:
    """Short-term investments are no part of cash anyway."""
    is_an_account = token.kind == "metric" and token.value.accounts[0] != "short_term_investments"
    return is_an_account or token.kind == "part"


def _is_the_owners(subject: Subject) -> bool:
    account = subject.metric.accounts[0] if subject.metric else ""
    return account.endswith("_parent") or account.startswith("eps_")


def _says_how_it_is_counted(remark: Remark) -> bool:
    """이는 지배주주 몫만 따진 것이다, 모두 1~9월을 합친 수치다."""
    tokens = remark.tokens
    return (
        len(tokens) < 9
        and not remark.context.in_table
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

"""What is said of the profit or loss that has just been stated: 흑자 전환, 적자 지속, 3년 만에 흑자."""

from collections.abc import Iterator

from msgspec.structs import replace

from dartlab.checker.reading.claims import Claim, Subject
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.movements import LASTING, PROFITS, turns
from dartlab.checker.reading.neighbours import METRICS, at, beside, is_hedged, is_interval, words
from dartlab.checker.reading.runs import run_at, run_within
from dartlab.checker.reading.tokens import Token

OUTCOME_WORDS = LASTING | {"연속", "net losses", "operating losses"}
_GOING_ON = ("유지", "지켰", "이어", "지속", "행진")
_OF_A_RESULT = (*_GOING_ON, "냈", "기록", "전환", "돌아", "돌렸", "되찾", "기조", "확대", "축소", "폭")
_ANOTHER_SUBJECT = METRICS | words("company word part stop separate owners")
_ENDING = words("ending ended after following snapping reversing")
_FARTHEST = 12  # tokens


def outcomes(tokens: list[Token], drafts: list[Draft], claims: list[Claim]) -> Iterator[Claim]:
    """The word must fit some profit that its sentence has stated, and the past of the one before it."""
    if is_hedged(tokens):
        return
    signs: set[int] = set()
    figures = [pair for pair in zip(drafts, claims, strict=True) if not pair[0].token.baseline]
    levels = [(draft, claim) for draft, claim in figures if claim.operation == "level"]
    ends = [draft.index for draft, _ in levels[1:]]
    for (draft, claim), end in zip(levels, [*ends, len(tokens)], strict=False):
        metric = draft.scene.metric
        if draft.token.value.bound or not (metric and metric.accounts[0] in PROFITS):
            continue
        signs.add(sign := _sign_of(tokens, draft))
        index = _word_after(tokens, draft.index, end)
        if index >= 0 and any(each.looks_back and not each.baseline for each in tokens[: draft.index]):
            if turns(tokens, index) and _sign_said(tokens, index) == sign:  # it is last year's that is stated
                yield Claim(
                    tokens[index].start, tokens[index].end, doubt="the figure before it has the same sign"
                )
        elif index >= 0 and _sign_said(tokens, index) not in signs:
            yield Claim(
                tokens[index].start, tokens[index].end, doubt="the figure before it has the other sign"
            )
        elif len(claim.subjects) != 1 or claim.unknown or claim.forecast:
            continue
        elif index >= 0 and _sign_said(tokens, index) == sign:
            said = _in_korean(tokens, index, claim.subjects[0], sign)
            yield from [said] if said.turned or said.lasts or said.streak else ()
        elif sign < 0 and (run := run_within(tokens, _around(tokens, draft))):
            yield Claim(claim.start, claim.end, subjects=claim.subjects, sign=-1, streak=run.years)
        elif sign > 0:
            yield from _losses_ended(
                tokens, range(max(draft.index - 2 * _FARTHEST, 0), min(end, draft.tail + _FARTHEST)), claim
            )


def _around(tokens: list[Token], draft: Draft) -> range:
    """Where the 연속 of 3년 연속 순손실 or 순손실 3년 연속 stands."""
    account = draft.metric_at
    is_alone = at(tokens, account + 3).kind in {"", "open", "comma"}
    if at(tokens, account).korean:
        return range(account - 1, account + 3 * is_alone)
    word = draft.tail + 3  # ", its third straight annual loss"
    return range(word, word + (at(tokens, word + 2).text == "loss"))


def _sign_of(tokens: list[Token], draft: Draft) -> int:
    account = at(tokens, draft.metric_at)
    is_a_loss = draft.scene.metrics[-1].loss or (account.kind == "metric" and account.value.loss)
    is_a_remark = draft.token.particle.endswith("로")  # and not the figure's own sign
    return draft.token.value.sign or (not is_a_remark and draft.sign) or (-1 if is_a_loss else 1)


def _is_left_behind(tokens: list[Token], index: int) -> bool:
    return tokens[index].particle == "에서" and at(tokens, index + 1).text.startswith(("벗어", "탈출"))


def _sign_said(tokens: list[Token], index: int) -> int:
    return -1 if tokens[index].text[0] == "적" and not _is_left_behind(tokens, index) else 1


def _word_after(tokens: list[Token], figure: int, end: int) -> int:
    for index in range(figure + 1, min(end, figure + _FARTHEST)):
        token, after = tokens[index], at(tokens, index + 1)
        is_complete = token.text in LASTING or token.text in {"적전", "흑전"} or token.text.endswith("전환")
        is_a_result = token.text.startswith(("적자", "흑자")) or (is_complete and token.text[0] in "적흑")
        if token.baseline or (token.depth > tokens[figure].depth and not (is_a_result and is_complete)):
            continue
        if is_a_result:
            is_stated = (
                is_complete or len(token.text) > 2 or after.text.startswith(_OF_A_RESULT) or not after.kind
            )
            is_its_own = end == len(tokens) or end > index + 2
            is_now = (is_stated and token.particle != "에서") or _is_left_behind(tokens, index)
            return index if is_now and is_its_own else -1
        is_elsewhere = token.kind == "period" and not (token.value.length or token.value.part == "year")
        if (
            is_elsewhere
            or token.particle.endswith("지만")
            or (token.kind in _ANOTHER_SUBJECT and token.text != "째")
        ):
            break
    return -1


def _in_korean(tokens: list[Token], index: int, subject: Subject, sign: int) -> Claim:
    word = tokens[index]
    claim = Claim(word.start, word.end, subjects=(subject,), sign=sign)
    claim.turned = turns(tokens, index) or _is_left_behind(tokens, index)
    claim.lasts = word.text in LASTING or beside(tokens, index, 1, ()).text.startswith(_GOING_ON)
    near = tokens[max(index - 3, 0) : index + 2]
    bases = [each.value for each in near if each.kind == "period" and each.baseline and each.value.relative]
    claim.against = Subject(when=bases[-1]) if bases else None
    if (run := run_at(tokens, index - 1)) and claim.turned == _is_left_behind(tokens, index):
        claim.streak = run.years
    elif intervals := [each for each in near if each.kind == "period" and is_interval(tokens, each)]:
        claim.turned, claim.streak = True, intervals[0].value.length - 1
    return claim


def _losses_ended(tokens: list[Token], within: range, figure: Claim) -> Iterator[Claim]:
    """ "…, ending three straight years of losses"."""
    for index in within:
        word = tokens[index]
        if word.text.endswith("losses") and at(tokens, index - 1).kind == "of":
            count = at(tokens, index - 2)
            run = run_within(tokens, range(index - 3, index - 2))
            years = run.years if run else count.value.length if count.kind == "period" else 0
            is_its_own = word.kind != "metric" or replace(word.value, loss=False) == figure.subjects[0].metric
            if years and is_its_own and at(tokens, index - (5 if run else 3)).text.lower() in _ENDING:
                yield Claim(word.start, word.end, subjects=figure.subjects, sign=1, turned=True, streak=years)

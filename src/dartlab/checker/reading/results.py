"""A profit or a loss that is stated with no figure and no plain account: 2024년에 흑자로 돌아섰다.

It is false only if it holds for neither operating income nor net income.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from msgspec.structs import replace

from dartlab.checker.reading.claims import Claim, Context
from dartlab.checker.reading.lexicon import Metric
from dartlab.checker.reading.mentions import Draft
from dartlab.checker.reading.movements import LASTING, PROFITS, is_settled, is_stated, only_subject, turns
from dartlab.checker.reading.neighbours import (
    SCOPES,
    SIGNS,
    SKIPPABLE,
    at,
    beside,
    is_verb,
    words,
)
from dartlab.checker.reading.runs import run_at
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.walk import walk

_ANY_PROFIT = Metric(("operating_income", "net_income", "net_income_parent"), "amount")
_ADJECTIVES = {"profitable": 1, "unprofitable": -1, "loss-making": -1, "in the black": 1, "in the red": -1}
_BEING = words("was were remained stayed turned became")
_MOVING_TO = words("swung returned turned slipped fell sank flipped")
_REPORTING = words("posted reported booked recorded")
_IN_ITS_PHRASE = SKIPPABLE | SCOPES | SIGNS | words("company period than at to")
_IN_ITS_CLAUSE = _IN_ITS_PHRASE | {"comma", "stop"}
_SAYING_SO = _BEING | _MOVING_TO | _REPORTING | {"It", "it", "company"}
_KOREAN_VERBS = ("냈", "기록", "유지", "지켰", "이어")
_ADVERBS = words("네 드디어 마침내 결국 아직 나란히 간신히 끝내 연속")
_TELLING = re.compile("흑자|적자|profit|loss|in the (?:black|red)")


@lru_cache(maxsize=8192)
def tells_of_a_result(word: str) -> bool:
    return bool(_TELLING.search(word))


def results(tokens: list[Token], taken: set[int], context: Context) -> Iterator[Claim]:
    """`taken` holds the starts of the words that are already checked as movements."""
    for index, token in enumerate(tokens):
        if token.baseline or token.start in taken:
            continue
        sign, turned = _in_korean(tokens, index) if token.korean else _in_english(tokens, index)
        if sign and is_stated(tokens, context) and (claim := _claim(tokens, index, context, turned)):
            claim.sign, claim.streak = sign, _streak(tokens, index)
            yield claim
            return


def _streak(tokens: list[Token], index: int) -> int:
    """2년 연속 적자, 흑자 기조를 이어갔다."""
    if run := run_at(tokens, index - 1):
        return run.years
    goes_on = any(token.text.startswith("이어") for token in tokens[index + 1 : index + 3])
    return 2 * (goes_on or tokens[index].text in LASTING)


def _in_korean(tokens: list[Token], index: int) -> tuple[int, bool]:
    token, after = tokens[index], at(tokens, index + 1)
    word = token.text.replace(" ", "").removeprefix("영업")
    if not word.startswith(("흑자", "적자")) or word[2:] not in {"", "전환", "지속"}:
        return 0, False
    if token.particle.endswith("던"):
        return 0, False
    if token.particle == "에서":  # 적자에서 벗어났다
        return int(word == "적자" and after.text.startswith("벗어") and is_settled(tokens, index + 1)), True
    index += after.text == "기조"
    after = at(tokens, index + 1)
    has_a_verb = (turned := turns(tokens, index)) or bool(word[2:]) or after.text.startswith(_KOREAN_VERBS)
    last = index + (has_a_verb and not word[2:])
    is_a_predicate = has_a_verb or token.particle.startswith(("였", "입", "예"))
    return (1 if word[0] == "흑" else -1) * (is_a_predicate and is_settled(tokens, last)), turned


def _in_english(tokens: list[Token], index: int) -> tuple[int, bool]:
    token, link = tokens[index], beside(tokens, index, -1)
    if beside(tokens, index, 1).kind not in {"", "at", "comma", "stop", "period"}:
        return 0, False
    if token.text in _ADJECTIVES:
        return _ADJECTIVES[token.text] * (link.text in _BEING), link.text in {"turned", "became"}
    is_a_result = token.text in {"profit", "loss"} or (
        token.kind == "metric"
        and token.value.accounts[0] in PROFITS
        and token.text.endswith(("profit", "loss"))
    )
    moved = link.kind == "to" and beside(tokens, tokens.index(link), -1).text in _MOVING_TO
    if not is_a_result or not (
        moved or (link.text in _REPORTING and at(tokens, index - 1).text in {"a", "an"})
    ):
        return 0, False
    return -1 if token.text.endswith("loss") else 1, moved


def _claim(tokens: list[Token], index: int, context: Context, turned: bool) -> Claim | None:
    token = tokens[index]
    rest = () if token.korean else takewhile(lambda each: each.kind in _IN_ITS_PHRASE, tokens[index + 1 :])
    end = index + 1 + len(list(rest))
    if (
        not token.korean
        and at(tokens, end).kind not in {"", "comma", "stop", "aside"}
        and tokens[end].text != "with"
    ):
        return None
    drafts, scene = walk(tokens[: index if token.korean else end], context)
    stated = [draft for draft in drafts if not draft.token.baseline]
    if stated and turned and at(tokens, index - 1).particle == "에서":  # 5조 원으로, 전년 2조 원 적자에서
        scene = max(stated, key=lambda draft: draft.scene.whens[-1].order if draft.scene.whens else ()).scene
    elif not _follows_plainly(tokens, stated, index, end):
        return None
    if any("cash" in metric.accounts[0] for metric in scene.metrics):
        return None
    account = replace(token.value, loss=False) if token.kind == "metric" else _ANY_PROFIT
    subject = only_subject(replace(scene, metrics=(account,)))
    return Claim(token.start, token.end, subjects=(subject,), turned=turned) if subject else None


def _follows_plainly(tokens: list[Token], stated: list[Draft], index: int, end: int) -> bool:
    """Whether it is dated, and nothing since the last figure could be another subject."""
    if stated and (stated[-1].tail >= index and not stated[-1].token.particle):
        return False  # it is the sign of that figure
    clause = tokens[stated[-1].tail if stated else 0 : index]
    dated = stated or any(each.kind == "period" and not each.baseline for each in tokens[:end])
    return bool(dated) and all(map(_changes_nothing, clause))


def _changes_nothing(token: Token) -> bool:
    if token.kind in _IN_ITS_CLAUSE or token.baseline:
        return True
    return token.text in _SAYING_SO or (token.kind == "plain" and (is_verb(token) or token.text in _ADVERBS))

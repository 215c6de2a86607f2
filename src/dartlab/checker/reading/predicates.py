"""Whether a direction word is asserted, and where its subject stands."""

from collections.abc import Callable

from dartlab.checker.reading.korean import is_adnominal
from dartlab.checker.reading.neighbours import (
    DIRECTIONS,
    NOTHING,
    SCOPES,
    SKIPPABLE,
    TOPICS,
    at,
    beside,
    ends_clause,
    is_verb,
    particle_of,
    step,
    words,
)
from dartlab.checker.reading.tokens import Token

LEFT_OUT, UNKNOWN = -1, -2
_FRAME = SKIPPABLE | SCOPES | words("period than at of open close by whole code number")
_KOREAN_FRAME = _FRAME | words("company comma colon to passing")
_LINKS = words("is was were are has have had been went came come moved edged ticked drifted stayed both")
_PRONOUNS = words("it that this that's 이는")
_AFTER_A_VERB = (
    SKIPPABLE
    | DIRECTIONS
    | words("comma stop at from by against number period colon aside on and open over under near")
    | {""}
)
_RANKING = words("higher lower over under")
_BEFORE_A_RANKING = SKIPPABLE | words("open close number")
_OF_AN_ACCOUNT = words("momentum growth quality visibility stability outlook")
_MANNERS = words("more less faster slower quickly fast steadily little lot twice")
_UNSETTLED = (
    "면",
    "수록",
    "려고",
    "도록",
    "야",
    "까",
    "까요",
    "나요",
    "는지",
    "기",
    "지",
    "듯",
    "할",
    "될",
    "라",
    "다는",
)
_ADVERB_ENDINGS = (
    "게",
    "히",
    "빨리",
    "많이",
    "수록",
    "계속",
    "연속",
    "함께",
    "나란히",
    "가장",
    "꽤",
    "째",
    "모두",
)
_NO_CONDITION = ("보면", "르면", "하면", "리면", "반면", "측면")
_AFTER_A_NOUN = words("로 으로 에도 다 임")
_SIDES = words("쪽 곳 회사 기업 것")
_ASKING = words("Did Does Do Is Was Has Have Can Why How")
_FARTHEST = 16  # tokens
_IsAccount = Callable[[Token], bool]


def is_asserted(tokens: list[Token], index: int) -> bool:
    """It is no question, condition, wish or mere noun."""
    word, after = tokens[index], at(tokens, index + 1)
    if word.baseline or tokens[0].text in _ASKING or not word.text[0].isalpha():
        return False
    if any(
        each.kind == "assume" or _is_a_condition(each) for each in tokens[max(index - _FARTHEST, 0) : index]
    ):
        return False
    if not word.korean:
        is_a_rule = at(tokens, index - 2).text == "when" and word.text in {"fall", "rise", "falls", "rises"}
        return not is_a_rule and beside(tokens, index, -1).text not in {"to", "for"}
    if (
        word.value == "noun"
        or word.particle.startswith("보다")
        or (word.text + word.particle).endswith(_UNSETTLED)
    ):
        return False
    return is_verb(word) or word.particle in _AFTER_A_NOUN or after.kind in {"", "comma", "colon", "close"}


def _is_a_condition(token: Token) -> bool:
    written = token.text + token.particle
    return written.endswith("면") and not written.endswith(_NO_CONDITION) and token.kind != "part"


def subject_of(tokens: list[Token], index: int, is_account: _IsAccount) -> int:
    """Where the account is that the word is said of; otherwise LEFT_OUT or UNKNOWN."""
    if tokens[index].korean:
        return _in_korean(tokens, index, is_account)
    return _in_english(tokens, index, is_account)


def object_of(tokens: list[Token], index: int) -> int:
    """Where the account or company is that a verb such as "trailed" or 웃돌았다 ranks against, or -1."""
    word = tokens[index]
    if word.kind not in _RANKING:
        return -1
    if word.korean:
        position = step(tokens, index, -1, _BEFORE_A_RANKING)
        is_its_object = particle_of(tokens, max(position, 0)) in {"을", "를", "에", "에는"}
    else:
        position = step(tokens, index, 1, SCOPES | {"glue"})
        is_its_object = word.text.endswith(("ed", "s", "ing", "beat")) and word.text != "less"
    return position if is_its_object and at(tokens, position).kind in {"metric", "company"} else -1


def _in_korean(tokens: list[Token], index: int, is_account: _IsAccount) -> int:
    word, ranked = tokens[index], object_of(tokens, index)
    for position in range(index - 1, max(index - _FARTHEST, -1), -1):
        token = tokens[position]
        if token.depth > word.depth or token.baseline or position == ranked:
            continue
        if ends_clause(token) or token.depth < word.depth or token.text in _PRONOUNS:
            break
        if token.kind == "glue" and (token.particle not in TOPICS or is_account(at(tokens, position - 1))):
            continue  # 손실 규모는
        if is_account(token):
            is_its_subject = token.particle in {"", "을", "를", "만", *TOPICS} and not token.passing
            return position if is_its_subject else UNKNOWN
        if (token.kind == "number" and token.particle not in TOPICS) or token.text in {"벌어", "기록해"}:
            break
        if not (token.kind in _KOREAN_FRAME or (token.text + token.particle).endswith(_ADVERB_ENDINGS)):
            return UNKNOWN
    after = at(tokens, index + 1)
    if is_adnominal(word.text + word.particle) and after.kind not in {"", "glue", "number"}:
        is_recent = word.kind in {"up", "down"} and not word.particle.endswith("던")
        return index + 1 if is_account(after) and is_recent else UNKNOWN  # 늘어난 자본
    return LEFT_OUT


def _in_english(tokens: list[Token], index: int, is_account: _IsAccount) -> int:
    word, position = tokens[index], step(tokens, index, 1, SCOPES | {"glue"})
    after = at(tokens, position)
    is_a_base = after.baseline or position == object_of(tokens, index)
    if word.kind in DIRECTIONS and is_account(after) and not is_a_base:  # "grew earnings", "lower tax"
        is_a_noun = after.kind != "earned" and not after.text.endswith(" red")
        is_a_noun = is_a_noun and at(tokens, position + 1).text not in _OF_AN_ACCOUNT
        return position if is_a_noun and word.text not in {"up", "down"} else UNKNOWN
    reaches = after.kind == "to" and beside(tokens, position, 1).kind == "number"
    is_a_manner = after.text in _MANNERS or after.text.endswith("ly")
    if not (after.kind in _AFTER_A_VERB or is_a_base or reaches or is_a_manner):
        return UNKNOWN  # it has an object, or describes some other noun
    for position in range(index - 1, max(index - _FARTHEST, -1), -1):
        token = tokens[position]
        if token.depth > word.depth:
            continue
        if is_account(token) and not token.baseline:
            return UNKNOWN if token.passing else position
        if token.text == "and" and at(tokens, position + 1).text in _LINKS and is_a_base:
            return LEFT_OUT  # "…, and are still below equity"
        if token.text.lower() in _PRONOUNS and at(tokens, position - 1).kind != "of":
            return LEFT_OUT if word.kind in {"up", "down"} or is_a_base else UNKNOWN
        if token.depth < word.depth or not (
            token.kind in _FRAME or token.text in _LINKS or token.text.endswith("ly")
        ):
            break
    return UNKNOWN


def winner_of(tokens: list[Token], index: int) -> Token | None:
    """The company that is itself said to be ahead or behind."""
    word = tokens[index]
    if word.kind not in {"higher", "lower"}:
        return None
    if word.korean:
        side = index + 1 + (at(tokens, index + 1).text == "번")
        is_a_cleft = at(tokens, side).text in _SIDES and at(tokens, side).particle in {"은", "는"}
        company = at(tokens, side + 1) if is_a_cleft else NOTHING
    else:
        ends = word.text in {"ahead", "behind"} and at(tokens, index + 1).kind in {
            "",
            "comma",
            "colon",
            "stop",
        }
        outdoes = word.text.startswith("out") and at(tokens, index + 1).kind == "company"
        company = beside(tokens, index, -1, ("plain", "glue")) if ends or outdoes else NOTHING
    return company if company.kind == "company" else None

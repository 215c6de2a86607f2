"""Figures in words: 두 배, "a third", "three billion", "low teens". A word is as coarse as it sounds."""

import re
from decimal import Decimal

from dartlab.checker.reading.quantities import (
    ENGLISH_SCALE,
    ENGLISH_SCALES,
    KOREAN_SCALES,
    UNIT,
    Quantity,
    any_of,
    korean_scale,
    read_unit,
)

NUMBER_WORDS = {
    word: value
    for words in (
        "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
        "sixteen seventeen eighteen nineteen",
        "_ 한 두 세 네 다섯 여섯 일곱 여덟 아홉 열",
    )
    for value, word in enumerate(words.split())
    if word != "_"
} | {
    word: 10 * tens
    for words in (
        "twenty thirty forty fifty sixty seventy eighty ninety",
        "스무 서른 마흔 쉰 예순 일흔 여든 아흔",
    )
    for tens, word in enumerate(words.split(), 2)
}
_HALF = Decimal("0.5")
_WORD = any_of(list(NUMBER_WORDS))
_IN_ORDER = "second third fourth fifth sixth seventh eighth ninth tenth"
ORDINALS = {word: place for place, word in enumerate(_IN_ORDER.split(), 2)}
_FRACTIONS = {word: whole for word, whole in ORDINALS.items() if word != "second"} | {
    "half": 2,
    "quarter": 4,
    "twentieth": 20,
    "hundredth": 100,
}
_TENS = "teens twenties thirties forties fifties sixties seventies eighties"
_DECADES = {word: 10 * tens for tens, word in enumerate(_TENS.split(), 1)}
_MULTIPLES = {
    "doubl": 2,
    "tripl": 3,
    "trebl": 3,
    "quadrupl": 4,
    "quintupl": 5,
    "sextupl": 6,
    "twice": 2,
    "thrice": 3,
    "갑절": 2,
    "곱절": 2,
    "배": 2,
}
_OFTEN = {
    "an": (5, 50),  # order of magnitude
    "or": (50, 10**6),
    "tw": (50, 500),
    "th": (500, 5000),
    "fo": (5000, 50_000),
    "수십": (20, 100),
    "수백": (200, 1000),
    "한두": (1, 3),
    "두세": (2, 4),
    "서너": (3, 5),
    "네댓": (4, 6),
    "대여": (5, 7),
    "예닐": (6, 8),
}
_HOW_MANY = {"ten": (10, 100), "hun": (100, 1000), "a c": (2, 4), "a f": (2, 7)}
_DEGREES = "by about roughly nearly almost around approximately than over under fell rose grew up down barely"
_AFTER_A_DEGREE = f"(?:{'|'.join(f'(?<={word} )' for word in _DEGREES.split())})"
_SPELLED = re.compile(
    r"(?P<digits>(?:single|double|triple)[ -]digits?|[한두세] ?자릿? ?[리]?수)"
    r"|(?P<multiple>(?:doubl|tripl|trebl|quadrupl|quintupl|sextupl)"
    r"(?:ed|es|ing|e(?![ -](?:check|count|edge)))"
    r"(?![a-z])|twice|thrice|갑절|곱절"
    r"|(?<=[은는이가도다새에] )배(?=로 [늘뛰불커증]| 이상| 넘게| 가까이))"
    rf"|(?:(?<=low.)|(?<=mid.)|(?<=high.)|(?<=in the )(?=teens))(?P<decade>{'|'.join(_DECADES)})"
    r"|(?P<vague>(?:tens|hundreds) of|several|a few|a couple of|(?<=in the )) ?"
    r"(?P<scale>million|billion|trillion)s?"
    r"|(?P<often>several times(?= (?:its|their|as|larger|bigger|higher|more)\b)"
    r"|(?:수|한두|두세|서너|네댓|대여섯|예닐곱) 배|an order of magnitude"
    r"|(?:(?:two|three|four) |(?<!five )(?<!six ))orders of magnitude)"
    rf"|(?!one)(?P<odds>{_WORD})[ -]to[ -]one(?![a-z]| [a-z])"
    r"|(?P<nil>(?:(?<=was )|(?<=were ))(?:zero|nil)(?=[.,;]| in |$))"
    r"|(?P<part>half an?|(?:a )?quarter(?: of an?)?)[ -](?P<of>[mb]illion|trillion)"
    r"|[수몇] ?(?P<several>[십백천]?[조억]|[백천]만)(?= ?(?:원|달러))"
    r"|(?P<manifold>수[십백](?= ?배))"
    r"|(?P<halved>halv(?:ed|ing|e(?!s))|in half(?![a-z])|반 ?토막|반감|절반(?=이 [되됐된])"
    r"|(?<= )반(?=으로 [줄꺾]))"
    rf"|(?P<half>절반|half(?= of | the | that| its | as | what| an? [mbt]r?illion| [a-z]+['’]s)"
    r"(?! of (?:fiscal|fy|the year|20))"
    rf"|{_AFTER_A_DEGREE}half(?![a-z]|[ -]year| a ))"
    rf"|(?!four quarters)(?P<degree>{_AFTER_A_DEGREE})?(?P<parts>an?|{_WORD})"
    rf"[ -](?P<whole>{'|'.join(_FRACTIONS)})s?"
    r"(?(degree)(?![a-z]| (?:earlier|later|ago|straight|consecutive|time)| (?:year|quarter)(?![ -]o[nv]))"
    r"|(?:(?<=s)(?<!quarters)(?![a-z])|(?= of | the |[.,;]|$)))"
    r"|(?P<below>[1-9][0-9]?|[이삼사오육칠팔구십]) ?분의 ?(?P<above>[1-9일이삼사])"
    rf"|(?P<words>(?:an?(?= (?:hundred|thousand|[mb]illion|trillion))|{_WORD})"
    rf"(?:[ -]?(?:(?<=hundred )and |point )?(?:{_WORD}|hundred)){{0,6}})(?P<and_a_half> and a half)?"
    r"|(?=[십백천]*[일이삼사오육칠팔구]|[십백천][만억조] ?(?:원|달러)[을이의에입였]|[십백] ?배)"
    r"(?P<sino>[일이삼사오육칠팔구십백천만억조]{1,16}(?: [일이삼사오육칠팔구십백천만억조]{2,12})?"
    r"(?:(?<=.[조억만천백])(?= ?(?:원|달러))|(?<=[십백천][조억])|(?= (?:퍼센트|프로))|(?<=[십백천])"
    r"(?= ?배)))",
    re.IGNORECASE | re.ASCII,
)


def may_open_spelled(letters: str) -> bool:
    """Whether a word's first letters are in the patterns: two Korean ones, or three English in a row."""
    if letters.isascii():
        return letters.lower() in _SPELLED.pattern
    if letters[0] in "다여아스서마예갑곱대절":  # none of these is a number by itself
        return letters in _SPELLED.pattern
    return letters[1] in _SPELLED.pattern or letters[1] in UNIT.pattern


def read_spelled(text: str, start: int) -> tuple[Quantity, int] | None:
    """ "Doubled" covers 1.75 to 2.25 times, and "several" two to ten."""
    match = _SPELLED.match(text, start)
    if not match:
        return None
    word, end = match[0].lower(), match.end()
    if band := _band(match):
        low, high, quantity = band
        end = end if quantity.kind != "bare" else read_unit(text, end, quantity)
        quantity.bound, quantity.size, quantity.upper = "band", Decimal(low), Decimal(high)
        return quantity, end
    if match["odds"] or match["nil"]:
        size = Decimal(NUMBER_WORDS.get((match["odds"] or "").lower(), 0))
        return Quantity(size, Decimal(1), "times" if size else "bare"), end
    if match["multiple"]:
        times = next(value for stem, value in _MULTIPLES.items() if word.startswith(stem))
        return Quantity(Decimal(times), _HALF, "times"), end
    if match["part"]:
        scale, parts = ENGLISH_SCALES[match["of"].lower()], 2 if word[0] == "h" else 4
        quantity = Quantity(Decimal(scale) / parts, Decimal(scale) / parts / 5, scale=scale)
        return quantity, read_unit(text, end, quantity)
    if match["halved"]:
        return Quantity(Decimal(50), Decimal(20), "percent", trend=-1), end
    if match["half"] or match["whole"] or match["below"]:
        parts = _count(match["above"]) or NUMBER_WORDS.get((match["parts"] or "").lower(), 1)
        whole = _count(match["below"]) or _FRACTIONS[(match["whole"] or "half").lower()]
        return Quantity(Decimal(100 * parts) / whole, Decimal(20) / whole, "percent"), end
    if not (match["sino"] or UNIT.match(text, end) or ENGLISH_SCALE.match(text, end)):
        return None
    size = _sino_korean(word) if match["sino"] else _in_words(word)
    quantity = Quantity(size + _HALF, _HALF) if match["and_a_half"] else Quantity(size, Decimal(1))
    if match["sino"]:
        quantity.scale = KOREAN_SCALES.get(word[-1], 1) if word[-1] in "만억조" else 1
        quantity.step = Decimal(quantity.scale)
    end = read_unit(text, end, quantity)
    if quantity.kind == "times" and size == 2:
        quantity.step = _HALF  # 두 배 is "doubled"
    if text.startswith("points:", end - 6):
        return None  # "in three points:"
    is_figure = quantity.kind not in {"bare", "days", "shares"} or quantity.scale > 1
    return (quantity, end) if is_figure else None


def _band(match: re.Match[str]) -> tuple[int, int, Quantity] | None:
    """Its two ends, and its kind and scale."""
    word, one = match[0].lower(), Decimal(1)
    if match["digits"]:
        digits = 1 if word[0] in "s한" else 2 if word[0] in "d두" else 3
        return 10 ** (digits - 1) if digits > 1 else 0, 10**digits, Quantity(one, one, "percent")
    if match["decade"]:
        return _DECADES[word], _DECADES[word] + 10, Quantity(one, one, "percent")
    if match["often"] or match["manifold"]:
        low, high = _OFTEN.get(word[:2], (2, 10))
        return low, high, Quantity(one, one, "times" if match["often"] else "bare")
    if match["several"] or match["scale"]:
        scale = korean_scale(match["several"]) if match["several"] else ENGLISH_SCALES[match["scale"].lower()]
        low, high = _HOW_MANY.get(word[:3], (1, 1000) if match["vague"] == "" else (2, 10))
        return low * scale, high * scale, Quantity(one, Decimal(scale), scale=scale)
    return None


def _count(written: str | None) -> int:
    return int(written if written.isdigit() else _sino_korean(written)) if written else 0


def _in_words(words: str) -> Decimal:
    whole, _, fraction = words.partition("point")
    total = 0
    for word in re.findall(rf"{_WORD}|hundred", whole):
        total = max(total, 1) * 100 if word == "hundred" else total + NUMBER_WORDS[word]
    decimals = "".join(str(NUMBER_WORDS[word]) for word in re.findall(_WORD, fraction))
    return Decimal(f"{total or int(whole.startswith('a'))}.{decimals or 0}")


def _sino_korean(word: str) -> Decimal:
    total = group = digit = 0
    for letter in word.replace(" ", ""):
        if letter not in KOREAN_SCALES:
            digit = "일이삼사오육칠팔구".index(letter) + 1
        elif KOREAN_SCALES[letter] < 10**4:
            group, digit = group + (digit or 1) * KOREAN_SCALES[letter], 0
        else:
            total, group, digit = total + (group + digit or 1) * KOREAN_SCALES[letter], 0, 0
    return Decimal(total + group + digit)

"""Numbers that are written with digits: 12조 3,457억 원, $391.0B, △7.7, 3.7%p."""

import re
from decimal import Decimal
from functools import cache
from typing import Literal

from msgspec import Struct

Kind = Literal["bare", "money", "percent", "points", "times", "shares", "days", "count"]
# over and under are strict; near is "nearly", just_over "a little over"; band is "300조 원대".
Bound = Literal["", "over", "at_least", "under", "at_most", "near", "just_under", "just_over", "band"]


class Quantity(Struct, gc=False):
    size: Decimal  # without its sign
    step: Decimal  # what the last written digit is worth
    kind: Kind = "bare"
    currency: str | None = None
    scale: int = 1  # the largest multiplier written with it
    sign: int = 0  # as written; 0 when there is none
    bound: Bound = ""
    upper: Decimal | None = None  # the other end of a range or band
    trend: int = 0  # an arrow, or a verb such as "doubled"
    by_far: bool = False  # "well over": not a value that merely rounds to the bound

    @property
    def is_amount(self) -> bool:
        return self.kind == "money" or (self.kind == "bare" and self.scale >= 10**6)

    def scaled(self, scale: int) -> None:
        self.size, self.step, self.scale = self.size * scale, self.step * scale, scale


class Units(Struct, frozen=True):
    """What a caption or a header says that bare numbers are in."""

    kind: Kind
    currency: str | None = None
    scale: int = 1


KOREAN_SCALES = {"십": 10, "백": 100, "천": 1000, "만": 10**4, "억": 10**8, "조": 10**12, "경": 10**16}
ENGLISH_SCALES = {
    word: 10**power
    for power, words in {
        2: "hundred",
        3: "k thousand thousands",
        6: "m mm mn mln mil million millions",
        9: "b bn bln bil billion billions",
        12: "t tn tr trn tln trln tril trillion trillions",
    }.items()
    for word in words.split()
}
_CURRENCIES = {
    word: code
    for code, words in {
        "KRW": "krw|₩|w|원|원화|won|korean won",
        "USD": "usd|$|us$|usd$|달러|미국 달러|미달러|불|dollar|dollars|us dollars|u.s. dollars",
        "TWD": "twd|ntd|nt$|대만 달러|대만달러|taiwan dollars|new taiwan dollars",
        "JPY": "jpy|¥|엔|yen",
        "CNY": "cny|rmb|위안|yuan",
        "EUR": "eur|€|유로|euro|euros",
        "GBP": "gbp|£|파운드|pounds",
        "HKD": "hkd|hk$|홍콩 달러|홍콩달러",
        "CAD": "cad|c$|ca$|캐나다 달러|canadian dollars",
        "AUD": "aud|a$|au$|호주 달러|australian dollars",
        "SGD": "sgd|s$|싱가포르 달러|singapore dollars",
    }.items()
    for word in words.split("|")
}
CURRENCY_NAMES = {"원화": "KRW", "달러": "USD"}  # that are ordinary words too


def any_of(words: list[str]) -> str:
    """The longest that fits. Korean ones lead, as a letter with no case is the quicker to pass over."""
    return "|".join(map(re.escape, sorted(words, key=lambda word: (word[0] < "가", -len(word)))))


_SYMBOL = any_of([word for word in _CURRENCIES if re.fullmatch(r"[a-z]{0,3}[$₩¥€£]|[a-z]{3}", word)])
_CURRENCY = any_of([word for word in _CURRENCIES if word != "w"])
_SCALE = any_of(list(ENGLISH_SCALES))
_DIGITS = r"(?:[0-9]{1,3}(?:,[0-9]{3}){1,7}(?![0-9])|[0-9]{1,24})(?:\.[0-9]{1,12})?|\.[0-9]{1,12}"
# 만 also means "only" and 조 starts many words, so a spaced multiplier must end like one.
_MULTIPLIER = (
    r"(?:[십백천]?[만억조]|경(?= ?[원0-9])|[십백천])"
    r"(?=$|[^가-힣]|[원달엔위유불주명대개여으로에이가을를은는의와과도보까였입인다씩대건톤만미])"
)
_GROUP = re.compile(rf"({_DIGITS})(여)? ?({_MULTIPLIER}|[십백천]?[만억조](?<=[0-9].))?")
_NEXT_GROUP = re.compile(f" ?{_GROUP.pattern}")
_OPENING = re.compile(
    rf"(?:(?P<sign>[-+−–△▲▽▼↑↓] ?)|\((?P<minus>[-−])\))?"
    rf"(?:(?P<symbol>{_SYMBOL}|W(?=[0-9])) ?)?(?P<late>[-+−–△])?(?P<paren>\(\$?)?"
    r"(?=\.?[0-9])",
    re.IGNORECASE | re.ASCII,
)
ENGLISH_SCALE = re.compile(rf"[ -]?({_SCALE})(?![a-z0-9&\u00c0-\u052f])", re.IGNORECASE | re.ASCII)
_SCALE_LAST = re.compile(rf" (KRW|USD) ({_SCALE})(?![a-z0-9&])", re.IGNORECASE | re.ASCII)  # 6,271 KRW bn
UNIT = re.compile(
    r"(?P<over>여)?[ -]?(?:"
    r"(?P<points>% ?(?:p(?:ts?|oints?|\.)?(?![a-z])|포인트)|퍼센트 ?포인트|percent(?:age)?[ -]points?"
    r"|pp(?:ts?)?(?![a-z])|p\.p\.)"
    r"|(?P<percent>%|퍼센트|프로(?![젝그세모])|per ?cent(?![a-z])|pct?(?![a-z]))"
    rf"|(?P<money>(?:{_CURRENCY})(?![a-z]|가율|비디아|과[하했한])(?! ?[0-9](?<=[$₩].)))"
    r"|(?P<tenths>(?<=[0-9])할(?![인부증당]))|(?P<decade>(?<=[1-8]0)(?<![0-9]{3})s(?![a-z]))"
    r"|(?P<basis>bps?(?![a-z])|basis[ -]points?)"
    r"|(?P<loose>포인트|p(?:oin)?ts?(?![a-z]))"
    r"|(?P<times>배(?![당럴터송])|x(?![a-z0-9])|×(?! ?[a-z0-9])|(?<=[0-9])×(?= [a-z])"
    r"|times(?![a-z])|fold(?![a-z])"
    r"|회전|회(?![계사복차]))"
    r"|(?P<cents>cents?(?![a-z])|센트|¢)"
    r"|(?P<shares>주(?![가당요주식력년간])|shares(?![a-z]))"
    r"|(?P<days>일(?![시회부반정])|days?(?![a-z]))"
    r")",
    re.IGNORECASE | re.ASCII,
)
_CLOSING = re.compile(
    r"(?P<band>대(?!비)|여(?![서도]))"
    r"|(?P<plus>\+(?![0-9])|-plus| and change| plus(?=[.,;]))|(?! ▲[가-힣A-Z]) ?(?P<arrow>[↑↓▲▼])(?! ?[0-9])"
)
_UNITS = re.compile(
    r"(?P<points>%p|pp)|(?P<percent>%)|(?P<times>(?:(?<=\()|(?<=: ))(?:배|회|x|times)(?=\)))|"
    rf"(?:(?P<symbol>{_SYMBOL}|W(?= ?(?:bn|tn|mn)))[ ,]*(?:in )?)?"
    rf"(?:(?P<korean>[십백천]?[만억조]|천)|(?P<english>{_SCALE})(?![a-z])|(?P<zeros>'?000s?))?"
    rf"(?:,? ?(?:of )?(?P<name>{_CURRENCY})(?! ?[-(]?[0-9]))?(?![a-z0-9가-힣])",
    re.IGNORECASE | re.ASCII,
)


@cache
def korean_scale(word: str) -> int:
    scale = 1
    for letter in word:
        scale *= KOREAN_SCALES[letter]
    return scale


def may_open_units(letters: str) -> bool:
    return letters.isascii() or letters[1] in _UNITS.pattern


def read_units(text: str, start: int) -> tuple[Units, int] | None:
    """A unit with no number: 백만원, 조 원, USD millions, $B, %."""
    match = _UNITS.match(text, start)
    if not match or not match[0]:
        return None
    if match["times"]:
        return Units("times"), match.end()
    if match["percent"] or match["points"]:
        return Units("percent" if match["percent"] else "points"), match.end()
    currency = _CURRENCIES.get((match["symbol"] or match["name"] or "").lower())
    if not currency and (len(match["english"] or "") == 1 or match["korean"] in {"만", "천"}):
        return None
    scale = ENGLISH_SCALES.get((match["english"] or "").lower()) or korean_scale(match["korean"] or "")
    return Units("money", currency, 1000 if match["zeros"] else scale), match.end()


def read_quantity(text: str, start: int) -> tuple[Quantity, int] | None:
    if "0" <= text[start : start + 1] <= "9":
        quantity, end = _read_groups(text, start)
        return quantity, read_unit(text, end, quantity)
    opening = _OPENING.match(text, start)
    if not opening:
        return None
    quantity, end = _read_groups(text, opening.end())
    written_sign = (opening["sign"] or opening["minus"] or opening["late"] or " ")[0]
    quantity.sign = -1 if written_sign in "-−–△" else int(written_sign == "+")
    quantity.trend = -1 if written_sign in "▽▼↓" else int(written_sign in "▲↑")
    if opening["paren"]:
        # Accountants' brackets, as in $(163.5) million or (229)억 원. Other brackets are asides.
        closed = text.startswith(")", end) and quantity.scale == 1
        if not closed or not (opening["symbol"] or _AFTER_BRACKET.match(text, end + 1)):
            return None
        quantity.sign, end = -1, end + 1
        if korean := re.compile(rf" ?({_MULTIPLIER})").match(text, end):
            quantity.scaled(korean_scale(korean[1]))
            end = korean.end()
    if symbol := opening["symbol"] or ("$" if opening["paren"] == "($" else ""):
        quantity.kind, quantity.currency = "money", _CURRENCIES[symbol.lower()]
    return quantity, read_unit(text, end, quantity)


_ZERO = Decimal(0)
_LAST_GROUP = re.compile(r" ?(?:원|달러|주)")
_AFTER_BRACKET = re.compile(r"%|[십백천]?[만억조] ?원|[억조]|원| (?:[mb]|tr)illion")


def _read_groups(text: str, start: int) -> tuple[Quantity, int]:
    """One number, or Korean groups in falling order: 12조 3,457억, 1조 2천5백억."""
    group = _GROUP.match(text, start)
    assert group
    quantity, word, end = _read_group(group)
    total, pending, ceiling = _ZERO, quantity.size, 10**20
    while word:
        if word[-1] in "만억조경":
            ceiling = KOREAN_SCALES[word[-1]]
            total, pending = total + pending, _ZERO
        if not (group := _NEXT_GROUP.match(text, end)):
            break
        part, word, part_end = _read_group(group)
        joins = part.size < ceiling and (word or _LAST_GROUP.match(text, part_end))
        if not (joins or (pending and group.start(1) == end)):
            break
        if pending and word and word[-1] in "만억조경":
            pending *= KOREAN_SCALES[word[-1]]
        pending += part.size
        quantity.size, end = total + pending, part_end
        quantity.step = part.step if "." in group[1] else part.step * _padding(group[1])
        quantity.scale, quantity.bound = max(quantity.scale, part.scale), quantity.bound or part.bound
    return quantity, end


def _read_group(group: re.Match[str]) -> tuple[Quantity, str, int]:
    """With its multiplier, and where it ends."""
    written, band, word = group.groups("")
    scale, step = _worth(word, len(written.partition(".")[2]))
    size = Decimal(written.replace(",", ""))
    quantity = Quantity(size * scale if word else size, step, "bare", None, scale, 0, "band" if band else "")
    return quantity, word, group.end(3 if word else 1)


@cache
def _worth(multiplier: str, decimals: int) -> tuple[int, Decimal]:
    """Of the multiplier, and of the last digit before it."""
    scale = korean_scale(multiplier)
    return scale, Decimal(scale).scaleb(-decimals)


def _padding(digits: str) -> int:
    """In 28억 600만 the zeros only fill the group: it is written to the million. One zero is a digit."""
    plain = digits.replace(",", "")
    zeros = len(plain) - len(plain.rstrip("0"))
    return int(10**zeros) if 2 <= zeros < len(plain) else 1


def _read_english_scale(text: str, end: int, quantity: Quantity) -> int:
    if scale := ENGLISH_SCALE.match(text, end):
        quantity.scaled(ENGLISH_SCALES[scale[1].lower()])
        return scale.end()
    if quantity.kind == "bare" and (late := _SCALE_LAST.match(text, end)):
        quantity.scaled(ENGLISH_SCALES[late[2].lower()])
        quantity.kind, quantity.currency = "money", _CURRENCIES[late[1].lower()]
        return late.end()
    return end


def read_unit(text: str, end: int, quantity: Quantity) -> int:
    if quantity.scale == 1 and text[end : end + 1] != "%":
        end = _read_english_scale(text, end, quantity)
    unit = UNIT.match(text, end)
    if unit and (quantity.kind == "bare" or unit["money"]):
        end = unit.end()
        quantity.bound = "band" if unit["over"] else quantity.bound
        match unit.lastgroup:
            case "money":
                named = _CURRENCIES[unit["money"].lower()]
                # "$5 billion won" names two currencies, and so matches no fact.
                agrees = quantity.currency in (None, named) or (
                    quantity.currency == "USD" and named[2] == "D"
                )
                quantity.kind, quantity.currency = (
                    "money",
                    named if agrees else f"{quantity.currency}/{named}",
                )
            case "cents" | "basis":
                quantity.size, quantity.step = quantity.size / 100, quantity.step / 100
                if (
                    unit["basis"]
                    and quantity.size >= 1
                    and not quantity.size % Decimal("0.1")
                    and quantity.step == Decimal("0.01")
                ):
                    quantity.step *= 10  # 470bp is 4.7 points
                quantity.kind, quantity.currency = ("money", "USD") if unit["cents"] else ("points", None)
            case "tenths":
                quantity.size, quantity.step = quantity.size * 10, quantity.step * 10
                quantity.kind = "percent"
            case "decade":  # a margin in the low 20s
                quantity.kind, quantity.bound = "percent", "band"
            case "points" | "loose":
                quantity.kind = "points"
            case "percent" | "times" | "shares" | "days" as kind:
                quantity.kind = kind
    closing = _CLOSING.match(text, end)
    # 400만 대 counts cars, while 300조대 and 10%대 are bands.
    if closing and not (closing["band"] and quantity.kind == "bare" and quantity.scale < 10**8):
        end = closing.end()
        if closing["arrow"]:
            quantity.trend = 1 if closing["arrow"] in "↑▲" else -1
        else:
            quantity.bound = "band" if closing["band"] else "at_least"
    if quantity.bound == "band" and quantity.size:
        width = Decimal(1).scaleb(int(quantity.size.normalize().as_tuple().exponent))
        quantity.upper = quantity.size + max(width, quantity.step)
    return end

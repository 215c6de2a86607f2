"""A passage as tokens. Every numeral lands in a token that is reported, so none can slip past."""

import re
import string
from collections.abc import Callable
from functools import lru_cache
from typing import Any

from dartlab.checker.reading.codes import CITATION, NO_CLAIM, REASONS, STARTS_A_CODE, UNIT_FOLLOWS, ref_ids
from dartlab.checker.reading.korean import ends_as_a_verb, is_particle, particle_ending
from dartlab.checker.reading.lexicon import SKIPPED, Entry, Lexicon, fold, is_legal_form, vocabulary
from dartlab.checker.reading.periods import may_open_period, read_period
from dartlab.checker.reading.quantities import (
    ENGLISH_SCALES,
    may_open_units,
    read_quantity,
    read_units,
)
from dartlab.checker.reading.spelled import may_open_spelled, read_spelled
from dartlab.checker.reading.tokens import Token
from dartlab.checker.reading.when import When

_NOUN_OF_CHANGE = re.compile(r"(?:액|폭|분|률|율)")
_HANGUL = re.compile(r"[가-힣]*")
_WORD = re.compile(r"[가-힣]+|[^\W\d_가-힣]+(?:[&'’](?!s\b)[A-Za-z]+)*")
_NAME_WITH_DIGITS = re.compile(
    r"(?!(?i:end|mid|low|high|sub|near|over)-)[A-Za-z]+-?[0-9]{1,4}(?:[A-Za-z]+[0-9]{0,2})?"
    r"(?![0-9A-Za-z%]|[.,][0-9]| ?[조억만원배]| [mb]illion| trillion)"
)
_MARKS = {
    **dict.fromkeys("([【", "open"),
    **dict.fromkeys(")]】", "close"),
    **dict.fromkeys(",、|", "comma"),
    **dict.fromkeys(":=", "colon"),
    **dict.fromkeys("!?。", "end"),
    **dict.fromkeys("~∼–-", "dash"),
    "÷": "against",
    **dict.fromkeys("↑▲", "up"),
    **dict.fromkeys("↓▼▽", "down"),
}
_STARTS_A_NUMBER = frozenset("0123456789-+−–△▲▽▼↑↓$₩¥€£(")
_ALPHANUMERIC = frozenset(string.ascii_letters + string.digits)
_CURRENCY_FIRST = re.compile(r"[A-Za-z]{1,3}\$? ?[-(]?[0-9]")
_IN_CAPITALS = re.compile(r"[A-Z0-9]\S*(?: (?:[A-Z0-9&]\S*|[a-z]{4,}))+")
_EMOJI = "[\u2600-\u26ff\u2728\u2744\U0001f300-\U0001faff]"
_ENDS_IN_AN_EMOJI = re.compile(f"(?:[요다죠] |.[요다죠]){_EMOJI}|[a-z0-9] {_EMOJI}(?= (?:Its?|The|But) )")
_ARROWS = {**dict.fromkeys("⬆↗📈🔺", "up"), **dict.fromkeys("⬇↘📉🔻", "down")}
_BESIDE_A_RATE = re.compile(r"(?<=%).|(?<=[%p] ).(?= ?\)| ?$)|. ?[0-9.]{1,6}%")  # elsewhere they only adorn
# As the Korean press lists things.
_LIST_MARK = re.compile(r"(?<!\S)▲(?:[A-Z]{0,5}[가-힣]|20[0-9]{2}년|[1-4]분기)")
_CONSTANT = re.compile(
    r"(?P<glue>[×*] ?(?:100|365)(?![0-9]|[.,][0-9]))|(?P<cagr>\^ ?\(1 ?/ ?\w{1,8}\))"
    r"|(?P<change>[-−–] ?1(?= ?(?:[=≈()×]|[,.]? |\.?$|[로입이을])))"
)
_HYPHEN = re.compile(r"(?<=[^\W\d_])-[^\W\d_]|(?i:(?<=\b(?:sub|end|mid|low))|(?<=\b(?:near|high)))-")
_OPERATOR = re.compile(r"(?<=[0-9원러억조)BMTnK] )[+−] (?![0-9.]{1,5} ?%)")
_MINUS = re.compile(r"(?<=[0-9A-Za-z원러억조)] ). (?=[$₩(]?[0-9][^=≈\n-]{0,60}[=≈])")
_CUTTING_OFF = frozenset("])】㈜.\"'”’")
_NEW_SENTENCE = re.compile(r" (?:The|Its?|In|An?|This|That|For|By|But|We|On) ")
_ENDINGS = frozenset("러지기진선다고나서면던아여해함음든데난간온인한")
_NOUNS = frozenset({"metric", "loose", "company", "period", "number", "word", "units", "close", "code"})
_DIVIDES = re.compile("[÷/]")
_IDENTIFIER = re.compile(r"[a-z]{3,}(?:[A-Z][a-z]+)+")  # baseRevenue, assessmentStatus
_AMOUNT = re.compile(  # no date or code
    r"[0-9]{1,24}(?:,[0-9]{3}){0,7}(?:\.[0-9]{1,12})?[%조억만원배]|[0-9]{1,3}(?:,[0-9]{3}|\.[0-9]++(?![Qq]))|[$₩][0-9]"
)
_PLAIN_YEAR = re.compile(
    r"(20[0-4][0-9])년(?!도| 들어)(?= ?[가-힣]|,)"
)  # the commonest period, and no more than it


Read = Callable[[str, int], tuple[object, int] | None]
_TELLING = re.compile(r"[가-힣]{2}|[A-Za-z]{3}")
_OPENS_A_NUMBER = "수한두세네다여일아열스서마쉰예갑곱배몇대반절이삼사오육칠팔구십백천"
_READERS: tuple[tuple[str, Read, Callable[[str], bool], str], ...] = (
    (
        "period",
        read_period,
        may_open_period,
        "제상하반최직석세당해이같그단개누회연기말종마전지앞다재작올금내동한분매첫두네여일아",
    ),
    (
        "number",
        read_spelled,
        may_open_spelled,
        _OPENS_A_NUMBER,
    ),
    ("units", read_units, may_open_units, "배회십백천만억조원달미불대엔위유파홍캐호싱"),
)


@lru_cache(maxsize=8192)
def readers_for(opening: str) -> list[tuple[str, Read]]:
    """Most words cannot start a period, a number or a unit, and their first letters tell so."""
    return [
        (kind, read)
        for kind, read, may_open, firsts in _READERS
        if (opening[0].isascii() or opening[0] in firsts)
        and (not _TELLING.fullmatch(opening) or may_open(opening))
    ]


class Lexer:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self._text, self._lexicon = text, lexicon
        self._folded = fold(text)
        self._vocabulary = vocabulary()

    def tokens(self) -> list[Token]:
        text, position, size = self._text, 0, len(self._text)
        found: list[Token] = []
        while position < size:
            letter = text[position]
            if letter == " ":
                position += 1
                continue
            is_cut_off, is_a_letter = position and text[position - 1] in _CUTTING_OFF, letter.isalpha()
            if is_a_letter and not is_cut_off and (end := self._read_familiar(position, found)) > position:
                position = end
                continue
            if is_a_letter and ("가" <= letter <= "힣" or not (letter.isnumeric() or "ㄱ" <= letter <= "ㅣ")):
                token: Token | None = self._lettered(position, letter)
            else:
                token = self._figure_or_mark(position, letter)
            if token is None:
                position += 1
                continue
            if not (is_cut_off and _handed_back(token, found)):
                found.append(token)
            position = token.end + len(token.particle)
            if token.kind != "end" and token.text[-1] == "." and _NEW_SENTENCE.match(text, position):
                found.append(Token("end", ".", position - 1, position))  # the full stop of "Inc."
        return found

    def _read_familiar(self, start: int, found: list[Token]) -> int:
        """A lexer with a memory adds the words that it knows from here on, and says where they end."""
        return start

    def _figure_or_mark(self, start: int, letter: str) -> Token | None:
        text = self._text
        if letter == ".":
            return self._dot(start)
        if letter == "," or (letter == "▲" and _LIST_MARK.match(text, start)):
            return Token("comma", letter, start, start + 1)
        if letter in "0123456789$₩" and not self._lexicon.labels and _AMOUNT.match(text, start):
            return self._number(start)
        if letter in "×^-−–*" and (constant := self._constant(start)):
            return constant
        if (letter in "+−" and _OPERATOR.match(text, start)) or (
            letter in "-−" and _MINUS.match(text, start)
        ):
            return Token("comma", "+" if letter == "+" else "−", start, start + 1)
        if letter in "[(【" and (cited := CITATION.match(text, start)):
            return Token("cite", cited[0], start, cited.end(), ref_ids(cited[1].lower()))
        if letter in "[【" and (footnote := self._code(start)):
            return footnote
        if (letter.isnumeric() or letter in "'’‘") and (token := self._numbered(start)):
            return token
        if letter in _STARTS_A_NUMBER and self._may_be_sign(start) and (token := self._number(start)):
            return token
        if letter in _ARROWS and _BESIDE_A_RATE.match(text, start):
            return Token(_ARROWS[letter], letter, start, start + 1)
        if letter >= "\u2600" and _ENDS_IN_AN_EMOJI.match(text, max(start - 2, 0)):
            return Token("end", letter, start, start + 1)
        if letter.isnumeric():
            return Token("numeral", letter, start, start + 1)
        if letter in "$₩%'" and (units := read_units(text, start)):
            return self._finish_loosely("units", start, units[1], units[0])
        if text.startswith("->", start):
            return Token("to", "->", start, start + 2)
        if letter == "-" and _HYPHEN.match(text, start):
            return None
        if letter not in SKIPPED and letter != "~" and (token := self._phrase(start)):
            return token
        return self._finish_loosely(_MARKS[letter], start, start + 1) if letter in _MARKS else None

    def _dot(self, start: int) -> Token | None:
        text = self._text
        following = text[start + 1 : start + 2]
        if following in _ALPHANUMERIC:
            return self._number(start) if self._may_be_sign(start) else None
        is_short = following in {"의", "는", "은", "가", "이", "와"} and text[start - 1].isascii()  # Corp.의
        return None if is_short else Token("end", ".", start, start + 1)

    def _constant(self, start: int) -> Token | None:
        """Of a formula that is spelt out: (A ÷ B)^(1/3) - 1. Each says what kind of result follows."""
        found = _CONSTANT.match(self._text, start)
        if not found or not _DIVIDES.search(self._text, max(start - 120, 0), start):
            return None
        return self._finish_loosely(found.lastgroup or "", start, found.end(), "a constant of a formula")

    def _may_be_sign(self, start: int) -> bool:
        """A dash between two numbers is a range, and one that stands apart is punctuation."""
        if self._text[start] not in "-–.":
            return True
        before = self._text[start - 1 : start]
        joined = before in _ALPHANUMERIC or before in {"%", "년", "조", "억", "원", "배"}
        return not joined and self._text[start + 1 : start + 2] != " "

    def _numbered(self, start: int) -> Token | None:
        text = self._text
        if not self._lexicon.labels and (year := _PLAIN_YEAR.match(text, start)):
            return self._finish_loosely("period", start, year.end(), When(int(year[1])))
        company = self._phrase(start) if text[start].isdigit() else None
        if company and company.kind == "company" and self._is_code(company):
            return company
        if (
            company
            and company.kind in {"metric", "variant"}
            and (company.kind == "metric" or " " in company.text)
        ):
            return company  # a label that starts with a digit, as "10-year yield" does
        if _AMOUNT.match(text, start):
            return None
        code, period = self._code(start), read_period(text, start)
        if period and (not code or period[1] >= code.end):
            return self._finish_loosely("period", start, period[1], period[0])
        if code:
            return code
        spelled = read_spelled(text, start)
        return self._finish_loosely("number", start, spelled[1], spelled[0]) if spelled else None

    def _code(self, start: int) -> Token | None:
        found = NO_CLAIM.match(self._text, start)
        return found and self._finish_loosely("code", start, found.end(), REASONS[found.lastgroup or ""])

    def _is_code(self, company: Token) -> bool:
        """066570 is a stock code wherever it stands, but 207940 could be an amount."""
        if not re.compile(UNIT_FOLLOWS).match(self._text, company.end) or len(company.text) < 6:
            return False
        before = self._text[max(company.start - 8, 0) : company.start].rstrip()
        opens = not before and company.end < len(self._text.rstrip())
        return company.text[0] == "0" or opens or before.endswith(("(", "코드", "KRX:", "code"))

    def _number(self, start: int) -> Token | None:
        found = read_quantity(self._text, start)
        return self._finish_loosely("number", start, found[1], found[0]) if found else None

    def _lettered(self, start: int, letter: str) -> Token:
        text, latin = self._text, letter.isascii()
        if letter in STARTS_A_CODE and (code := self._code(start)):
            return code
        if latin and _CURRENCY_FIRST.match(text, start) and (number := self._number(start)):
            return number
        best = self._phrase(start)
        for kind, read in readers_for(text[start : start + 2 + latin]):
            found = read(text, start)
            # On a tie "annual" and "doubled" are more than plain words, but "won" is not yet a unit.
            if found and (
                not best
                or found[1] > best.end
                or (found[1] == best.end and best.kind in {"plain", "glue", "cagr"})
            ):
                best = self._finish(kind, start, found[1], found[0]) or best
        named = _NAME_WITH_DIGITS.match(text, start) if latin else None
        if best and not (named and named.end() > best.end):
            return best
        word = named or _WORD.match(text, start)
        end = word.end() if word else start + 1
        if not (named or text[start:end].isalpha()):
            end = next((at for at in range(start + 1, end) if text[at].isnumeric()), end)
        if not latin and (particle := particle_ending(text[start + 2 : end][-6:])):
            end -= len(particle)
            return Token("word", text[start:end], start, end, None, particle, True)
        is_identifier = latin and _IDENTIFIER.fullmatch(text, start, end)
        return self._finish_loosely("plain" if is_identifier else "word", start, end)

    def _phrase(self, start: int) -> Token | None:
        folded, lexicon = self._folded, self._lexicon
        found = self._vocabulary.at(folded, start)
        others = lexicon.names.at(folded, start)
        labels = lexicon.labels.at(folded, start) if lexicon.labels else ()
        if others or labels:
            found = sorted([*labels, *found, *others], key=lambda match: -match[0])
        if len(others) > 1 and self._is_a_listing_abroad(*others[:2]):
            found.remove(others[0])
        for end, entry in found:
            if self._reads_as(entry, self._text[start:end], end) and (
                token := self._finish(entry.kind, start, end, entry.value, stem=entry.stem)
            ):
                return token
        return None

    def _is_a_listing_abroad(self, longer: tuple[int, Entry], shorter: tuple[int, Entry]) -> bool:
        """KT Corp is KT's name in New York, and its filings may be at hand only under KT."""
        first: Any = longer[1].value
        second: Any = shorter[1].value
        same_name = first != second and is_legal_form(self._text[shorter[0] : longer[0]])
        return same_name and not self._lexicon.is_at_hand(first[0]) and self._lexicon.is_at_hand(second[0])

    def _reads_as(self, entry: Entry, written: str, end: int) -> bool:
        following = self._text[end : end + 1]
        if written[-1] in _ALPHANUMERIC and following in _ALPHANUMERIC:
            return following.isdigit() and entry.kind == "metric"
        if " " in written and not entry.spaced:
            first = written.partition(" ")[0]
            if len(first) == 1 and first not in "순총":
                return False
            # SK Hynix is SKhynix, but "for a" is not FORA.
            if written.isascii() and not (entry.kind == "company" and _IN_CAPITALS.fullmatch(written)):
                return False
        if written.startswith("or ") and self._text.startswith(" than", end):
            return False
        if entry.kind == "metric" and written in {"per", "Per", "op", "ev", "ni"}:
            return False
        if entry.kind != "company" or not written.isascii() or written[0].isdigit():
            return True
        companies: Any = entry.value
        is_ticker = written.upper() == companies[0].code
        if is_ticker or written.islower():
            if written.lower() in ENGLISH_SCALES and len(written) > 3:
                return False
            is_telling = written.isupper() or len(written) > 3 or (following == "'" and not is_ticker)
            return is_telling and any(map(self._lexicon.is_at_hand, companies))
        return True

    def _finish_loosely(self, kind: str, start: int, end: int, value: object = None) -> Token:
        return self._finish(kind, start, end, value) or Token(
            kind, self._text[start:end], start, end, value, "", "가" <= self._text[end - 1] <= "힣"
        )

    def _finish(
        self, kind: str, start: int, end: int, value: object = None, *, stem: bool = False
    ) -> Token | None:
        """The token with its particle, or None if what follows makes it the start of some other word."""
        text = self._text
        token = Token(kind, text[start:end], start, end, value, "", "가" <= text[end - 1] <= "힣")
        following = text[end : end + 1]
        if not "가" <= following <= "힣":
            if following in {"'", "’"} and (
                text[end + 1 : end + 2] == "s" or (kind == "company" and text[end - 1 : end + 2 : 2] == "s ")
            ):
                token.particle = "'s"
            return token
        if kind in {"open", "comma", "colon", "dash", "and", "end"}:
            return token
        rest = _HANGUL.match(text, end, end + 12)[0]  # type: ignore[index]
        short = end - start == 1 and token.korean
        if (
            kind in {"up", "down"}
            and (noun := _NOUN_OF_CHANGE.match(rest))
            and is_particle(rest[noun.end() :])
        ):
            token.particle, token.korean, token.value = rest, True, "noun"
        elif (is_particle(rest) and not (stem and short and rest[0] in "만도의")) or (
            (stem or (kind not in _NOUNS and rest[0] in "하했한합해되됐된돼적"))
            and (
                ends_as_a_verb(token.text + rest)
                or rest[0] in "세하했한되됐은는을어었았습"
                or rest in _ENDINGS
                or rest.startswith(("적으로", "적인"))
            )
        ):
            token.particle, token.korean = rest, True
        elif (short and token.text not in "총약연각말") or not self._starts_known(end):
            return None
        return token

    def _starts_known(self, position: int) -> bool:
        known = self._vocabulary.at(self._folded, position)
        rest = _HANGUL.match(self._text, position, position + 12)[0]  # type: ignore[index]
        if any(end > position + 1 or is_particle(rest[1:]) for end, _ in known):
            return True
        return (len(rest) < 2 or may_open_period(rest[:2])) and self._starts_a_period(position)

    def _starts_a_period(self, position: int) -> bool:
        return bool(read_period(self._text, position))


def _handed_back(token: Token, earlier: list[Token]) -> bool:
    """A particle cut off by a citation or a quotation mark still belongs to the word before."""
    owner, written = (
        next((each for each in earlier[:-5:-1] if each.kind != "cite"), None),
        token.text + token.particle,
    )
    if owner is None or owner.particle or not is_particle(written[:12]):
        return False
    owner.take_particle(written)
    return True

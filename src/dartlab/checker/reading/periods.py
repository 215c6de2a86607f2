"""Periods as they are written: FY24, 3Q23, '23년 상반기, 전년 동기, the three months ended June 30, 2024."""

import re
from collections.abc import Callable
from functools import cache, lru_cache

from msgspec.structs import replace

from dartlab.checker.reading.spelled import NUMBER_WORDS
from dartlab.checker.reading.when import When

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|(?-i:May)|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)"
)
_ORDINALS = {
    "first": 1,
    "1st": 1,
    "second": 2,
    "2nd": 2,
    "third": 3,
    "3rd": 3,
    "fourth": 4,
    "4th": 4,
    "final": 4,
}
_Y4 = r"(?:19[89][0-9]|20[0-4][0-9])"
_YEAR = rf"(?:{_Y4}|['’‘]?[0-9]{{2}})"
# What follows a number that is an amount, not a year: 2024억, 2000 million, 24.5%.
_NO_AMOUNT = (
    r"(?![0-9%]|[.,][0-9]|[조억만천원배주명개대]| (?:[조억만](?![가-힣])|[조억만]?원|달러)"
    r"| ?(?:[mb]illion|trillion|bn|won|dollars|shares|bps?|x|[kmbt])(?![a-z]))"
)
_COUNT = rf"(?:[1-9][0-9]?|{'|'.join(word for word in NUMBER_WORDS if word.isascii())})"
_NATIVE = "(?:한|두|세|네|다섯|여섯|일곱)"
_MM, _DD = r"(?:1[0-2]|0?[1-9])", r"(?:3[01]|[12][0-9]|0?[1-9])"
_PRIOR = r"(?:prior|previous|preceding)"


def _year(written: str | None) -> int | None:
    if not written:
        return None
    number = int(written.lstrip("'’‘"))
    return number if number > 99 else 2000 + number if number < 80 else 1900 + number


def _count(written: str) -> int:
    return int(written) if written.isdigit() else NUMBER_WORDS.get(written.lower(), 1)


def _quarter(quarter: str, year: str | None = None) -> When:
    return When(_year(year), "quarter", _ORDINALS.get(quarter.lower()) or int(quarter))


def _half(half: str, year: str | None = None) -> When:
    first = half.lower() in {"1", "상", "first", "1st"}
    return When(_year(year), "ytd", 2) if first else When(_year(year), "second_half", 4)


def _date(year: str | None, month: str, day: str | None = None) -> When:
    number = int(month) if month.isdigit() else _MONTHS.index(month[:3].lower()) + 1
    return When(end_year=_year(year), month=number, day=int(day) if day else None)


def _months(first: str, last: str) -> When | None:
    start, end = _date(None, first).month or 0, _date(None, last).month or 0
    if (end - start) % 12 == 2:
        return When(part="some_quarter", month=end)
    return When(part="year" if end == 12 else "ytd", month=end) if start == 1 and end % 3 == 0 else None


def _months_of(year: str, first: str, last: str) -> When | None:
    months = _months(first, last)
    return months and replace(months, end_year=int(year))


def _months_long(count: str, year: str | None = None) -> When:
    months = _count(count)
    if months in (3, 12):
        return When(_year(year), "some_quarter" if months == 3 else "ttm")
    return When(_year(year), "ytd", months // 3)


_RULES: list[tuple[str, Callable[..., When | None]]] = [
    (rf"({_Y4})[-./] ?({_MM})[-./] ?({_DD})(?![0-9])(?:T[0-9:.+]{{5,21}}Z?)?", _date),
    (rf"({_MM})/({_DD})/({_Y4})", lambda month, day, year: _date(year, month, day)),
    (rf"({_Y4})[-./](0[1-9]|1[0-2]){_NO_AMOUNT}",
     lambda year, month: replace(_date(year, month), closing=True)),
    (rf"({_Y4})년 ?({_MM})월(?: ?{_DD}일| 말)?[에로]? (?:끝난|끝나는|종료된) "
     r"(?:[회사][계업] ?연도|([369])개월)",
     lambda year, month, count: replace(
         _months_long(count) if count else When(part="year"), end_year=int(year), month=int(month))),
    (rf"({_Y4})년 ?({_MM})월? ?[~∼–-] ?({_MM})월", _months_of),
    (rf"(?:({_Y4})년 ?(?:들어 )?)?([369])월(?=까지)",
     lambda year, month: When(part="ytd", end_year=_year(year), month=int(month))),
    (rf"(?:({_YEAR})년 ?)?({_MM})월(?: ?({_DD})일)?(?! ?[~∼–-] ?{_MM}월| ?결산)", _date),
    (rf"({_MM})월? ?[~∼–-] ?({_MM})월", _months),
    (rf"(?:({_DD})-)?({_MONTH})-(2[0-9])(?!,? {_Y4}){_NO_AMOUNT}",
     lambda d, m, y: replace(_date(y, m, d), closing=True)),
    (rf"({_MONTH})\.?[ -]?(?:[–-]|to|through)[ -]?({_MONTH})(?: period)?", _months),
    (rf"({_MONTH})\.? ({_DD})(?:st|nd|rd|th)?(?![0-9])(?:,? ({_Y4}))?", lambda m, d, y: _date(y, m, d)),
    (rf"({_DD}) ({_MONTH})\.?,? ({_Y4})", lambda day, month, year: _date(year, month, day)),
    (rf"({_MONTH})\.?[ -](?:of )?({_Y4}|['’][0-9]{{2}})", lambda month, year: _date(year, month)),
    (rf"{_MONTH}[ -]year[ -]ends", lambda: When(part="year")),
    (rf"(?<=ended )({_MONTH})(?= with)", lambda month: replace(_date(None, month), closing=True)),
    (rf"({_MONTH})(?=[ -](?:quarter|year|fiscal))"
     rf"|(?:(?<=ending )|(?<=end-)|(?<=end of )|(?<=between )|(?<=from ))({_MONTH})",
     lambda a, b: _date(None, a or b)),
    (rf"(?:FY ?)?({_YEAR})[ ._-]?Q([1-4])(?![0-9])", lambda year, quarter: _quarter(quarter, year)),
    (rf"({_YEAR})[./_-]([1-4])Q", lambda year, quarter: _quarter(quarter, year)),
    (rf"F?([1-4])Q(?:(?: ?FY)?({_YEAR}){_NO_AMOUNT})?", _quarter),
    (rf"F?Q([1-4])(?:(?:[ /-]?FY|[/-]|(?= ?['’]| 2[0-9]\)) ?)({_YEAR}){_NO_AMOUNT})?(?![0-9])", _quarter),
    (r"1 ?[~∼–-] ?([2-4]) ?분기", lambda last: When(None, "ytd", int(last))),
    (r"Q?([1-4])Q? ?[~∼–-] ?Q?([1-4])(?:Q| ?분기)", lambda a, b: replace(_quarter(b), since=_quarter(a))),
    (r"제?([1-4])(?:/4| ?사)? ?분기", _quarter),
    (rf"({'|'.join(_ORDINALS)})[ -](?:fiscal )?quarter(?:s(?= (?:in|of) {_Y4}))?", _quarter),
    (r"(?<=the )last quarter(?= of)", lambda: _quarter("4")),
    (r"(첫|마지막) (?:분기|석 ?달|3개월)", lambda which: _quarter("1" if which == "첫" else "4")),
    (r"(opening|closing) quarter", lambda which: _quarter("1" if which[0] in "oO" else "4")),
    (rf"halfway through(?= (?:fiscal |FY ?)?{_Y4})", lambda: _half("1")),
    (rf"({_COUNT}) quarters (later|earlier|ago)|({_NATIVE}) 분기 (뒤|후|전)(?!체)",
     lambda a, b, c, d: When(quarters_back=_count(a or c) * (-1 if (b or d)[0] in "lL뒤후" else 1))),
    (rf"(?<=in the )({'|'.join(_ORDINALS)})(?=[.,;]| and | to )", _quarter),
    (rf"(?<=was the )({'|'.join(_ORDINALS)})(?=[.,;:])", _quarter),
    (r"a year after(?= [a-z]+ing )", lambda: When(years_back=1)),
    (r"year before that", lambda: When(years_back=2)),
    (rf"([12])H(?:(?:FY)?({_YEAR}))?(?![0-9])", _half),
    (rf"(?:({_Y4}) ?)?H([12])(?![0-9])", lambda year, half: _half(half, year)),
    (rf"(?:calendar(?:[ -]year)?|CY) ?({_YEAR})(?![0-9])",
     lambda year: When(part="year", end_year=_year(year), month=12)),
    (rf"(?:FYE|YE) ?({_YEAR})(?![0-9])", lambda year: When(_year(year), closing=True)),
    (rf"FY([1-4])Q({_YEAR})(?![0-9])", _quarter),
    (r"([상하])반기|(first|second|1st|2nd)[ -]half", lambda korean, english: _half(korean or english)),
    (r"반기|half[ -]year", lambda: _half("1")),
    (rf"([369]|12)M(?:FY)?({_YEAR})(?![0-9])|([69])M(?= (?:FY"
     rf"|{_Y4}))", lambda a, y, b: _months_long(a or b, y)),
    (r"(first|final) three months|last three months(?= of)", lambda which: _quarter(which or "4")),
    (r"(?:last|final|remaining) six months|(?:back|latter) half|(?:마지막|남은|나머지) ?6개월",
     lambda: _half("2")),
    (r"first three quarters", lambda: _months_long("9")),
    (r"(?:twelve|12)[ -]months(?= ended)|5[23][ -]weeks?(?= ended)", lambda: When(part="year")),
    (r"(?<=ver )(?:twelve|12) months|TTM|LTM|(?:trailing|last)[ -](?:twelve|12|four)[ -](?:month|quarter)s?"
     r"|(?:최근|직전) ?"
     r"(?:12개월|4개 ?분기)",
     lambda: When(part="ttm", latest=True)),
    (r"(?:[석세] ?달|3개월|한 분기|1개 ?분기) ?(?:만에|새)", lambda: When(quarters_back=1)),
    (r"(?:very next|following|(?<=the )next) quarter|(?:three months|a quarter|one quarter) later"
     r"|다음 분기|(?:석 ?달|3개월|한 분기) (?:뒤|후)", lambda: When(quarters_back=-1)),
    (r"three months (?:earlier|before|ago)|(?:석 ?달|3개월) ?전(?!체)", lambda: When(quarters_back=1)),
    (r"(?:first )?(three|six|nine|[369])[ -]months?|([369]) ?개월", lambda a, b: _months_long(a or b)),
    (r"(여섯|아홉) ?달|([23]) ?개 ?분기(?= ?(?:만에|동안|간))",
     lambda months, quarters: When(None, "ytd", int(quarters or 2 + (months == "아홉")))),
    (r"[석세] ?달(?: ?치)?|당분기|한 분기|(?:해당|이번|이|같은|그|단일|개별) 분기|quarterly"
     r"|quarter(?![ -](?:(?:over|on)[ -]quarter|earlier|ago|before))",
     lambda: When(part="some_quarter")),
    (r"연초 ?(?:부터|이후)|[두세] 분기(?= ?(?:동안|간))|누적|누계|YTD|year[ -]to[ -]date|cumulative(?:ly)?",
     lambda: When(part="ytd")),
    (rf"(?:FY ?|fiscal[ -](?:year )?|회계 ?연도 ?)({_YEAR}){_NO_AMOUNT}A?", lambda year: When(_year(year))),
    (rf"({_Y4}|['’‘][0-9]{{2}}|(?:1[5-9]|2[0-9])(?=년(?! ?(?:간|동안|연속|만에|째|전|새))))"
     rf"(?: ?(?:회계 ?연도|사업 ?연도|년도|연도|년)|A|{_NO_AMOUNT})", lambda year: When(_year(year))),
    (r"연말|year[ -]end|end of (?:the |that )?(?:fiscal )?year", lambda: When(part="year", closing=True)),
    (r"기말|말(?![가-힣])|말(?=[에엔의까보부과로기])|end of|close of|as (?:of|at)|end(?:ed|ing)"
     rf"|end(?=[ -](?:FY|20)|-{_MONTH})|종료|마감",
     lambda: When(closing=True)),
    (rf"(a|{_COUNT})[ -]years?[ -](?:earlier|ago|before|prior|previously)"
     r"|([1-9][0-9]?|[한두세](?= 해))(?:년| 해) ?전(?!체|[년망])",
     lambda a, b: When(years_back=_count(a or b))),
    (r"전년(?: ?동기)?[비比](?![가-힣])|(?:twelve|12) months (?:earlier|ago|before)",
     lambda: When(years_back=1)),
    (r"전분기[비比](?![가-힣])", lambda: When(quarters_back=1)),
    (rf"(?:전|직전|이전|전기) ?(?:사업|회계)? ?(?:년도|연도|년|해)|{_PRIOR}[ -](?:fiscal )?year"
     r"|year[ -](?:before(?! [a-z]+ing )|earlier|ago|prior)|yr[ -]ago|(?<=vs )PY|YoY|Y(?:/|-|-o-)Y"
     r"|(?:a )?year[ -](?:over|on)[ -]year|on-year|on the year(?! (?:before|end))",
     lambda: When(years_back=1)),
    (rf"(?:전|직전|이전|지난|앞선|앞) ?분기|{_PRIOR}[ -]quarter"
     rf"|{_PRIOR} three[ -]months?(?: period)?|(?:a )?quarter (?:before|earlier|ago)|QoQ|Q(?:/|-|-o-)Q"
     r"|(?:a )?quarter[ -](?:over|on)[ -]quarter|on-quarter|on the quarter|sequential(?:ly)?",
     lambda: When(quarters_back=1)),
    (rf"전기(?![차료요전자를]| ?(?:판매|생산|요금))"
     rf"|{_PRIOR}[ -]period|(?<=the )one before", lambda: When(periods_back=1)),
    (r"이듬해|(?:그 ?)?다음 ?해|(?:following|(?<=the )(?<!over the )(?<!in the )next) (?:fiscal )?year"
     r"|(?:a|one) year later|year after(?! year)(?: that)?|1년 (?:뒤|후)",
     lambda: When(years_back=-1)),
    (rf"({_COUNT})[ -]years (?:later|on(?=,))|([2-9])년 (?:뒤|후)|({_NATIVE}) 해 (?:뒤|후)",
     lambda a, b, c: When(years_back=-_count(a or b or c))),
    (r"(?:작년|지난 ?해) (?:동기|같은 (?:기간|분기))", lambda: When(years_back=1)),
    (r"today(?=,)", lambda: When(latest=True)),
    (r"재작년", lambda: When(from_today=2)),
    (r"작년|지난 ?해|last (?:fiscal )?year", lambda: When(from_today=1)),
    (r"올해|금년|this (?:fiscal )?year", lambda: When(from_today=0)),
    (r"내년|next (?:fiscal )?year", lambda: When(from_today=-1)),
    (r"(?:같은|이|그|해당|동일?) ?기간|같은 (?:때|시기|시점)"
     r"|동기간?|(?:same|that|this|the) (?:period|span|stretch|time ?frame)"
     r"|same quarter",
     lambda: When(part="same")),
    (rf"(?:최근 |지난 )?([1-9][0-9]?) ?(?:개년치?|개 ?연도|년치|년)(?![물치])"
     rf"|(?:(?:last|past) )?({_COUNT}|(?<=in )a)"
     r"[ -](?:fiscal )?(?:years?|yr|y)(?!-ends)", lambda a, b: When(length=_count(a or b))),
    (rf"((?!한 해(?! (?:만에|새|사이))){_NATIVE}) 해(?=[의는를간도 ]|$)",
     lambda count: When(length=_count(count))),
    (r"연(?= ?[매영순])"
     r"|연간치?|한 ?해(?: 치)?|(?:같은|그|이) ?해|(?:회계|사업) ?연도 전체"
     r"|(?:당해|해당|그|같은|동) ?(?:회계 ?|사업 ?)?연도"
     r"|that (?:last|final) year|full[ -](?:fiscal[ -])?year|annual(?! (?:growth )?rate)"
     r"|(?:the|that|same|whole) (?:fiscal )?year"
     r"(?![ -](?:before(?! [a-z]+ing )|earlier|ago|after that|(?:over|on)[ -]year|end|to[ -]date))",
     lambda: When(part="year")),
    (r"(?<=in )(?:(?:twelve|12) months|a single year)", lambda: When(length=1)),
    (r"최근|최신|latest|most recent", lambda: When(latest=True)),
    (r"분기별|매 ?분기|분기(?![가-힣])|분기(?=순[이손])", lambda: When(part="some_quarter")),
]  # fmt: skip
_COUNTED = re.compile("[0-9]{1,4}([가-힣.~QH])")
_SHORT_RANGE_END = re.compile(rf" ?[~∼–-] ?([0-9]{{2}})(?:년|{_NO_AMOUNT})")
_DURATION = re.compile(
    rf"(?<![0-9a-z'’])([0-9]|1[0-2]|{_COUNT}(?<![0-9]))[ -]?(개월|년|month|year)", re.IGNORECASE | re.ASCII
)
_COMPARISONS = re.compile(
    r"yoy|qoq|[yq](?:/|-|-o-)[yq]|전.*[비比]|.*(?:만에|새)|.*[ -](?:over|on)[ -].*|on[ -].*|sequential.*",
    re.IGNORECASE | re.ASCII,
)


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})(?:(?<![a-z])|(?![a-z])|(?=YTD|TTM))", re.IGNORECASE | re.ASCII)


def _may_start_with(pattern: str, opening: str) -> bool:
    """Whether a rule has the first letters of a word: two Korean ones anywhere, or English ones in a row."""
    if korean := re.match("[가-힣]{1,2}", opening):
        return all(letter in pattern for letter in korean[0])
    if english := re.fullmatch("([a-z]{3})|([a-z]{2})[ ,.]?", opening):
        return (english[1] or english[2]) in pattern.lower()
    if opening[0].isalpha():
        return bool(re.search("[A-Za-z]{2}|[QHY]", pattern))
    # The letter or mark after the digits, if any, must be in a rule that digits alone do not satisfy.
    has_digits = bool(re.search("[0-9]", pattern))
    return has_digits and (opening[1:] in pattern.lower() or bool(_compiled(pattern).match("2024")))


@lru_cache(maxsize=8192)
def _rules_for(opening: str) -> list[tuple[re.Pattern[str], Callable[..., When | None]]]:
    return [
        (_compiled(pattern), build) for pattern, build in _RULES if _may_start_with(pattern, opening.lower())
    ]


def _opening(text: str, start: int) -> str:
    """A word's first letters, or 0 for any digits, with the letter or mark that follows them."""
    letter = text[start : start + 1]
    if letter.isalpha():
        return text[start : start + 2 + letter.isascii()]
    counted = _COUNTED.match(text, start)
    return "0" + counted[1] if counted else "0"


def may_open_period(letters: str) -> bool:
    return bool(_rules_for(letters))


def read_period(text: str, start: int) -> tuple[When, int] | None:
    for pattern, build in _rules_for(_opening(text, start)):
        if match := pattern.match(text, start):
            when = build(*match.groups())
            break
    else:
        return None
    if when and when.year and not when.part and (short := _SHORT_RANGE_END.match(text, match.end())):
        last = _year(short[1])
        if last and 0 < last - when.year <= 15:
            return When(last, since=when), short.end()
    return (when, match.end()) if when else None


def from_to(first: When, last: When) -> When:
    """A range, unless it is the months of one quarter or of a year to date."""
    if (
        first.month
        and last.month
        and not (first.day or last.day)
        and len({first.end_year, last.end_year} - {None}) < 2
    ):
        months = _months(str(first.month), str(last.month))
        if months:
            return replace(months, end_year=last.end_year or first.end_year)
    return replace(last, since=first)


def months_in(words: str) -> int:
    found = _DURATION.search(words)
    return _count(found[1]) * (12 if found[2].lower() in {"년", "year"} else 1) if found else 0


@lru_cache(maxsize=1024)
def is_comparison(written: str) -> bool:
    """YoY and its kin name what a change is measured against, with no 대비 or "than"."""
    return bool(_COMPARISONS.fullmatch(written))

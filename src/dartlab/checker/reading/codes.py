"""Digits that are no figure: links, codes, times of day, names, counts and citations."""

import re

from dartlab.evidence.refs import REF_ID_PATTERN

_REF = rf"{REF_ID_PATTERN}(?: ?[-–~] ?[a-z]{{0,2}}[0-9]{{1,6}})?"
CITATION = re.compile(
    rf"[\[(【]\^?(?:(?:refs?|sources?|출처|근거):? ?)?({_REF}(?:[ ,;/·]{{1,3}}{_REF}){{0,40}})[\])】]",
    re.IGNORECASE,
)
UNIT_FOLLOWS = r"(?![0-9A-Za-z%]|[.,][0-9]| ?(?:[조억만천백원주배]|달러|won|shares|[mb]illion))"
# "36 months of expenses" is a ratio.
_WORTH = "'? (?:worth|of (?:its )?(?:operating )?(?:expenses|costs|sales|revenue|cash|inventory|runway))"
NO_CLAIM = re.compile(
    r"(?P<link>https?://[^\s)>\]|]{1,2000})"
    rf"|(?P<code>[0-9]{{10}}-[0-9]{{2}}-[0-9]{{6}}|20[0-9]{{2}}[01][0-9][0-3][0-9]{{7}}{UNIT_FOLLOWS}"
    rf"|0[0-9]{{3}}[0-9A-Z]{{2,6}}(?:\.K[SQ])?{UNIT_FOLLOWS}|(?:10-[KQ]|8-K|6-K|[24]0-F)s?(?:/A)?"
    r"(?![A-Za-z0-9])"
    r"|S&P ?500|FTSE ?100|(?:K-)?IFRS ?[0-9]{1,4}(?![0-9%]|[.,][0-9]| ?[년조억])"
    r"|(?:KOSPI|코스피) ?200(?![0-9.,])|제? ?[0-9]{1,3}기(?![가-힣])"
    r"|제 ?[0-9]{1,3} ?[기장조항호](?! ?원))"
    r"|(?P<day>3[01] (?:December|March|June|September|January)(?![a-z]|,? [0-9]))"
    r"|(?P<time>(?:[0-2]|(?<=at |오[전후] )|(?=.:.. ?[AaPp]\.?[Mm]))"
    r"[0-9]:[0-5][0-9](?::[0-5][0-9])?(?![0-9%]))"
    r"|(?P<footnote>\[\^?[0-9]{1,2}(?:, ?[0-9]{1,2}){0,4}\]|【[0-9]{1,2}(?::[0-9]{1,2})?(?:†[^】]{0,40})?】"
    r"|[¹²³⁴-⁹][⁰¹²³⁴-⁹]?|주 ?[0-9]{1,2}(?=\))|[①-⑳❶-❿]|(?<=[가-힣]\()[1-9]−[1-9](?=\))"
    r"|[0-9]\u20e3)"
    r"|(?P<name>[0-9]{1,2}년물|[0-9]{1,3}(?:[GD]|nm|GB|TB|Gb)(?![A-Za-z])|[0-9]{1,3} ?"
    r"(?:일 ?차|탄|인방|호(?=입|[ .,)]|$)|나노|공장|호기|호점|세대|인치|단(?!위)|차(?!이))"
    r"|1(?=인당|주당|주[는에로씩])|(?<=빅)[1-9](?![0-9])|"
    r"(?<=Rule of )40|(?<=코로나)19|(?<=뉴스)1|[1-9](?=위권|등(?![가-힣])|등[이으의은]))"
    r"|(?P<count>[1-9] ?개 ?(?:사|회사|기업|종목)|[0-9]{1,2} ?"
    r"(?:가지|개 ?(?:분기|지표|항목|축|계정|부문|회계 ?연도|사업 ?연도)|개월(?! ?[치분](?!기))"
    r"|사(?![가-힣])|사(?=[의는를가])"
    r"|쪽|대(?= (?:직장인|주부|남|여))|대 ?(?=지표|재무|핵심|리스크)|줄|번째|단계"
    r"|분기 ?연속|[분초](?= ?(?:만에|요약|정리|컷|브리핑|공부)))|[0-9]{1,2}(?:st|nd|rd|th)"
    r"(?= (?:straight|consecutive))"
    r"|[0-9]{1,2}[ -](?:(?:key|main|straight|consecutive|fiscal) )?"
    r"(?:things|points(?= to| stand|:)|reasons|takeaways|quarters"
    r"|months?|weeks?|years|minutes?|seconds?"
    rf"|companies|risks|factors|steps|sources)(?![a-z]|{_WORTH})"
    r"|5[23] ?주(?= ?(?:최|신|고|저|회계))"
    r"|4(?=를 곱)|(?<=출처 )[0-9]{1,2}개|[0-9]{1,2}월(?= ?결산)"
    r"|[0-9]{1,3}(?:-day|일(?= ?(?:이동|이평|선))))"
)
REASONS = {
    "link": "a link",
    "code": "a code",
    "day": "a date or period",
    "time": "a time of day",
    "footnote": "a list or footnote number",
    "name": "part of a name",
    "count": "a count of periods or of the text's own points",
}
STARTS_A_CODE = "hSKIF제코주"


def may_open_code(word: str) -> bool:
    return word in {"http", "https", "KOSPI", "FTSE", "IFRS", "코스피", "제", "주"}


def ref_ids(written: str) -> tuple[str, ...]:
    ids: list[str] = []
    for prefix, first, last in re.findall(r"([a-z]+)([0-9]+)(?: ?[-–~] ?[a-z]*([0-9]+))?", written):
        span = range(int(first), int(last or first) + 1)
        ids += [f"{prefix}{number}" for number in (span if 0 < len(span) <= 100 else (first, last))]
    return tuple(ids)

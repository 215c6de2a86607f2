"""Finds an industry's companies by its name, in either market's language."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path

from dartlab.base.errors import NotFoundError
from dartlab.base.home import data_dir
from dartlab.data import companies
from dartlab.data.companies import Profile
from dartlab.data.model import Market

_MOST_SUGGESTIONS = 8
# Everyday names, then parts of the Korean register's names and of the SEC's. Commas separate alternatives.
_TRANSLATIONS = (
    ("semiconductor,chip,반도체", "반도체", "semiconductor"),
    ("software,소프트웨어", "소프트웨어", "software"),
    ("it service", "컴퓨터 프로그래밍", "computer programming,computer integrated"),
    ("internet,인터넷", "인터넷 정보매개", "computer programming"),
    ("computer,컴퓨터", "컴퓨터 및 주변장치", "computer"),
    ("electronic,electronic component,전자부품", "전자부품", "electronic components"),
    ("telecom,telecommunication,통신", "전기 통신업", "telephone communications"),
    ("battery,batteries,배터리", "이차전지", "miscellaneous electrical machinery"),
    ("auto,automobile,automotive,car,automaker,자동차", "자동차용 엔진,자동차 신품 부품", "motor vehicle"),
    ("auto part,자동차 부품", "자동차 신품 부품", "motor vehicle parts"),
    ("shipbuilding,shipbuilder,조선", "선박 및 보트", "ship & boat"),
    ("shipping,해운", "해상 운송", "deep sea,water transportation"),
    ("airline,항공", "항공 여객", "air transportation"),
    ("aerospace,defense,defence,방산", "항공기,무기 및 총포탄", "aircraft,guided missiles,ordnance"),
    ("steel,철강", "철강", "steel"),
    ("chemical,화학", "화학", "chemical"),
    ("refining,refiner,oil,정유", "석유 정제품", "petroleum refining"),
    ("pharma,pharmaceutical,drug,제약", "의약품,기초 의약물질", "pharmaceutical"),
    ("biotech,biotechnology,bio", "기초 의약물질,자연과학 및 공학 연구개발", "biological products"),
    ("medical device,의료기기", "의료용 기기", "medical instruments,electromedical"),
    ("bank,banking,은행", "은행", "bank"),
    ("insurance,insurer,보험", "보험업", "insurance"),
    ("securities,broker,brokerage,증권", "금융 지원 서비스", "security brokers"),
    ("construction,건설", "건설업", "construction,contractors"),
    ("cement,시멘트", "시멘트", "cement"),
    ("machinery,기계", "목적용 기계", "machinery"),
    ("food,식품", "식품", "food"),
    ("beverage,음료", "음료 제조,음료 및 얼음", "beverages"),
    ("tobacco,담배", "담배 제조", "tobacco,cigarettes"),
    ("retail,retailer,유통", "소매업", "retail"),
    ("apparel,clothing,fashion,의류", "의복", "apparel"),
    ("paper,제지", "종이", "paper"),
    ("media,entertainment,미디어", "방송프로그램,방송업,오디오물", "motion picture,television"),
    ("advertising,광고", "광고업", "advertising"),
    ("utility,utilities,유틸리티", "전기업,연료용 가스", "electric services,natural gas distribution"),
    ("real estate,reit,부동산", "부동산", "real estate"),
    ("education,교육", "교육,교습", "educational"),
    ("game,gaming", "게임", "prepackaged software"),
    ("cosmetic,화장품", "화장품", "cosmetics"),
    ("display", "디스플레이", "display"),
)


def profiles_of(market: Market) -> Mapping[str, Profile]:
    return _profiles(data_dir(), companies.revision(), market)


@lru_cache(maxsize=2)
def _profiles(store: Path, revision: int, market: Market) -> Mapping[str, Profile]:
    return companies.profiles(market)


def _squeezed(text: str) -> str:
    return "".join(text.casefold().split())


def _translated(key: str, market: Market) -> list[str]:
    bare = re.sub(r"(industry|sector|companies|업종|산업|업)$", "", key)
    for everyday, korean, american in _TRANSLATIONS:
        if {bare, bare.removesuffix("s")} & set(_squeezed(everyday).split(",")):
            return _squeezed(korean if market == "KR" else american).split(",")
    return []


def _tests(key: str, market: Market) -> Iterator[tuple[Callable[[Profile], bool], bool]]:
    """Each way to match, best first, and whether it goes by product."""
    translated = _translated(key, market)
    yield lambda each: key in (_squeezed(each.industry), each.industry_code), False
    yield lambda each: key in _squeezed(each.industry), False
    yield lambda each: any(word in _squeezed(each.industry) for word in translated), False
    yield lambda each: any(word in _squeezed(each.products) for word in (key, *translated)), True


def industry_members(market: Market, name: str) -> tuple[str, list[str]]:
    """The industry of this name, or else all whose names hold it, or else the makers of such a product."""
    profiles = [each for each in profiles_of(market).values() if each.industry]
    profiles = [each for each in profiles if each.listed] or profiles
    key = _squeezed(name)
    for matches, by_product in _tests(key, market):
        if key and (found := [each for each in profiles if matches(each)]):
            industries = sorted({each.industry for each in found})
            title = "; ".join(industries) if len(industries) <= 3 else f"industries that match {name[:40]!r}"
            return f"makers of {name[:40]!r}" if by_product else title, [each.company.id for each in found]
    if not profiles:
        raise NotFoundError(
            f"No industries of the {market} market are stored. Run `dartlab data sync --market {market}`."
        )
    largest = Counter(each.industry for each in profiles).most_common(_MOST_SUGGESTIONS)
    raise NotFoundError(
        f"No {market} industry or product matches {name[:60]!r}. Names are the register's, "
        f"such as: {'; '.join(industry for industry, _ in largest)}."
    )

"""Ordinary words that make a filed value the wrong one. Each answer is right without those in [brackets]."""

import re

import pytest

from dartlab.library.verification import verify

ENGLISH = "Harbor's revenue rose from $1.82B in 2022 to $3.11B in 2024. "
KOREAN = "한빛전자의 매출은 2022년 9.9조 원에서 2024년 12.3조 원으로 늘었다. "

OF_SEVERAL_YEARS = [
    "Revenue was above $3B[ in each of those years].",
    "Revenue was above $3B[ throughout].",
    "Revenue has [always ]been above $3B.",
    "Revenue has been above $3B[ since 2022].",
    "Revenue topped $3B[ in all three years].",
    "Operating margin was over 10%[ every year].",
    "매출은 [매년 ]12조 원을 넘었다.",
    "매출은 [3년 내내 ]12조 원을 넘었다.",
    "영업이익률은 [줄곧 ]10%를 넘었다.",
]
OF_ANOTHER_TIME = [
    "Net income was [once ]$356.8M.",
    "[Before that, ]Harbor had net income of $356.8M.",
    "Net income was $356.8M[ years ago].",
    "Net income was $356.8M[ in its worst year].",
    "Net income was $356.8M[ at the last peak].",
    "Net income was $356.8M in [the year before ]2024.",
    "Net income was $356.8M in [early ]2024.",
    "Net income was $356.8M in [the last six months of ]2024.",
    "[한때 ]영업이익은 1.75조 원이었다.",
    "[그 전에는 ]영업이익이 1.75조 원이었다.",
    "[역대 최저 ]영업이익은 1.75조 원이다.",
]
OF_ANOTHER_THING = [
    "Operating cash flow was $521.4M[ after capex].",
    "Operating income was $412.3M[ before charges].",
    "Capex was $130.2M[ including R&D].",
    "Net income was $356.8M[ per employee].",
    "Operating margin was 13.3%[ on average].",
    "Harbor['s supplier] had net income of $356.8M.",
    "The [hit to ]operating income was $412.3M.",
    "The [remaining ]operating income was $412.3M.",
    "Net income was $356.8M[ short].",
    "[연구개발비를 포함한 ]설비투자는 1.42조 원이다.",
    "[설비투자 후 ]영업현금흐름은 2.18조 원이다.",
    "[나머지 ]영업이익은 1.75조 원이다.",
]
NOT_THE_CHANGE = [
    "In 2024 revenue grew 34.4%[ faster].",
    "In 2024 revenue grew 34.4%[ again].",
    "In 2024 revenue was [steady at ]$3.11B.",
    "2024년 매출은 12.4% [더 빠르게 ]늘었다.",
    "2024년 매출은 [분기마다 ]12.4% 늘었다.",
]


@pytest.mark.parametrize("sentence", OF_SEVERAL_YEARS + OF_ANOTHER_TIME + OF_ANOTHER_THING + NOT_THE_CHANGE)
def test_the_words_cost_the_badge(invented, sentence):
    text = (ENGLISH if sentence.isascii() else KOREAN) + sentence
    assert verify(re.sub(r"\[.*?\]", "", text)).status == "verified"
    assert verify(re.sub(r"[\[\]]", "", text)).status == "unverified"


@pytest.mark.parametrize(
    "text",
    [ENGLISH + "Revenue was above $1.8B in each of those years.", KOREAN + "매출은 매년 9조 원을 넘었다."],
)
def test_a_bound_that_holds_in_every_year_is_supported(invented, text):
    assert verify(text).status == "verified"


@pytest.mark.parametrize(
    "sentence",
    [
        "Revenue topped $3B for the first time since 2022.",
        "It now has revenue of more than $3B a year.",
        "Once again, net income was $356.8M.",
        "Net income of $356.8M beat its previous record.",
        "Operating cash flow was $521.4M before capex.",
        "과거와 달리 영업이익은 1.75조 원이다.",
    ],
)
def test_the_same_words_in_a_harmless_sense_cost_nothing(invented, sentence):
    assert verify((ENGLISH if sentence.isascii() else KOREAN) + sentence).status == "verified"

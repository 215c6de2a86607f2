"""Model-written answers in many voices about real filings, each with a twin that has one fault."""

import random
from pathlib import Path

import pytest

from dartlab.library.verification import verify
from tests.support.checked import digits_without_a_verdict
from tests.support.real_store import real_store  # noqa: F401
from tests.support.voices import case_of, templates_in

pytestmark = pytest.mark.usefixtures("real_store")

# In the order of their companies, so that each one's statements are loaded once.
TEMPLATES = sorted(
    each for file in Path(__file__).with_name("voices").glob("*.txt") for each in templates_in(file)
)
PARTS = 12


def part_of_the_cases(part):
    size = len(TEMPLATES) // PARTS + 1
    return map(case_of, TEMPLATES[part * size : (part + 1) * size])


@pytest.mark.parametrize("part", range(PARTS))
def test_no_wrong_answer_is_verified_but_the_known_gaps(part):
    for case in part_of_the_cases(part):
        result = verify(case.wrong)
        assert (result.status == "verified") == case.is_a_gap, case.wrong
        assert not digits_without_a_verdict(case.wrong, result), case.wrong


def test_most_right_answers_are_verified():
    """A fifth of them measures the rate to half a point, and keeps CI within its time."""
    verified = []
    for case in map(case_of, TEMPLATES[::5]):
        result = verify(case.right)
        assert not digits_without_a_verdict(case.right, result), case.right
        verified.append(result.status == "verified")
    assert sum(verified) >= 0.9 * len(verified)


def test_an_answer_with_its_words_moved_about_is_still_read_and_loses_no_figure():
    chance = random.Random(5)
    for case in map(case_of, TEMPLATES[::20]):
        words = case.right.split(" ")
        for _ in range(3):
            words.insert(chance.randrange(len(words)), words.pop(chance.randrange(len(words))))
        text = " ".join(words)
        assert not digits_without_a_verdict(text, verify(text)), text

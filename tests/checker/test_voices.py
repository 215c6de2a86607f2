"""Model-written answers in many voices about real filings, each with a twin that has one fault."""

import random
from pathlib import Path

import pytest

from dartlab.library.verification import verify
from tests.support.checked import digits_without_a_verdict
from tests.support.real_store import real_store  # noqa: F401
from tests.support.voices import case_of, templates_in

pytestmark = pytest.mark.usefixtures("real_store")

FILES = sorted(Path(__file__).with_name("voices").glob("*.txt"))
SETS = sorted({file.stem[0] for file in FILES})
# These have much metaphor and ellipsis, which the grammar leaves unsupported.
LEAST_VERIFIED = {"d": 0.78, "l": 0.8, "w": 0.78, "x": 0.68, "y": 0.75}


def cases_in(name):
    return [case_of(template) for file in FILES if file.stem[0] == name for template in templates_in(file)]


@pytest.mark.parametrize("name", SETS)
def test_no_wrong_answer_is_verified_and_most_right_ones_are(name):
    cases = cases_in(name)
    assert not [case.wrong for case in cases if verify(case.wrong).status == "verified"]
    results = [(case.right, verify(case.right)) for case in cases]
    assert not [text for text, result in results if digits_without_a_verdict(text, result)]
    verified = sum(result.status == "verified" for _, result in results)
    assert verified >= LEAST_VERIFIED.get(name, 0.85) * len(cases)


def test_an_answer_with_its_words_moved_about_is_still_read_and_loses_no_figure():
    chance = random.Random(5)
    for case in cases_in("m") + cases_in("n"):
        words = case.right.split(" ")
        for _ in range(3):
            words.insert(chance.randrange(len(words)), words.pop(chance.randrange(len(words))))
        text = " ".join(words)
        assert not digits_without_a_verdict(text, verify(text)), text

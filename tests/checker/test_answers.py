"""Model-written answers in several voices, about invented companies. ⟦Marked⟧ figures are the false ones."""

import json
import re
from pathlib import Path

import pytest

from dartlab.library.verification import verify
from tests.support.checked import assert_judged, digits_without_a_verdict, faults, unmarked
from tests.support.needs import shared
from tests.support.real_store import real_store  # noqa: F401

ANSWERS = Path(__file__).with_name("answers.txt").read_text(encoding="utf-8").rstrip().split("\n====\n")
RIGHT = [answer for answer in ANSWERS if "⟦" not in answer]


@pytest.mark.parametrize("answer", ANSWERS, ids=range(len(ANSWERS)))
def test_the_false_figures_fail_and_no_others(invented, answer):
    assert_judged(answer, verify)


def test_changing_any_figure_of_a_right_answer_costs_the_badge(invented):
    survivors = []
    for answer in RIGHT:
        for figure in verify(answer).figures:
            digit = re.search("[1-9]", figure.text)
            if figure.verdict == "supported" and digit and not re.search("돌파|밑돕|못 미|topped", answer):
                at = figure.start + digit.start()
                changed = f"{answer[:at]}{(int(digit[0]) + 3) % 9 + 1}{answer[at + 1 :]}"
                survivors += [changed] if verify(changed).status == "verified" else []
    assert not survivors


def test_every_digit_is_inside_something_that_has_a_verdict(invented):
    for answer in ANSWERS:
        text = unmarked(answer)[0]
        assert not digits_without_a_verdict(text, verify(text)), text


def test_the_reference_answers_about_real_filings(real_store):  # noqa: F811
    cases = [json.loads(line) for line in shared("answers/cases.jsonl").read_text("utf-8").splitlines()]
    checked = {case["id"]: verify(case["text"]) for case in cases}
    right = [checked[case["id"]].status == "verified" for case in cases if case["expect"] == "verified"]
    assert sum(right) >= 0.95 * len(right)
    for case in cases:
        for wrong in case["wrong"]:
            start = case["text"].index(wrong)
            found = faults(checked[case["id"]])
            assert any(figure.start < start + len(wrong) and start < figure.end for figure in found), case[
                "id"
            ]

import json

import pytest

from dartlab.data import companies
from dartlab.tools.turn import MAX_CALLS
from tests.support.command import dartlab
from tests.support.tool_calls import PANEL, QUESTION, RIGHT, WRONG


def test_a_value_has_its_ref_beside_it_and_is_in_the_journal(call):
    assert "12조 3,457억 원 [v1]" in call.text("EngineCall", **PANEL)
    fact = call.journal.resolve("outcome", "v1").fact
    assert (fact.value, fact.period.label, fact.source.id) == (12_345_678_900_000, "2024", "20250315000001")


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("EngineCal", {}, "Did you mean EngineCall?"),
        ("EngineCall", {}, "apiRef: Field required"),
        ("EngineCall", {"apiRef": "pannel"}, "Did you mean Company.panel?"),
        (
            "EngineCall",
            {"apiRef": "Company.panel", "args": {"firm": "900001"}},
            "It takes: stockCode: string",
        ),
        ("EngineCall", {"apiRef": "Company.panel", "args": "900001"}, "args: Input should be a valid dict"),
        ("EngineCall", {"apiRef": "dartlab.ask"}, "cannot start an agent"),
        ("EngineCall", {**PANEL, "page": 9}, "there is no page 9"),
        (
            "EngineCall",
            {
                "apiRef": "Company.analysis",
                "args": {"stockCode": "900001", "axis": "valuation", "overrides": {"wac": 9}},
            },
            "terminalGrowth",
        ),
    ],
)
def test_an_error_says_how_to_correct_the_call(call, tool, arguments, advice):
    assert advice in call.error(tool, **arguments)


def test_a_repeated_call_is_answered_from_the_record_and_told_so(call):
    first, again = call.text("EngineCall", **PANEL), call.text("EngineCall", **PANEL)
    assert again.startswith("You already made this exact call")
    assert again.endswith(first)
    assert len(call.journal.calls("outcome")) == 1


def test_a_turn_has_a_call_limit(call):
    for _ in range(MAX_CALLS):
        call.text("ReadCapability")
    assert "Answer now" in call.error("EngineCall", **PANEL)


def test_verify_judges_a_draft_against_the_evidence_so_far(call):
    assert call.text("Verify", text=RIGHT).startswith("unverified")
    call.text("EngineCall", **PANEL)
    assert call.text("Verify", text=RIGHT).startswith("verified")
    assert "13.2조 원: contradicted" in call.text("Verify", text=WRONG)


def test_the_journal_keeps_neither_question_nor_draft(call, home):
    call.text("ReadSkill", query=QUESTION)
    call.text("Verify", text=RIGHT)
    stored = b"".join(path.read_bytes() for path in home.glob("evidence.sqlite*"))
    assert b"ReadSkill" in stored
    assert "매출액은".encode() not in stored


def test_inspect_dataset_says_what_can_be_asked_for(call):
    assert "IS consolidated: years 2022, 2023, 2024" in call.text("InspectDataset", stockCode="한빛전자")
    assert "KR statements: 1 " in call.text("InspectDataset")


def test_a_panel_says_how_to_get_peers_that_are_listed_but_not_stored(call):
    companies.remember([companies.Sighting("900002", "누리부품", listed=True, industry="전자부품 제조업")])
    assert "no peer's statements are stored; run `dartlab data sync" in call.text("EngineCall", **PANEL)


def test_a_first_panel_loads_neither_polars_nor_the_other_engines(call):
    companies.remember([companies.Sighting("900002", "누리부품", listed=True, industry="전자부품 제조업")])
    done = dartlab("call", "EngineCall", json.dumps(PANEL), env={"PYTHONVERBOSE": "1"})
    assert "import 'dartlab.tools.render'" in done.stderr
    assert [
        name for name in ("polars", "dartlab.engines.overrides") if f"import '{name}'" in done.stderr
    ] == []

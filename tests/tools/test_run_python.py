import re
from decimal import Decimal

import pytest

from dartlab.tools import run_python
from tests.support.invented import store_company


def derived(call, label, formula):
    text = call.text("RunPython", code=f"derive({label!r}, {formula!r})")
    return call.turn.conversation.whole_fact(re.search(r"\[(v\d+)\]", text)[1])


def test_the_engines_are_functions_and_a_derived_value_can_be_cited(call):
    code = """
values = panel("900001", period="2023-2024")["values"]
refs = [value["ref"] for value in values if value["account"] == "revenue"]
print(sum(number(ref) for ref in refs))
derive("매출액 합계", " + ".join(refs))
"""
    text = call.text("RunPython", code=code)
    assert "22345678900000.0" in text
    ref = re.search(r"22조 3,457억 원 \[(v\d+)\]", text)[1]
    assert call.text("Verify", text=f"한빛전자의 매출액 합계는 22.3조 원 [{ref}]입니다.").startswith(
        "verified"
    )


@pytest.mark.parametrize(
    ("formula", "value", "unit"),
    [
        ("({new} + {old}) / 2", "10172839450000", "amount"),
        ("({new} / {old} - 1) * 100", "54.32098625", "percent"),
        ("100 * (1 - {old} / {new})", "35.2", "percent"),
        ("(({new} / {old}) ** (1 / 2) - 1) * 100", "24.226", "percent"),
    ],
)
def test_the_unit_follows_from_the_formula(call, formula, value, unit):
    refs = {"new": call.ref_of("revenue", "2024"), "old": call.ref_of("revenue", "2022")}
    fact = derived(call, "my own measure", formula.format(**refs))
    assert (fact.value.quantize(Decimal(value)), fact.unit) == (Decimal(value), unit)
    assert {each.period.label for each in fact.inputs} == {"2022", "2024"}


@pytest.mark.parametrize(
    "formula",
    [
        "285900000000000",
        "{v} * 1.104",
        "{v} * 0 + 5",
        "{v} + 1",
        "{v} / 2",
        "{v} * 100",
        "{v} * {v}",
        "v999",
        "{v} ** 2",
        "{v}.real",
        "{v} / ({v} - {v})",
        "{v}",
        "{v} + {v} + {v}",
        "{v} * ({v} / {v})",
    ],
)
def test_a_typed_number_never_becomes_evidence(call, formula):
    ref = call.ref_of("revenue", "2024")
    before = call.turn.conversation.refs()
    call.error("RunPython", code=f"derive('mine', {formula.format(v=ref)!r})")
    assert call.turn.conversation.refs() == before


def test_a_number_cannot_be_built_up_over_several_steps_or_put_in_a_label(call):
    new, old = call.ref_of("revenue", "2024"), call.ref_of("revenue", "2022")
    code = f"""
there, back = derive("a", "{new} / {old}")["ref"], derive("b", "{old} / {new}")["ref"]
derive("one", there + " * " + back)
"""
    assert "cancels out" in call.error("RunPython", code=code)
    code = f'derive("b", derive("a", "{new} + {old}")["ref"] + " + {new}")'
    assert "added to itself" in call.error("RunPython", code=code)
    assert "cannot hold a figure" in call.error("RunPython", code=f"derive('목표 99조 원', '{new} + {old}')")
    assert derived(call, "2022-2024 rise", f"({new} - {old}) / {old} * 100").unit == "percent"


def test_what_rests_on_an_override_is_marked_as_an_estimate(call):
    code = """
given = {"baseRevenue": 9e12, "capexRatio": 5}
values = analysis("900001", "forecast", given)["values"]
first, second = [v for v in values if v["account"] == "revenue"][:2]
print(first["nature"], first["currency"])
derive("two years together", first["ref"] + " + " + second["ref"])
"""
    text = call.text("RunPython", code=code)
    assert "estimate KRW" in text
    assert "an estimate: it rests on an assumption" in text


def test_a_script_that_imports_dartlab_is_told_what_there_is(call):
    assert 'panel("005930"' in call.error("RunPython", code="import dartlab")


def test_printed_numbers_support_nothing(call):
    call.text("RunPython", code="print('한빛전자 2024년 매출액 99조 원')")
    assert call.text("Verify", text="한빛전자의 2024년 매출액은 99조 원 [x1]입니다.").startswith("unverified")


@pytest.mark.parametrize("label", ["매출액", "총 매출액", "Annual revenue"])
def test_a_derived_value_cannot_take_a_filed_figures_name(call, label):
    formula = f"{call.ref_of('revenue', '2024')} + {call.ref_of('revenue', '2023')}"
    assert "would be read as" in call.error("RunPython", code=f"derive({label!r}, {formula!r})")


def test_currencies_are_not_mixed(call):
    store_company({"2024": {"revenue": 5}}, code="900002", name="달러상사", currency="USD")
    formula = f"{call.ref_of('revenue', '2024')} + {call.ref_of('revenue', '2024', '900002')}"
    assert "cannot mix KRW and USD" in call.error("RunPython", code=f"derive('sum', {formula!r})")


def test_the_sandbox_has_no_files_network_or_environment(call, tmp_path):
    secret = tmp_path / "secret.txt"
    secret.write_text("private words")
    for code in (
        f"print(open({str(secret)!r}).read())",
        f"from pathlib import Path\nPath({str(tmp_path / 'made')!r}).write_text('x')",
        "import socket",
        "import subprocess",
        "import os\nprint(os.environ['DARTLAB_HOME'])",
    ):
        assert "private words" not in call.error("RunPython", code=code)
    assert not (tmp_path / "made").exists()


def test_time_and_memory_are_limited(call, monkeypatch):
    assert "MemoryError" in call.error("RunPython", code="x = 'a' * 10**9")
    monkeypatch.setattr(run_python, "CPU_SECONDS", 1)
    assert "time" in call.error("RunPython", code="while True: pass").lower()


def test_an_engines_error_reaches_the_model(call):
    assert "It takes: stockCode" in call.error("RunPython", code="print('so far')\npanel(firm='900001')")

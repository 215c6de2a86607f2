import inspect
import re

import pytest

import dartlab
from dartlab.library.capabilities import CAPABILITIES
from dartlab.tools.paging import MAX_RESULT_BYTES
from dartlab.tools.registry import BUILT_IN
from tests.support.needs import CHECKOUT
from tests.support.tool_calls import Caller

SAMPLES = {"stockCode": "005930", "stockCodes": ["005930", "000660"], "account": "revenue", "query": "삼성"}


def test_every_capability_runs_by_its_contract(real_store):
    call = Caller()
    for name, capability in dartlab.capabilities().items():
        contract = capability["engineCallContract"]
        if not contract["executable"]:
            assert contract["replacement"] in call.error("EngineCall", apiRef=name)
            continue
        wanted = contract["args"].get("required") or {"stockCode"} & set(contract["args"]["properties"])
        text = call.text("EngineCall", apiRef=name, args={key: SAMPLES[key] for key in wanted})
        assert "assessmentStatus" in text
        assert len(text.encode()) <= MAX_RESULT_BYTES


def test_every_argument_is_described():
    for name in CAPABILITIES:
        arguments = dartlab.capabilities()[name]["engineCallContract"]["args"]["properties"]
        assert [key for key, schema in arguments.items() if not schema.get("description")] == [], name


def test_every_public_analysis_is_a_capability_or_names_its_replacement():
    functions = {name for name in dartlab.__all__ if inspect.isfunction(getattr(dartlab, name))}
    methods = {f"Company.{name}" for name, _ in inspect.getmembers(dartlab.Company, inspect.isfunction)}
    public = {name for name in functions | methods if "._" not in name}
    assert public <= set(dartlab.capabilities())


def test_the_docs_list_exactly_the_tools_and_capabilities():
    page = (CHECKOUT / "docs/tools.md").read_text(encoding="utf-8")

    def listed(heading):
        section = page.partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
        return re.findall(r"^\| `([\w.]+)`", section, re.MULTILINE)

    assert listed("Tools") == [tool.name for tool in BUILT_IN]
    assert listed("Capabilities") == list(CAPABILITIES)


@pytest.mark.parametrize(
    ("api_ref", "args"),
    [
        ("panel", {"company": "900001", "statement": "IS", "year": 2024}),
        ("c.show", {"stock_code": "900001", "topic": ["revenue", "OPM"], "period": [2023, 2024]}),
        ("Company.panel", {"ticker": "900001", "period": "2y", "topic": None, "vintage": None}),
    ],
)
def test_a_call_with_one_possible_meaning_works_however_it_is_spelt(call, api_ref, args):
    assert "12조 3,457억 원 [v" in call.text("EngineCall", apiRef=api_ref, args=args)


@pytest.mark.parametrize(
    ("api_ref", "args", "advice"),
    [
        ("Company.valuation", {}, 'Company.analysis, "axis": "valuation"'),
        ("Company.filings", {}, 'Company.gather, "kind": "filings"'),
        ("Company.analysis", {"axis": "credit"}, "Company.credit"),
        ("Company.analysis", {"wacc": 9}, "overrides takes: baseRevenue"),
        ("Company.panel", {"page": 2}, 'beside "apiRef"'),
        ("Company.panel", {"company": "900002"}, "company: Extra"),
    ],
)
def test_a_near_miss_says_what_to_send(call, api_ref, args, advice):
    assert advice in call.error("EngineCall", apiRef=api_ref, args={"stockCode": "900001", **args})

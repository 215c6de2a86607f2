import inspect
import re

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

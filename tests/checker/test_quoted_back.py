"""Every figure that the renderer prints is supported when quoted back, as a table or as a line."""

import re
import shutil
from contextlib import suppress

import pytest

from dartlab.base.errors import UsageError
from dartlab.base.home import isolated_data
from dartlab.data.notation import write_fact
from dartlab.library.capabilities import CAPABILITIES
from dartlab.library.verification import verify_against
from tests.support.quoting import Evidence
from tests.support.real_store import built_store

AXES = "profitability growth stability cashflow efficiency 비용구조 배당 forecast valuation"
CALLS = [
    ("Company.panel", ("005930", "IS"), {}),
    ("Company.panel", ("AAPL", "BS"), {}),
    ("Company.panel", ("000660", "CF"), {"freq": "Q", "scope": "separate"}),
    ("Company.show", ("035720", "IS"), {}),
    ("Company.show", ("055550", "BS"), {}),
    ("Company.value", ("005930", "revenue", "2023Q4"), {}),
    *(("Company.analysis", ("005930", axis), {}) for axis in AXES.split()),
    ("Company.credit", ("051910",), {}),
    ("Company.quant", ("005930",), {}),
    ("Company.story", ("005930",), {}),
    ("Company.brief", ("AAPL",), {}),
    ("Company.gather", ("005930", "price"), {}),
    ("scan", ("growth",), {}),
    ("scan", ("value",), {}),
    ("industry", (), {}),
    ("industry", ("000660",), {}),
    ("compare", (["005930", "000660", "000270"],), {}),
    ("macro", (), {}),
]
WITHOUT_FIGURES = {"search", "searchCompany", "pastInsight", "sectorInsights"}


@pytest.fixture(scope="module")
def store_copy(tmp_path_factory):

    return shutil.copytree(built_store(tmp_path_factory), tmp_path_factory.mktemp("quoted") / "data")


def test_every_capability_is_quoted():
    assert {name for name, _, _ in CALLS} == set(CAPABILITIES) - WITHOUT_FIGURES


def as_a_line(ref):
    fact = ref.fact
    words = [fact.company and fact.company.name, fact.period.label, fact.scope, fact.label]
    return " ".join(
        [*filter(None, words), f"({fact.variant})" * bool(fact.variant), write_fact(fact), f"[{ref.id}]"]
    )


@pytest.mark.parametrize(("name", "arguments", "options"), CALLS, ids=[f"{c[0]}{c[1]}" for c in CALLS])
def test_real_reports_are_supported_when_quoted_back(store_copy, name, arguments, options):
    with isolated_data(store_copy):
        report, evidence, pages = CAPABILITIES[name](*arguments, **options), Evidence(), []
        with suppress(UsageError):
            while len(pages) < 3:
                pages.append(evidence.read(report, len(pages) + 1))
        rendered, refs = "\n\n".join(pages), evidence.refs
        shown = set(re.findall(r"\[(v\d+)\]", rendered))
        assert shown
        for text in (rendered, "\n\n".join(as_a_line(ref) for ref in refs if ref.id in shown)):
            figures = {figure.end: figure for figure in verify_against(text, refs).figures}
            cited = [(found[0], figures.get(found.start())) for found in re.finditer(r" \[v\d+\]", text)]
            assert not [
                (ref, f and (f.text, f.reason)) for ref, f in cited if not f or f.verdict != "supported"
            ]

import pytest

from dartlab import ai
from dartlab.base.errors import UsageError
from dartlab.tools.registry import offered_tools
from tests.support.command import dartlab
from tests.support.tool_calls import RIGHT


@pytest.fixture(autouse=True)
def unregister():
    yield
    for name in list(ai.get_plugin_registry()):
        ai.get_plugin_registry().unregister(name)


def test_a_function_becomes_a_tool_with_its_signature(call):
    @ai.tool(category="desk")
    def house_view(topic: str, months: int = 6):
        """Our desk's view.

        Args:
            topic: What it is about.
        """
        return {"topic": topic, "months": months}

    tool = offered_tools()["house_view"]
    assert tool.description == "[desk] Our desk's view."
    assert tool.input_schema["properties"]["topic"]["description"] == "What it is about."
    assert '{"topic":"memory","months":6}' in call.text("house_view", topic="memory")
    assert "It takes: topic: string" in call.error("house_view", months="soon")
    assert house_view("direct") == {"topic": "direct", "months": 6}


def test_a_company_tool_gets_a_company_and_its_facts_are_evidence(call):
    @ai.tool(requires_company=True)
    def top_line(company, period: str):
        return company.value("revenue", period)

    assert "12조 3,457억 원 [v1]" in call.text("top_line", stockCode="한빛전자", period="2024")
    assert call.text("Verify", text=RIGHT).startswith("verified")


def test_a_tool_that_raises_is_an_error_for_the_model(call):
    @ai.tool
    def broken():
        raise KeyError("feed")

    assert "KeyError" in call.error("broken")


def test_a_tool_that_writes_is_never_offered(call):
    @ai.tool(read_only=False)
    def place_order():
        pytest.fail("the agent placed an order")

    assert "There is no tool" in call.error("place_order")


@pytest.mark.parametrize("name", ["ask", "EngineCall", "내도구", "a b"])
def test_reserved_and_unusable_names_are_refused(name):
    with pytest.raises(UsageError):
        ai.tool(name=name)(lambda: None)


def test_an_entry_point_adds_a_tool_and_a_broken_one_is_named(tmp_path):
    (tmp_path / "desk.py").write_text("def greet(name: str):\n    return f'hello {name}'\n")
    info = tmp_path / "desk-1.dist-info"
    info.mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: desk\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[dartlab.tools]\ngreet = desk:greet\ngone = nowhere:nothing\n")
    done = dartlab("call", "greet", '{"name": "Seoul"}', env={"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, "hello Seoul" in done.stdout) == (0, True)
    assert "The plugin gone" in done.stderr

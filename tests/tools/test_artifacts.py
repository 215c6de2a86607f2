from tests.support.tool_calls import PANEL


def test_a_chart_is_built_from_refs_and_writes_no_file(call, home):
    refs = [call.ref_of("revenue", year) for year in ("2024", "2023")]
    shown, before = [], set(home.rglob("*"))
    call.turn.on_chart = shown.append
    assert "[f1]" in call.text("SaveArtifact", title="매출액", kind="bar", refs=refs)
    [chart] = shown
    points = [(point["period"], point["value"]) for point in chart["spec"]["data"]["values"]]
    assert points == [("2023", 10.0), ("2024", 12.3456789)]
    assert chart["spec"]["encoding"]["y"]["title"] == "조 원"
    assert call.journal.resolve("outcome", "f1").detail["spec"] == chart["spec"]
    assert set(home.rglob("*")) == before


def test_a_table_ref_stands_for_its_values(call):
    call.text("EngineCall", **PANEL)
    call.text("SaveArtifact", title="손익", kind="table", refs=["t1"])
    rows = call.journal.resolve("outcome", "f1").detail["rows"]
    assert [row["text"] for row in rows] == ["12조 3,457억 원", "1조 7,531억 원"]


def test_invented_refs_and_mixed_units_are_refused(call):
    refs = [call.ref_of("revenue", "2024"), call.ref_of("operating_margin", "2024")]
    assert "no ref v99" in call.error("SaveArtifact", title="x", kind="line", refs=["v99"])
    assert "one axis" in call.error("SaveArtifact", title="x", kind="line", refs=refs)

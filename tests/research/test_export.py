"""An answer as Markdown, HTML, xlsx and JSON, and `dartlab verify` on a text or on that JSON."""

import io
import json

import lxml.html
import openpyxl
import pytest
from markdown_it import MarkdownIt

from dartlab.base.errors import UsageError
from dartlab.engines import measures
from dartlab.research.capsule import build_capsule
from dartlab.research.export import check_destination, export, render
from dartlab.research.quality import assess
from dartlab.research.result import AskRequest, AskResult
from tests.support.checked import fact
from tests.support.command import dartlab, dartlab_json
from tests.support.invented import store_company
from tests.support.quoting import Evidence

ANSWER = "2024년 매출은 **1,200억 원** [v1], 영업이익률은 15.0%입니다 [v3]."
MARKUP = '<script>alert(1)</script> <img src=x onerror="y"> ![a](https://example.com/a.png) [b](javascript:z)'


@pytest.fixture(autouse=True)
def company():
    return store_company({"2024": {"revenue": 120 * 10**9, "operating_income": 18 * 10**9}})


def answered(answer=ANSWER, question="한빛전자 2024년 매출은?"):
    evidence = Evidence()
    margin = measures.compute("operating_margin", lambda account: fact("한빛전자", account, "2024"))
    evidence.add(fact("한빛전자", "revenue", "2024"), margin)
    rows = [{"ref": "v1", "series": "=매출", "period": "2024", "text": "1,200억 원"}]
    evidence.recorder.other("artifact", "Saved <b>table", {"kind": "table", "rows": rows})
    capsule, refs = build_capsule(AskRequest(question), None), evidence.refs
    quality = assess(answer, question=question, capsule=capsule, refs=refs, grounded=True, status="completed")
    return question, AskResult("completed", answer, None, "s-1", "demo", "o-1", quality), refs


def test_markdown_has_a_footnote_to_the_filing_for_each_figure():
    text = render("md", *answered()).decode()
    assert "**Check: verified.**" in text
    assert "**1,200억 원[^1]**, 영업이익률은 15.0%[^2]입니다." in text
    for note in ("[^1]: supported", "[^2]: supported"):
        assert "dart.fss.or.kr" in next(line for line in text.splitlines() if line.startswith(note))


def test_html_marks_each_figure_and_links_it_to_its_filing():
    page = lxml.html.fromstring(render("html", *answered(ANSWER + " 영업이익은 190억 원입니다.")).decode())
    assert [(span.get("class"), span.text) for span in page.xpath("//main//span")] == [
        ("supported", "1,200억 원"),
        ("supported", "15.0%"),
        ("contradicted", "190억 원 ✗"),
    ]
    assert "dart.fss.or.kr" in page.xpath("//li[@id='note-2']/a/@href")[0]


@pytest.mark.parametrize("format", ["md", "html"])
def test_markup_in_a_question_or_an_answer_stays_text(format):
    text = render(format, *answered(f"{ANSWER}\n\n{MARKUP}", f"한빛전자 {MARKUP}")).decode()
    permissive = MarkdownIt("commonmark")
    permissive.validateLink = lambda url: True
    page = lxml.html.fromstring(text if format == "html" else permissive.render(text))
    assert not page.xpath("//script | //img | //link | //*[@src] | //a[starts-with(@href, 'javascript')]")
    assert page.text_content().count("<script>alert(") >= 2
    assert "Saved <b>table" in page.text_content()


def test_xlsx_has_a_row_for_each_figure_and_no_formula():
    book = openpyxl.load_workbook(
        io.BytesIO(render("xlsx", *answered(f"=SUM\n\n{ANSWER}", "=한빛전자 매출")))
    )
    header, *rows = book["Figures"].values
    assert [(row[0], row[1], row[header.index("Filed value")]) for row in rows] == [
        ("1,200억 원", "supported", 120 * 10**9),
        ("15.0%", "supported", 15),
    ]
    typed = [cell for sheet in book for row in sheet.rows for cell in row if str(cell.value).startswith("=")]
    assert [cell.data_type for cell in typed] == ["s"] * 3


def test_a_bad_destination_is_refused_with_the_cause(tmp_path):
    with pytest.raises(UsageError, match=r"not \.pdf"):
        check_destination(tmp_path / "answer.pdf")
    with pytest.raises(UsageError, match="no such folder"):
        check_destination(tmp_path / "missing" / "answer.md")


def test_verify_on_an_export_says_which_figures_were_restated_since(tmp_path):
    export(saved := tmp_path / "answer.json", *answered())
    assert dartlab_json("verify", saved)["restated"] == []
    store_company({"2024": {"revenue": 120 * 10**9, "operating_income": 12 * 10**9}})
    done = dartlab("verify", saved)
    assert "Operating income was 180억 원 and is 120억 원" in done.stdout
    assert "Restated since the export: 15.0%" in done.stderr
    assert done.returncode == 1


def test_an_export_whose_answer_was_edited_is_refused(tmp_path):
    record = json.loads(render("json", *answered()))
    record["answer"] = record["answer"].replace("1,200", "1,900")
    done = dartlab("verify", "-", input=json.dumps(record))
    assert (done.returncode, "edited after the export" in done.stderr) == (2, True)


def test_verify_marks_each_figure_and_exits_1_when_one_fails(tmp_path):
    right = "한빛전자의 2024년 매출은 1,200억 원입니다."
    done = dartlab("verify", "-", input=right)
    assert (done.returncode, done.stderr.splitlines()[-1]) == (0, "verify: ok")
    (note := tmp_path / "note.md").write_text(
        f"{right}\r\n\x1b\n\n영업이익은 190억 원.", encoding="utf-8-sig"
    )
    done = dartlab("verify", note)
    assert "1,200억 원[✓]" in done.stdout
    assert "190억 원[✗]" in done.stdout
    assert "\x1b" not in done.stdout
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, "verify: unverified")


def test_a_file_that_is_not_utf8_is_refused_with_the_cause(tmp_path):
    (note := tmp_path / "note.txt").write_text("매출 1,200억 원", encoding="cp949")
    done = dartlab("verify", note)
    assert (done.returncode, "not UTF-8" in done.stderr) == (2, True)

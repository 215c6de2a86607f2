import datetime as dt
import functools
import threading
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
import yaml

from dartlab.data.statements.load import load_book
from dartlab.library.notes.dataset import export_dataset
from dartlab.library.notes.importing import file_url, import_notes
from dartlab.library.notes.note import KeyFigure, Note, key_figure
from dartlab.library.notes.store import remove, save_notes, stored_notes
from tests.support.invented_filings import NAME, file_annual_report

POST = """\
---
title: 메모리 사이클
date: 2025-03-04
stockCode: 000660
ai:
  narrative: 사이클이 돌아섰다.
  strengths:
    - HBM: 선두
  weaknesses: 설비 투자
  keyFigures:
    - {label: 매출액, period: 2024, value: 66.2조 원}
    - 영업이익률: 35.5%
---
The body is not read.
"""


def imported(tmp_path, content):
    path = tmp_path / "post.md"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return import_notes([str(path)])


@pytest.mark.parametrize(
    "post",
    [
        POST,
        "\ufeff\n" + POST.replace("\n", "\r\n"),
        POST.replace("stockCode", "Stock_Code").replace("ai:", "AI:").replace("narrative", "verdict"),
        *(
            POST.replace("2025-03-04", day)
            for day in ("2025. 3. 4.", "2025년 3월 4일", "March 4, 2025", "20250304")
        ),
        POST.replace("stockCode: 000660", "company: SK하이닉스"),
    ],
    ids=range(8),
)
def test_a_post_is_read_however_it_was_typed(tmp_path, post):
    assert imported(tmp_path, post).saved == 1
    assert imported(tmp_path, POST).unchanged == 1
    (note,) = stored_notes()
    assert (note.company_id, note.date, note.source) == ("000660", dt.date(2025, 3, 4), "메모리 사이클")
    assert (note.narrative, note.strengths, note.weaknesses) == (
        "사이클이 돌아섰다.",
        ("HBM: 선두",),
        ("설비 투자",),
    )
    assert note.key_figures == (KeyFigure("매출액", "66.2조 원", "2024"), KeyFigure("영업이익률", "35.5%"))


@pytest.mark.parametrize(
    ("post", "words"),
    [
        (POST.replace("2025-03-04", "03/04/2025"), "either of two days"),
        (POST.replace("2025-03-04", "2025-02-30"), "not a date"),
        (POST.replace("사이클이 돌아섰다.", "결론: 돌아섰다"), "Line 6"),
        (POST.replace("narrative", "mood"), "`narrative`"),
        (POST.replace("stockCode", "author"), "a company or a sector"),
        (POST.replace("66.2조 원", "1,234"), "quotes"),
        ("# A title\n" + POST, "top of the file"),
        (POST.encode("cp949"), "UTF-8"),
        (POST.replace("설비 투자", "[" * 5000), "YAML"),
    ],
    ids=range(9),
)
def test_a_post_that_cannot_be_read_names_the_cause(tmp_path, post, words):
    (problem,) = imported(tmp_path, post).problems
    assert words in problem
    assert stored_notes() == []


def test_a_folder_is_read_past_its_bad_and_ordinary_posts(tmp_path):
    blog = tmp_path / "blog"
    (blog / "2025").mkdir(parents=True)
    (blog / "1-bad.md").write_text("---\nai: yes\n---\n")
    (blog / "2-plain.md").write_text("---\ntitle: Hello\n---\n")
    (blog / "2025" / "index.MD").write_text(POST, encoding="utf-8")
    report = import_notes([str(blog)])
    assert (report.saved, len(report.skipped), len(report.problems)) == (1, 1, 1)


@pytest.fixture
def exported(tmp_path):
    revenue = load_book(file_annual_report()).value("revenue", "2023")
    figure = key_figure(revenue, "o-secret v1")
    (note,) = save_notes([Note(company=NAME, narrative="한 줄\u2028두 줄", key_figures=(figure,))])
    folder = tmp_path / "site" / "datasets" / "me" / "notes" / "resolve" / "main"
    export_dataset([note], folder)
    return note, folder


def test_an_export_is_a_dataset_without_run_history(exported):
    note, folder = exported
    card = yaml.safe_load((folder / "README.md").read_text().split("---")[1])
    rows = (folder / card["configs"][0]["data_files"][0]["path"]).read_text(encoding="utf-8")
    assert "o-secret" not in rows
    assert import_notes([str(folder)]).unchanged == 1
    assert stored_notes() == [note]

    (folder / "README.md").write_text("With my licence")
    export_dataset([note], folder)
    assert (folder / "README.md").read_text() == "With my licence"


def test_a_dataset_is_imported_from_its_url(exported, tmp_path, monkeypatch):
    note, _ = exported
    remove([note.id])
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=tmp_path / "site")
    with HTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, args=(0.01,)).start()
        url = f"http://127.0.0.1:{site.server_port}"
        report = import_notes([f"{url}/nothing", f"{url}/datasets/me/notes"])
        site.shutdown()
    assert stored_notes() == [note.without_history()]
    assert "404" in report.problems[0]


@pytest.mark.parametrize(
    ("good", "bad"), [("narrative", "story"), ("999990", "../999"), ("12300000000000", "1E999999999")]
)
def test_one_bad_row_stops_its_file(exported, good, bad):
    note, folder = exported
    remove([note.id])
    path = folder / "data" / "notes.jsonl"
    row = path.read_text(encoding="utf-8")
    path.write_text(f"{row}\n{row.replace(good, bad)}", encoding="utf-8")
    assert "Line 3" in import_notes([str(folder)]).problems[0]
    assert stored_notes() == []


@pytest.mark.parametrize(
    ("given", "meant"),
    [
        ("/datasets/me/notes/tree/v2/", "/datasets/me/notes/resolve/v2/data/notes.jsonl"),
        ("/datasets/me/notes/blob/main/data/notes.jsonl", "/datasets/me/notes/resolve/main/data/notes.jsonl"),
        ("/folder?x=1#top", "/folder/data/notes.jsonl?x=1"),
        ("/post.md", "/post.md"),
    ],
)
def test_a_page_address_leads_to_the_file(given, meant):
    assert file_url(f"https://hub.example{given}") == f"https://hub.example{meant}"

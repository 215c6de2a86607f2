from decimal import Decimal

import pytest

from dartlab.base.errors import UsageError
from dartlab.data import access
from dartlab.data.importing import import_paths
from dartlab.data.sources.errors import SourceError
from tests.support.needs import shared
from tests.support.sample_files import imported


def test_a_blank_is_left_out_and_a_known_series_has_its_units(tmp_path):
    imported(
        tmp_path, "fredgraph.csv", "observation_date,UNRATE\n2025-09-01,4.4\n2025-10-01,\n2025-11-01,4.6\n"
    )
    series = access.series("unrate")
    assert [series.fact(each).period.label for each in series.observations] == ["2025-09", "2025-11"]
    assert (series.unit, series.data_as_of.latest_period) == ("percent", "2025-11")


def test_an_older_download_does_not_undo_a_revision(tmp_path):
    imported(tmp_path, "new.csv", "DATE,MADEUP1\n2024-01-01,101\n2024-04-01,102\n")
    imported(tmp_path, "old.csv", "DATE,MADEUP1\n2023-10-01,99\n2024-01-01,100\n")
    series = access.series("MADEUP1")
    assert ([each.value for each in series.observations], series.frequency) == ([99, 101, 102], "Q")


def test_first_releases_stay_apart_from_revised_values():
    import_paths(shared("data/macro/fred").glob("api_*"))
    revised, first = (
        {str(o.date): o.value for o in access.series(name).observations} for name in ("GDP", "GDP_FIRST")
    )
    assert first["1991-10-01"] == Decimal("5736.6") != revised["1991-10-01"]


def test_a_missing_key_is_never_reported_as_no_data(monkeypatch):
    monkeypatch.delenv("ECOS_API_KEY", raising=False)
    with pytest.raises(SourceError, match=r"auth_required.*ecos\.bok\.or\.kr.*dartlab data key ecos"):
        access.series("기준금리")


def test_an_id_cannot_reach_into_the_address():
    with pytest.raises(UsageError):
        access.series("722Y001/M/../../x")


def test_imported_headlines_are_found_by_their_words(tmp_path):
    item = "<item><title>{} - Daily</title><link>{}</link><source>Daily</source></item>"
    items = item.format("Harbor wins", "https://example.com/1") + item.format(
        "Harbor x", "javascript:alert(1)"
    )
    imported(
        tmp_path,
        "news.xml",
        f"<rss><channel>{items}{item.format('Other', 'https://example.com/2')}</channel></rss>",
    )
    assert [(each.title, each.source.title) for each in access.news("harbor")] == [("Harbor wins", "Daily")]

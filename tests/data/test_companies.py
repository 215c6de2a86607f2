import csv
import datetime as dt
import itertools
import json

import pytest

from dartlab.base.errors import DartLabError, NotFoundError, UsageError
from dartlab.base.home import isolated_data
from dartlab.data import companies
from dartlab.data.aliases import name_key, well_known
from dartlab.data.companies import AmbiguousCompany, Sighting, remember, resolve
from tests.support.command import dartlab
from tests.support.sample_files import LISTING, imported
from tests.support.services import recorded


def test_failure_33_wrong_company_three_namesakes_are_offered_as_candidates():
    remember(Sighting(code, "한빛산업", listed=True) for code in ("000110", "000120", "0123A0"))
    with pytest.raises(AmbiguousCompany, match=r"000110.*000120.*0123A0") as raised:
        resolve("한빛산업")
    assert len(raised.value.candidates) == len(companies.names()["한빛산업"]) == 3
    assert resolve("0123a0").id == resolve("한빛산업 (0123A0)").id == "0123A0"


def test_a_listed_company_wins_over_a_delisted_namesake():
    remember([Sighting("000110", "한빛산업"), Sighting("000120", "한빛산업", listed=True)])
    assert resolve("한빛산업").id == "000120"
    assert resolve("000110").id == "000110"


def test_a_current_name_wins_over_another_companys_former_one():
    remember(
        [Sighting("000110", "새빛", aliases=["한빛"], listed=True), Sighting("000120", "한빛", listed=True)]
    )
    assert resolve("한빛").id == "000120"


def test_the_name_shown_does_not_depend_on_order_and_every_name_stays_an_alias(tmp_path):
    seen = [
        Sighting("000110", "한빛반도체", seen_on=dt.date(2019, 3, 1)),
        Sighting("000110", "한빛일렉", seen_on=dt.date(2023, 3, 1)),
        Sighting("000110", "한빛전자", official=True, listed=True),
    ]
    for number, order in enumerate(itertools.permutations(seen)):
        with isolated_data(tmp_path / str(number)):
            remember(order)
            assert {resolve(sighting.name).name for sighting in seen} == {"한빛전자"}


@pytest.mark.parametrize(
    "query",
    ["HRBR", "hrbr.b", "9000001", "CIK0009000001", "harbor robotics", "Harbor Robotics, Inc.", "ＨＲＢＲ"],
)
def test_a_us_company_is_found_however_it_is_written(query):
    remember([Sighting("0009000001", "HARBOR ROBOTICS INC/DE", tickers=["HRBR", "HRBR-B"], listed=True)])
    assert resolve(query).code == "HRBR"


@pytest.mark.parametrize(
    "query", ["000110", "110", "A000110", "000110.KS", "(주)한빛 전자", "한빛전자 주식회사"]
)
def test_a_korean_company_is_found_however_it_is_written(tmp_path, query):
    imported(tmp_path, "list.csv", LISTING)
    assert resolve(query).id == "000110"


@pytest.mark.parametrize(
    ("query", "code"),
    [
        ("현대차", "005380"),
        ("인텔", "INTC"),
        ("SKT", "017670"),
        ("samsung electronics", "005930"),
        ("GS.US", "GS"),
    ],
)
def test_well_known_companies_need_no_listing(query, code):
    assert resolve(query).code == code


def test_a_ticker_that_is_also_a_korean_name_is_ambiguous():
    with pytest.raises(AmbiguousCompany):
        resolve("GS")


def test_shipped_aliases_agree_with_the_listings():
    korean = {
        row["종목코드"]: row["회사명"]
        for row in csv.DictReader(recorded("dart/listing_kind.csv").decode().splitlines())
    }
    ciks = {
        row["ticker"]: row["cik_str"]
        for row in json.loads(recorded("edgar/company_tickers.json.gz")).values()
    }
    owners = {name_key(name): code for code, name in korean.items()}
    assert len(well_known().companies) > 300
    for company in well_known().companies.values():
        if company.market == "US":
            assert ciks[company.code] == int(company.id)
        elif company.id in korean:
            assert {owners.get(name_key(name)) for name in well_known().names[company.id]} - {None} == {
                company.id
            }


def test_users_add_their_own_aliases(home):
    remember([Sighting("000110", "한빛전자")])
    before = companies.names()
    (home / "aliases.toml").write_text('"한전" = "000110"', encoding="utf-8")
    assert resolve("한전").id == companies.names()["한전"][0].id == "000110"
    assert companies.names() is not before
    (home / "aliases.toml").write_text("한전 000110", encoding="utf-8")
    with pytest.raises(DartLabError, match=r"aliases\.toml is not valid"):
        resolve("한전")


def test_names_are_kept_until_another_process_changes_the_directory(tmp_path):
    assert companies.names() is companies.names()
    (tmp_path / "list.csv").write_text(LISTING, encoding="utf-8")
    dartlab("data", "import", tmp_path / "list.csv")
    assert companies.names()["누리소재"][0].id == "0123A0"


def test_a_miss_suggests_what_was_meant(tmp_path):
    imported(tmp_path, "list.csv", LISTING)
    with pytest.raises(NotFoundError, match="Did you mean 한빛전자"):
        resolve("한빛")
    with pytest.raises(NotFoundError, match="preferred share of 한빛전자"):
        resolve("000115")
    with pytest.raises(UsageError):
        resolve("가" * 201)
    assert companies.search("%") == []


def test_profile_and_peers_come_from_the_listing(tmp_path):
    imported(tmp_path, "list.csv", LISTING)
    about = companies.profile(resolve("누리소재"))
    assert (about.exchange, about.year_end_month, about.listed_on) == ("KOSDAQ", 3, "2025-01-13")
    assert [peer.name for peer in companies.peers(about.company)] == ["한빛전자"]


@pytest.mark.parametrize("name", ["삼성전자우", "현대차2우B"])
def test_a_preferred_share_by_name_points_to_its_issuer(name):
    with pytest.raises(LookupError, match=r"preferred share of .*\(005\d\d0\)"):
        companies.resolve(name)

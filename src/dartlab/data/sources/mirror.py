"""The public mirror of DART on Hugging Face (eddmpython/dartlab-data, CC BY 4.0)."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

from dartlab.data.formats import dart_text, quotes
from dartlab.data.formats.recognise import take_table
from dartlab.data.formats.statements import recorded
from dartlab.data.formats.table import read_parquet_table
from dartlab.data.freshness import mark_fetched, now
from dartlab.data.sources import http
from dartlab.data.sources.errors import NoData
from dartlab.data.sources.reading import reading
from dartlab.data.statements import ingest

SERVICE = http.Service(
    "mirror", "The DART mirror", "https://huggingface.co/datasets/eddmpython/dartlab-data/resolve/main", 0.1
)
_LATEST_FILINGS = 5  # of text, which always reaches back to an annual report
_MARKET_TABLE_YEARS = 4


@contextmanager
def _file(path: str, progress: Callable[[str], None] | None = None) -> Iterator[Path]:
    with http.downloaded(SERVICE, f"/{path}.parquet", progress) as file, reading(SERVICE):
        yield file


def fetch_statements(code: str) -> None:
    with _file(f"dart/finance/{code}") as file:
        recorded(ingest.ingest_dart_table(file, stock_code=code))


def fetch_tables(code: str) -> None:
    with _file(f"dart/report/{code}") as file:
        take_table(read_parquet_table(file), file.name)
    for topic in ("audit", "dividends", "shares"):
        mark_fetched(topic, code)


def fetch_text(code: str) -> None:
    import polars as pl

    with _file(f"dart/panel/{code}") as file:
        latest = pl.col("period").rank("dense", descending=True) <= _LATEST_FILINGS
        dart_text.store_mirror_text(read_parquet_table(file, keep=latest), code)


def fetch_quotes(code: str) -> None:
    with _file(f"gov/prices/company/{code}") as file:
        quotes.store_market_values(read_parquet_table(file), file.name)


def fetch_market_statements(progress: Callable[[str], None]) -> None:
    with _file("dart/scan/finance", progress) as file:
        progress("Reading the market's statements")
        recorded(ingest.ingest_dart_table(file))


def fetch_market_table(name: Literal["auditOpinion", "dividend"], progress: Callable[[str], None]) -> None:
    """Only the annual reports of recent years, and of dividends only the two lines that are read."""
    import polars as pl

    keep = (pl.col("quarter") == "4분기") & (pl.col("rcept_no") >= str(now().year - _MARKET_TABLE_YEARS))
    if name == "dividend":
        keep &= pl.col("se").str.replace_all(" ", "").str.contains("현금배당금")
    with _file(f"dart/scan/report/{name}", progress) as file:
        take_table(read_parquet_table(file, keep=keep), file.name)


def fetch_market_quotes(progress: Callable[[str], None]) -> None:
    def fetch(year: int) -> None:
        with _file(f"gov/prices/date/{year}", progress) as file:
            quotes.store_market_values(read_parquet_table(file), file.name)

    try:
        fetch(now().year)
    except NoData:  # before the year's first trading day
        fetch(now().year - 1)

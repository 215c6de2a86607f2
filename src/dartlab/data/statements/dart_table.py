"""Reading statement rows out of Parquet, a batch of companies at a time."""

from collections.abc import Iterator
from pathlib import Path

import polars as pl

from dartlab.base.errors import DartLabError
from dartlab.data.statements.dart_api import OPTIONAL_FIELDS, REQUIRED_FIELDS, Row

MAX_ROWS = 60_000_000
_BATCH_ROWS = 150_000


def read_parquet_rows(path: Path) -> Iterator[list[Row]]:
    try:
        table = pl.scan_parquet(path, glob=False)
        present = table.collect_schema().names()
        if missing := [field for field in REQUIRED_FIELDS if field not in present]:
            raise DartLabError(f"It is not a table of DART statements: the column {missing[0]} is missing.")
        if (rows := table.select(pl.len()).collect().item()) > MAX_ROWS:
            raise DartLabError(f"It has {rows:,} rows; the limit is {MAX_ROWS:,}.")
        table = table.filter(pl.col("rcept_no").is_not_null() & (pl.col("sj_div").cast(pl.String) != "SCE"))
        fields = pl.col(field for field in (*REQUIRED_FIELDS, *OPTIONAL_FIELDS) if field in present)
        owner = next(
            (field for field in ("stockCode", "stock_code", "corp_code") if field in present), "rcept_no"
        )
        for batch in _batches(table, owner) if rows > _BATCH_ROWS else [table]:
            yield list(batch.select(fields.cast(pl.String).fill_null("")).collect().iter_rows(named=True))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise DartLabError(f"The Parquet file cannot be read: {str(error).splitlines()[0]}") from error


def _batches(table: pl.LazyFrame, owner: str) -> Iterator[pl.LazyFrame]:
    """No report is split between two batches, whatever the order of the rows."""
    sizes = table.group_by(owner).len().sort(owner).collect(engine="streaming")
    for _, batch in sizes.group_by(
        (pl.col("len").cum_sum() // _BATCH_ROWS).alias("batch"), maintain_order=True
    ):
        yield table.filter(pl.col(owner).is_in(batch[owner].implode(), nulls_equal=True))
